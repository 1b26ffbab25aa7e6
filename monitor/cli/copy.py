"""`monitor copy`."""

from contextlib import ExitStack, closing
from pathlib import Path

import click
from msgspec.structs import replace

from monitor.cli.common import open_store, say
from monitor.model import MonitorError, UsageError


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path))
@click.pass_obj
def copy(config_path: Path | None, file: Path) -> None:
    """Copy a SQLite history into PostgreSQL.

    FILE is a database or a backup. All of it goes into the config's new PostgreSQL database.
    """
    from monitor.deployment import run_lock
    from monitor.store import database

    config, server = open_store(config_path)
    if not database.is_server(config.database):
        raise UsageError(f'first set database = "postgresql://user@host/name" in {config.path}')
    if not file.stat().st_size:
        raise UsageError(f"{file} is empty")

    from monitor.store.copying import into_server

    with ExitStack() as stack:
        origin = stack.enter_context(closing(database.connect(str(file))))
        for location, name in ((str(file), file), (config.database, server.database)):
            lock = run_lock(replace(config, database=location))
            if not lock.acquire():
                raise MonitorError(f"a run is at work on {name}; stop it first, so that nothing is told twice")
            stack.callback(lock.release)
        counts = into_server(origin, server)
    copied = ", ".join(f"{counts[table]:,} {table}s" for table in ("source", "posting", "event"))
    say(f"Copied {copied} and all the rest to {server.database}. {file} is no longer needed.")
