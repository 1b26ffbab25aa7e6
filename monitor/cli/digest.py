"""`monitor digest`."""

import time
from pathlib import Path

import click

from monitor.cli.common import open_store, say, since_moment


@click.command()
@click.option("--channel", metavar="NAME", help="Whose digest. Default: the first channel that has one.")
@click.option("--since", metavar="WHEN", help="The alerts since then, sent or not: a duration such as 1d, or a date.")
@click.option("--html", is_flag=True, help="Print the page that a mail holds.")
@click.pass_obj
def digest(config_path: Path | None, channel: str | None, since: str | None, html: bool) -> None:
    """Print the digest that would be sent, and send nothing.

    It holds what is waiting for the channel or, if the channel has no digest, the last day's alerts.
    """
    from monitor.cli.notify import named
    from monitor.notify.preview import default_channel, messages

    config, db = open_store(config_path, sources=True, running=False)
    chosen = named(config.channels, channel) if channel else default_channel(config)
    start = since_moment(since or "1d") if since or not chosen.digest else None
    texts = messages(db, config, chosen, start, time.time(), html)
    if texts:
        click.echo(f"\n\n{'┄' * 40}\n\n".join(texts))
    elif start is None:
        say(f"Nothing is waiting for {chosen.label}. `monitor digest --since 1d` shows the last day's alerts.")
    else:
        say(f"There was no alert since {since or 'yesterday'}, so no digest would be sent.")
