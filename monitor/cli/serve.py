"""`monitor serve`."""

import importlib
import pkgutil
import webbrowser
from functools import partial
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
def serve(config_path: Path | None, host: str, port: int, names: tuple[str, ...], show: bool) -> None:
    """Serve the web page and run the loop, until stopped. Beside another run, serve only the page."""
    from monitor.deployment import run_until
    from monitor.web.server import serving

    start_log()
    stop = stop_on_signal()
    config, db = open_store(config_path, sources=True, missing_ok=True)
    _import_readers()
    with serving(config, db, host, port, names) as address:
        say(f"The page is at {address}")
        if show:
            webbrowser.open(address)
        run_until(stop, db, config, partial(print_alert, language=config.language))


def _import_readers() -> None:
    """Import the readers now. The page's threads and the loop's could deadlock by importing one package at once."""
    for package in (
        "monitor.documents",
        "monitor.fetch",
        "monitor.read",
        "monitor.compare",
        "monitor.check",
        "monitor.check.discovery",
    ):
        for module in pkgutil.iter_modules(importlib.import_module(package).__path__, f"{package}."):
            importlib.import_module(module.name)
