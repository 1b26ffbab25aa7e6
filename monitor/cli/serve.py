"""`monitor serve`."""

import webbrowser
from pathlib import Path

import click

from monitor.cli.common import open_store, say, start_log
from monitor.cli.run import print_alert, stop_on_signal

PORT = 8150


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="Any address but loopback needs `password`.")
@click.option("--port", type=click.IntRange(0, 65535), default=PORT, show_default=True, help="0 takes any free port.")
@click.option(
    "--allow-host",
    "names",
    metavar="NAME",
    multiple=True,
    help="Another name that the page is reached by, as through a proxy. Needs `password`. May be repeated.",
)
@click.option("--open", "show", is_flag=True, help="Open the page in your browser.")
@click.pass_obj
def serve(explicit: Path | None, host: str, port: int, names: tuple[str, ...], show: bool) -> None:
    """Serve the web page and run the loop, until stopped. Beside another run, serve only the page."""
    from monitor.scheduler.lock import RunLock
    from monitor.scheduler.loop import run_loop
    from monitor.web.server import serving

    start_log()
    stop = stop_on_signal()
    config, db = open_store(explicit, sources=True, missing_ok=True)
    with serving(config, db, host, port, names) as address:
        say(f"The page is at {address}")
        if show:
            webbrowser.open(address)
        run_loop(db, config, RunLock(config), print_alert, stop)
