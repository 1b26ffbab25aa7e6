"""Postings as a file of a named format."""

from collections.abc import Iterable, Sequence
from typing import IO
from zoneinfo import ZoneInfo

from monitor.export.columns import FOR_PEOPLE, chosen
from monitor.export.layout import Layout
from monitor.export.streams import STREAMS
from monitor.store.search import Found

MEDIA_TYPES = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "jsonl": "application/jsonl",
    "text": "text/plain; charset=utf-8",
    "atom": "application/atom+xml",
}


def layout_of(format: str, columns: Sequence[str], title: str, timezone: str | None, address: str | None) -> Layout:
    usual = {
        "jsonl": (),
        "text": ("title", "company", "location", "salary_text", "first_seen", "source", "url", "text"),
    }
    zone = ZoneInfo(timezone) if timezone else None
    return Layout(chosen(columns, usual.get(format, FOR_PEOPLE)), title, zone, address)


def write(
    found: Iterable[Found],
    file: IO[bytes],
    format: str,
    *,
    columns: Sequence[str] = (),
    title: str = "Postings",
    timezone: str | None = None,
    address: str | None = None,
) -> int:
    """Write in one of `MEDIA_TYPES`, and count the postings. `address` is where an Atom feed is served.

    A workbook takes no more than a sheet holds, and leaves the rest in the iterator.
    """
    layout = layout_of(format, columns, title, timezone, address)
    if format == "xlsx":
        from monitor.export.sheet import write_workbook

        return write_workbook(found, file, layout)
    stream, count = STREAMS[format], 0
    file.write(stream.head(layout).encode())
    for item in found:
        file.write(stream.entry(item, layout).encode())
        count += 1
    file.write(stream.foot.encode())
    return count
