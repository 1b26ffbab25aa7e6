"""One export, to wherever it goes."""

from itertools import islice
from pathlib import Path

from monitor.config import Config, Export
from monitor.config.keys import SCHEME
from monitor.export import files
from monitor.export.formats import layout_of
from monitor.model import UsageError
from monitor.store.database import Database
from monitor.store.search import Filter, find, stream


def is_of_sources(export: Export) -> bool:
    """Such an export needs a config that was loaded with its sources."""
    return not SCHEME.match(export.to) and export.to.lower().endswith(".opml")


def title_of(filter: Filter) -> str:
    return f"Postings: {filter.query}" if filter.query else "Postings"


def deliver(
    db: Database, config: Config, export: Export, filter: Filter, format: str | None = None, limit: int | None = None
) -> str:
    """Says what was exported. `format` is for a file whose name does not tell it."""
    if SCHEME.match(export.to):
        from monitor.export import servers

        if export.split or format:
            raise UsageError("split and format go with a file, not with a URL")
        oldest_first = find(db, filter, limit)[::-1] if limit else stream(db, filter, oldest_first=True)
        return f"{_counted(servers.send(oldest_first, export), 'posting')} to {export.label}"
    if export.table:
        raise UsageError("table goes with the URL of a database or of Redis, not with a file")
    path = Path(export.to)
    if is_of_sources(export):
        if filter != Filter() or export.columns or export.split or format or limit:
            raise UsageError("an OPML file lists every source, and takes no query or other option")
        return f"{_counted(files.save_sources(path, config), 'source')} to {export.label}"
    layout = layout_of(format or files.format_of(path), export.columns, title_of(filter), config.timezone)
    total, parts = files.save(islice(stream(db, filter), limit), path, layout, export.split, config)
    return f"{_counted(total, 'posting')} to {export.label}" + (f", in {parts} parts" if parts > 1 else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
