"""What the user has read and starred."""

from collections.abc import Iterable

from peewee import Database

from monitor.store.statements import run

_MARK = """INSERT INTO mark (id, read, starred) SELECT id, ?, ? FROM posting WHERE {which}
    ON CONFLICT (id) DO UPDATE SET {column} = excluded.{column}"""


def set_read(db: Database, ids: Iterable[int], read: bool) -> None:
    """Its copies too, or one of them would come forward as unread."""
    original = "(SELECT coalesce(duplicate_of, id) FROM posting WHERE id = ?)"
    statement = _MARK.format(which=f"id = {original} OR duplicate_of = {original}", column="read")
    with db.atomic():
        for posting_id in ids:
            run(db, statement, read, False, posting_id, posting_id)


def set_starred(db: Database, ids: Iterable[int], starred: bool) -> None:
    with db.atomic():
        for posting_id in ids:
            run(db, _MARK.format(which="id = ?", column="starred"), False, starred, posting_id)
