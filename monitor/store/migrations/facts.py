"""Gives the postings of a format 1 store their places, deadlines and exchange rates."""

from typing import Any

from msgspec.structs import replace

from monitor.model import FIELDS, StoredPosting
from monitor.read.facts import with_facts

_DERIVED = [name for name, field in FIELDS.items() if field.group in ("place", "pay") or name in ("remote", "deadline")]


def derived(known: StoredPosting) -> dict[str, Any]:
    """The words that identity hashes are left as they were, and the rest is read as a new posting's would be."""
    if known.pruned:
        return {}
    read = with_facts(known.whole, known.first_seen)
    read = replace(read, location=known.row.location, salary_text=known.row.salary_text)
    return {name: getattr(read, name) for name in _DERIVED if getattr(read, name) != getattr(known.row, name)}
