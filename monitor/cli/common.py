"""What most commands begin with."""

import logging
import sys
import time
import warnings
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import click

from monitor.model import MonitorError, UsageError
from monitor.text import printable

if TYPE_CHECKING:
    from monitor.config import Config
    from monitor.store.database import Database
    from monitor.store.tables import SourceRow

LIMIT = click.IntRange(0, 10**9, clamp=True)  # any larger number means all, too

json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
tags_option = click.option("--tag", "tags", multiple=True, help="Take the sources with this tag. May be repeated.")


def load_config(
    config_path: Path | None, *, sources: bool = False, running: bool = True, missing_ok: bool = False
) -> "Config":
    """The config that `--config` names, or else the usual one. `config.load` explains the options."""
    from monitor.config import load, locate

    return load(locate(config_path), sources=sources, running=running, missing_ok=missing_ok)


def open_store(config_path: Path | None, **options: bool) -> "tuple[Config, Database]":
    """The config and its store, which stays open until the command ends."""
    from monitor.store.drivers import load_peewee_for_sqlite

    config = load_config(config_path, **options)
    if not config.database.startswith("postgresql://"):
        load_peewee_for_sqlite()
    from monitor.store import database

    db = database.connect(config.database)
    context = click.get_current_context()
    context.call_on_close(db.close)
    context.with_resource(database.explained(db))
    return config, db


def as_edited(config: "Config", db: "Database") -> "list[SourceRow]":
    """The config's sources, if it has edits that no run has seen yet. A worker's config may have no sources at all."""
    from monitor import config as configs
    from monitor.fetch import host_of
    from monitor.store import source_sync

    if source_sync.is_synced(db, config.digest):
        return []
    try:
        return source_sync.as_if_synced(db, configs.load(config.path, running=False).sources, host_of)
    except UsageError as error:
        say(f"The config has a mistake, so its latest edits are not shown. {error}")
        return []


def warn_of_unseen_edits(config: "Config", db: "Database") -> None:
    """Warn if the store's names and tags are behind the config's. A command that only reads never changes them."""
    from monitor.store import source_sync

    edited = {(row.id, row.name, row.tags) for row in as_edited(config, db) if row.id}
    if edited and edited - {(row.id, row.name, row.tags) for row in source_sync.current(db)}:
        say("No run has seen the config's latest edits, so sources go by the names and tags that they had before.")


def chosen_sources(config: "Config", names: Sequence[str], tags: Sequence[str]) -> list[str]:
    """The names of the config's sources that have one of these names or tags."""
    from monitor.config import written_sources
    from monitor.config.keys import suggestion

    tables = written_sources(config)  # not expanded, since a service's variables are seldom set in a shell
    for name in names:
        if name not in tables:
            at_url = [known for known, table in tables.items() if table.get("url") == name]
            likely = f"; did you mean {at_url[0]!r}?" if at_url else suggestion(name, tables)
            raise UsageError(f"there is no source named {name!r}{likely}")
    tagged = defaultdict[str, list[str]](list)
    for name, table in tables.items():
        written = table.get("tags", [])
        for tag in written if isinstance(written, list | tuple) else [written]:
            tagged[str(tag).casefold()].append(name)
    for tag in tags:
        if tag.casefold() not in tagged:
            raise UsageError(f"no source has the tag {tag!r}{suggestion(tag, tagged)}")
    return list(dict.fromkeys([*names, *(name for tag in tags for name in tagged[tag.casefold()])]))


def source_names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    """The source names that start with what was typed, for shell completion. It can show no error."""
    from monitor import config as configs

    try:
        config = load_config(ctx.find_root().params.get("config"))
        return [name for name in configs.written_sources(config) if name.startswith(typed)]
    except MonitorError:
        return []


def say(message: str) -> None:
    """Print a remark that is not the command's result, on standard error."""
    click.echo(printable(message), err=True)


class _Remarks(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(printable(self.format(record)), file=sys.stderr)  # whichever stream a progress bar has put there


def start_log(verbose: bool = False) -> None:
    """Log our own messages, and no others: libraries log whole URLs, secrets and all."""
    handler = _Remarks()
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%Y-%m-%d %H:%M:%S"))
    warnings.simplefilter("ignore", SyntaxWarning)  # from libraries' sources, where the installer did not compile them
    logging.basicConfig(handlers=[logging.NullHandler()])
    ours = logging.getLogger("monitor")
    ours.handlers = [handler]
    ours.setLevel(logging.DEBUG if verbose else logging.INFO)


def since_moment(text: str | None) -> float:
    """A `--since` value, which is a duration back from now or a date."""
    from monitor.config import parse_duration

    try:
        return datetime.fromisoformat(text).timestamp() if text else 0.0
    except ValueError:
        try:
            return time.time() - parse_duration(text or "")
        except UsageError:
            raise UsageError(f"--since {text!r} is neither a duration, like 7d, nor a date, like 2027-01-31") from None
