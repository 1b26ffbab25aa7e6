"""`monitor notify`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from monitor.cli.common import json_option, say, working
from monitor.report.wording import counted

if TYPE_CHECKING:
    from monitor.config import Channel


def named(channels: Sequence["Channel"], name: str) -> "Channel":
    from monitor.model import UsageError

    for channel in channels:
        if channel.label == name:
            return channel
    labels = ", ".join(channel.label for channel in channels) or "none"
    raise UsageError(f"there is no channel named {name!r}; the config has {labels}")


@click.group()
def notify() -> None:
    """Add, list, test and remove the channels for alerts."""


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
    """Send a channel a test and, if that arrives, add it.

    URL is an Apprise URL, such as ntfys://ntfy.sh/my-jobs, or the http(s) address of a JSON webhook. Put it in single
    quotes; '${NAME}' in it reads the environment, which keeps a password out of the file.
    """
    from monitor.config import load, locate
    from monitor.notify.adding import Unreached, add_channel

    config = load(locate(explicit), sources=False, missing_ok=True)
    try:
        with working("Adding"):
            added = add_channel(config, url, options | {"tags": list(tags)}, test=not no_test)
    except Unreached as error:
        raise Unreached(f"{error}. It was not added; --no-test adds it anyway.") from None
    click.echo(f"Added {added.label} to {config.path}{'' if no_test else ', and sent it a test'}.")


@notify.command("list")
@json_option
@click.pass_obj
def list_(explicit: Path | None, as_json: bool) -> None:
    """List the channels, without their secret addresses."""
    from monitor.cli.output import show
    from monitor.config import load, locate

    channels = load(locate(explicit), sources=False).channels
    if channels or as_json:
        rows = ((c.label, c.match, c.tags if as_json else ", ".join(c.tags)) for c in channels)
        show(("name", "match", "tags"), rows, as_json)
    else:
        say("No channel is set up. Add one with `monitor notify add URL`.")


@notify.command()
@click.argument("name")
@click.pass_obj
def remove(explicit: Path | None, name: str) -> None:
    """Take a channel out of the config."""
    from monitor.config import edit, load, locate

    config = load(locate(explicit), sources=False)
    edit.remove_channel(config.path, config.channels.index(named(config.channels, name)))
    say(f"Removed {name}. Any alerts that were waiting for it stay in `monitor outbox`.")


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
        raise MonitorError(f"{failures} of {counted(len(chosen), 'channel')} failed")
