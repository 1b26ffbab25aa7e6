"""Small list pages, and ways to read them."""

from datetime import UTC, datetime

from monitor.model import Context, Document, Reading, Source
from monitor.read.lists import as_list, read_list

NOW = datetime(2027, 1, 4, 12, tzinfo=UTC).timestamp()
SITE = "https://town.example"
STORIES = [
    "Ferry timetable changes for the winter",
    "New playground opens beside the canal",
    "Bin collections move to Thursdays in March",
    "Choir wins the regional prize again",
    "Old mill will become forty flats",
    "Swimming pool closes for a new roof",
]
ROLES = ["Data engineer", "Payroll specialist", "Barista", "Night nurse"]
MENU = "".join(f'<li><a href="/{name.lower()}">{name}</a></li>' for name in ("Services", "Events", "Visit", "Help"))


def page(main: str, *, aside: str = "", head: str = "", title: str = "Town") -> str:
    return (
        f"<!doctype html><html><head><title>{title}</title>{head}</head>"
        f"<body><header><nav><ul>{MENU}</ul></nav></header>"
        f'<main>{main}</main><aside>{aside}</aside><footer><a href="/legal">Legal</a></footer></body></html>'
    )


def rows(titles, extra: str = "", name: str = "row", folder: str = "news") -> str:
    cells = "".join(
        f'<li class="{name}"><h3><a href="/{folder}/{number_of(title)}">{title}</a></h3>{extra}</li>'
        for title in titles
    )
    return f"<ul>{cells}</ul>"


def number_of(title: str) -> int:
    return 1000 + sum(title.encode())


def _arguments(markup, path, after, explain, number, keys, skip=False):
    url = SITE + path
    document = Document(url=url, body=markup.encode(), headers={"content-type": "text/html; charset=utf-8"})
    known = {"learned": after.learned, "seen": frozenset(after.row_hashes if skip else ())} if after else {}
    return document, Source(url=url, timezone="UTC", **keys), Context(now=NOW, explain=explain, page=number, **known)


def read(markup, path="/news", *, after: Reading | None = None, skip=False, explain=False, number=1, **keys) -> Reading:
    """With `skip`, the rows of the reading before count as seen, so that the reader may leave them out."""
    return read_list(*_arguments(markup, path, after, explain, number, keys, skip))


def recognised(markup: str, path: str = "/news", **keys) -> Reading | None:
    return as_list(*_arguments(markup, path, None, False, 1, keys))


def titles(reading: Reading) -> list[str]:
    return [posting.title for posting in reading.postings]
