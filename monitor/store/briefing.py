"""What digests and timed exports ask of the store."""

from peewee import Database

from monitor.store.statements import rows


def last_posting(db: Database) -> int:
    return int(rows(db, "SELECT coalesce(max(id), 0) FROM posting")[0][0])


def incomplete(db: Database) -> frozenset[int]:
    """The new postings whose own page is still to be read."""
    return frozenset(number for (number,) in rows(db, "SELECT id FROM errand WHERE purpose = 'new'"))
