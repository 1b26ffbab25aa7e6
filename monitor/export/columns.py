"""The columns that an export can have."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from monitor.model import POSTING_FIELDS, UsageError
from monitor.store.search import Found

Kind = Literal["text", "link", "time", "number", "integer", "flag"]


class Column(NamedTuple):
    name: str  # as in JSON and SQL
    heading: str
    kind: Kind
    width: int  # in a sheet, in characters
    of: Callable[[Found], Any]


def _column(name: str, heading: str, kind: Kind, width: int) -> Column:
    return Column(name, heading, kind, width, attrgetter(f"posting.{name}" if name in POSTING_FIELDS else name))


EVERY = (
    _column("id", "ID", "integer", 9),
    _column("source", "Source", "text", 24),
    _column("title", "Title", "text", 52),
    _column("url", "Link", "link", 48),
    _column("published", "Published", "time", 17),
    _column("text", "Text", "text", 80),
    _column("company", "Company", "text", 24),
    _column("location", "Location", "text", 24),
    _column("department", "Department", "text", 20),
    _column("remote", "Remote", "flag", 10),
    _column("salary_text", "Pay as stated", "text", 28),
    _column("salary_min", "Pay from", "number", 12),
    _column("salary_max", "Pay to", "number", 12),
    _column("salary_currency", "Currency", "text", 11),
    _column("salary_period", "Per", "text", 8),
    _column("first_seen", "First seen", "time", 17),
    _column("closed_at", "Closed", "time", 17),
    _column("duplicate_of", "Copy of", "integer", 10),
    _column("baseline", "Baseline", "flag", 11),
    Column("tags", "Tags", "text", 20, lambda found: ", ".join(found.tags) or None),
    _column("read", "Read", "flag", 8),
    _column("starred", "Starred", "flag", 10),
)
_NAMED = {column.name: column for column in EVERY}

# What a person reads across a sheet. A program gets every column.
FOR_PEOPLE = (
    "title", "company", "location", "remote", "salary_min", "salary_max", "salary_currency", "salary_period",
    "published", "first_seen", "closed_at", "source", "url",
)  # fmt: skip


def chosen(names: Sequence[str], usual: Sequence[str] = ()) -> tuple[Column, ...]:
    """In the order given; "all" stands for those not named before it. With no names, the usual ones, or else all."""
    found: dict[str, Column] = {}
    for name in [name.strip().lower() for name in names if name.strip()] or usual or ["all"]:
        if name != "all" and name not in _NAMED:
            likely = get_close_matches(name, _NAMED, n=1)
            advice = f"did you mean {likely[0]!r}?" if likely else f"the columns are {', '.join(_NAMED)}"
            raise UsageError(f"there is no column {name!r}; {advice}")
        found |= _NAMED if name == "all" else {name: _NAMED[name]}
    return tuple(found.values())
