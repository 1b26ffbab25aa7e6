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
) -> tuple[int, int]:
    """Counts what was exported, and the parts that it took. `format` is for a file whose name does not tell it."""
    if SCHEME.match(export.to):
        from monitor.export import servers

        if export.split or format:
            raise UsageError("split and format go with a file, not with a URL")
        oldest_first = find(db, filter, limit)[::-1] if limit else stream(db, filter, oldest_first=True)
        return servers.send(oldest_first, export), 1
    if export.table:
        raise UsageError("table goes with the URL of a database or of Redis, not with a file")
    path = Path(export.to)
    if is_of_sources(export):
        if filter != Filter() or export.columns or export.split or format or limit:
            raise UsageError("an OPML file lists every source, and takes no query or other option")
        return files.save_sources(path, config), 1
    layout = layout_of(format or files.format_of(path), export.columns, title_of(filter), config.timezone)
    return files.save(islice(stream(db, filter), limit), path, layout, export.split, config)
