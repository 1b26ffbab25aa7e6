"""`monitor demo`."""

import os
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import click

from monitor.cli.common import open_store, say, start_log
from monitor.cli.run import print_alert, stop_on_signal

if TYPE_CHECKING:
    from monitor.model import Event

LONGEST = 60.0  # seconds
QUERY = "SELECT type, source, title, verdict FROM events ORDER BY id"


@click.command()
@click.pass_context
def demo(ctx: click.Context) -> None:
    """Watch a small bundled site on this machine for a few seconds. Your own config is not touched."""
    from monitor import demo as bundled
    from monitor.cli.output import show
    from monitor.run.lock import RunLock
    from monitor.run.loop import run_loop
    from monitor.store.reports import users_query

    start_log()
    os.environ["no_proxy"] = "127.0.0.1"
    path = Path(ctx.with_resource(TemporaryDirectory(ignore_cleanup_errors=True)), "config.toml")
    path.write_text(ctx.with_resource(bundled.site()), encoding="utf-8")
    config, db = open_store(path, sources=True)
    say("Watching a news feed, a careers page (for `python -senior`) and a notice whose view count never rests.")
    say("The first check of each is a quiet baseline. Then the site starts publishing.\n")
    stop, alerts = stop_on_signal(), []

    def console(event: "Event") -> None:
        print_alert(event)
        alerts.append(event)
        if len(alerts) == bundled.ALERTS:
            stop.set()

    limit = threading.Timer(LONGEST, stop.set)
    limit.start()
    ctx.call_on_close(limit.cancel)
    run_loop(db, config, RunLock(config), console, stop)
    say(f'\nThe history is in SQLite:\n\n$ monitor sql "{QUERY}"')
    with users_query(db, QUERY) as (columns, rows):
        show(columns, rows)
    say("\nNow try your own: `monitor add URL`, then `monitor run`.")
