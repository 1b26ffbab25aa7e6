"""`monitor worker`."""

from pathlib import Path

import click

from monitor.cli.common import open_store, start_log
from monitor.cli.run import stop_on_signal

PLACES = 64  # most are waiting on a host; more would only keep work from another worker
BROWSER_PLACES = 4  # a process draws one page at a time


@click.command()
@click.option(
    "--queue",
    "queues",
    type=click.Choice(["checks", "browser"]),
    multiple=True,
    help="Serve only this queue. Default: checks, and browser too if Chromium is installed.",
)
@click.option(
    "--checks",
    "places",
    type=click.IntRange(1),
    help=f"How many to have under way. Default: {PLACES}, or {BROWSER_PLACES} for the browser queue alone.",
)
@click.option("--verbose", "-v", is_flag=True, help="Log more, including the details of unexpected faults.")
@click.pass_obj
def worker(explicit: Path | None, queues: tuple[str, ...], places: int | None, verbose: bool) -> None:
    """Do the checks that `monitor run` hands out through the broker. Start one for each core."""
    from monitor import config as configs
    from monitor.cluster.broker import BROWSER, CHECKS, celery_app
    from monitor.fetch.browser import INSTALL, browser_available
    from monitor.model import MonitorError

    start_log(verbose)
    stop = stop_on_signal()
    app = celery_app(configs.load(configs.locate(explicit), sources=False))
    if BROWSER in queues and not browser_available():
        raise MonitorError(INSTALL)
    queues = tuple(dict.fromkeys(queues)) or ((CHECKS, BROWSER) if browser_available() else (CHECKS,))
    config, db = open_store(explicit)

    from monitor.cluster.worker import Worker

    Worker(app, db, config, queues, places or (PLACES if CHECKS in queues else BROWSER_PLACES)).run(stop)
