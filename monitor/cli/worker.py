"""`monitor worker`."""

from pathlib import Path

import click

from monitor.cli.common import load_config, open_store, start_log
from monitor.cli.run import stop_on_signal
from monitor.model import MonitorError

SLOTS = 64  # most are waiting on a host; more would only keep work from another worker
BROWSER_SLOTS = 4  # a process draws one page at a time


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
    "slots",
    type=click.IntRange(1),
    help=f"How many to have under way. Default: {SLOTS}, or {BROWSER_SLOTS} for the browser queue alone.",
)
@click.option("--verbose", "-v", is_flag=True, help="Log more, including the details of unexpected faults.")
@click.pass_obj
def worker(config_path: Path | None, queues: tuple[str, ...], slots: int | None, verbose: bool) -> None:
    """Do the checks that `monitor run` hands out through the broker. Start one for each core."""
    from monitor.cluster.broker import BROWSER, CHECKS, celery_app
    from monitor.fetch.browser import INSTALL, browser_available

    start_log(verbose)
    stop = stop_on_signal()
    app = celery_app(load_config(config_path))
    if BROWSER in queues and not browser_available():
        raise MonitorError(INSTALL)
    queues = tuple(dict.fromkeys(queues)) or ((CHECKS, BROWSER) if browser_available() else (CHECKS,))
    config, db = open_store(config_path)

    from monitor.cluster.worker import Worker

    Worker(app, db, config, queues, slots or (SLOTS if CHECKS in queues else BROWSER_SLOTS)).run(stop)
