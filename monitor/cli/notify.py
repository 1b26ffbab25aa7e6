"""`monitor notify`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from monitor.config import Channel


def named(channels: Sequence["Channel"], name: str) -> "Channel":
    from monitor.model import UsageError

    for channel in channels:
        if channel.label == name:
            return channel
    labels = ", ".join(channel.label for channel in channels) or "none"
    raise UsageError(f"there is no channel named {name!r}; the config has {labels}")


def _read(table: Mapping[str, object]) -> "Channel":
    from monitor.config.outputs import read_channels
    from monitor.model import UsageError

    try:
        return read_channels([dict(table)], None)[0]
    except UsageError as error:  # it names a place in a file, and the user typed this on the command line
        raise UsageError(str(error).partition(": ")[2]) from None


@click.group()
def notify() -> None:
    """Add and test the channels that alerts go to."""


@notify.command()
@click.argument("url")
@click.option("--name", help="What the outbox and health notices call the channel.")
@click.option("--match", metavar="QUERY", help="Send only the alerts that meet this query.")
@click.option("--tag", "tags", multiple=True, help="Send only the alerts of sources with this tag. May be repeated.")
@click.option("--digest", metavar="WHEN", help="Gather alerts until a time of day (08:00) or for an interval (2h).")
@click.option("--quiet", metavar="HOURS", help="Hold alerts back during these hours: 22:00-07:00.")
@click.option("--secret", help="Sign a webhook with this whsec_ secret.")
@click.option("--no-test", is_flag=True, help="Add the channel without sending it a test.")
@click.pass_obj
def add(explicit: Path | None, /, url: str, tags: tuple[str, ...], no_test: bool, **options: str | None) -> None:
    """Send a channel a test and, if that arrives, add the channel to the config.

    URL is an Apprise URL, such as ntfys://ntfy.sh/my-jobs, or the http(s) address of a JSON webhook. Put it in single
    quotes; '${NAME}' in it reads the environment, which keeps a password out of the file.
    """
    from monitor.config import load, locate
    from monitor.config.edit import add_channel
    from monitor.model import MonitorError, UsageError
    from monitor.notify import send_test
    from monitor.notify.services import address_key

    config = load(locate(explicit), sources=False, missing_ok=True)
    given = {key: value for key, value in (options | {"tags": list(tags)}).items() if value}
    typed = _read({"url": url})
    table = {address_key(typed.url or ""): url.strip(), **given}
    channel = _read(table)
    for other in config.channels:
        if channel.name and other.name == channel.name:
            raise UsageError(f"there is already a channel named {channel.name!r}")
        if (other.url, other.webhook) == (channel.url, channel.webhook) and not given:
            raise UsageError(f"{other.label} is already a channel; `monitor notify test` sends it a test")
    if not no_test and (error := send_test(channel)):
        raise MonitorError(f"the test failed, so {channel.label} was not added (--no-test adds it anyway): {error}")
    add_channel(config.path, table)
    added = load(config.path, sources=False).channels[-1]
    click.echo(f"Added {added.label} to {config.path}{'' if no_test else ', and sent it a test'}.")


@notify.command()
@click.argument("names", nargs=-1)
@click.pass_obj
def test(explicit: Path | None, names: tuple[str, ...]) -> None:
    """Send a test to every channel, or to those named."""
    from monitor.config import load, locate
    from monitor.model import MonitorError
    from monitor.notify import send_test

    channels = load(locate(explicit), sources=False).channels
    chosen = [named(channels, name) for name in names] or channels
    if not chosen:
        raise MonitorError("no channel is set up; add one with `monitor notify add URL`")
    failures = 0
    for channel in chosen:
        error = send_test(channel)
        failures += bool(error)
        click.echo(f"{channel.label}: {f'failed: {error}' if error else 'sent'}")
    if failures:
        raise MonitorError(f"{failures} of {len(chosen)} channels failed")
