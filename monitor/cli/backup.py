"""`monitor backup`."""

import time
from pathlib import Path

import click

from monitor.cli.common import open_store, say


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.pass_obj
def backup(explicit: Path | None, file: Path) -> None:
    """Copy the database to FILE, or into a folder under today's date. A run may carry on meanwhile."""
    from monitor import config as configs
    from monitor.config.keys import SCHEME
    from monitor.drafts import refuse_own
    from monitor.model import MonitorError
    from monitor.store.backup import copy

    config = configs.load(configs.locate(explicit), sources=False)
    if SCHEME.match(config.database):
        raise MonitorError("a PostgreSQL database is backed up with its own pg_dump")
    if not Path(config.database).exists():  # opening would make an empty one, to put in the place of a good backup
        raise MonitorError(f"there is no database at {config.database} to back up")
    file = file.expanduser()
    if file.is_dir():
        file /= time.strftime("monitor-%Y-%m-%d.db")
    refuse_own(file, config.path, config.database)
    copy(open_store(explicit)[1], file)
    say(f"Copied the database to {file} ({file.stat().st_size / 1e6:,.1f} MB). The config is not in it: {config.path}")
