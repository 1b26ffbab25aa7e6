"""Queries that explain the store to its user."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from peewee import Database

from monitor.model import UsageError
from monitor.store.database import is_server
from monitor.store.statements import rows
from monitor.store.tables import CheckRow, EventRow, SourceRow


def source_names(db: Database, ids: Iterable[int]) -> dict[int, str]:
    return dict(SourceRow.select(SourceRow.id, SourceRow.name).where(SourceRow.id.in_(list(ids))).tuples().execute(db))


def posting_counts(db: Database, source_id: int) -> tuple[int, int]:
    """How many postings a source has had, and how many of those have closed."""
    total, closed = rows(db, "SELECT count(*), count(closed_at) FROM posting WHERE source_id = ?", source_id)[0]
    return total, closed


def recent_checks(db: Database, source_id: int, limit: int) -> list[CheckRow]:
    query = CheckRow.select().where(CheckRow.source_id == source_id).order_by(CheckRow.id.desc()).limit(limit)
    return list(query.execute(db))


def verdicts(db: Database, event_ids: Iterable[int]) -> dict[int, str]:
    query = EventRow.select(EventRow.id, EventRow.verdict).where(EventRow.id.in_(list(event_ids)))
    return dict(query.tuples().execute(db))


@contextmanager
def users_query(db: Database, sql: str) -> Iterator[tuple[list[str], Iterable[tuple[Any, ...]]]]:
    """The columns and rows of a query typed by the user, who cannot write with it, to this file or any other."""
    if is_server(db.database):
        from monitor.store.postgres import connection as postgres

        with postgres.users_query(db, sql) as result:
            yield result
        return
    address = Path(str(db.database)).as_uri() + "?mode=ro"
    with closing(sqlite3.connect(address, uri=True)) as connection:
        connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        try:
            cursor = connection.execute(sql)
            yield [column[0] for column in cursor.description or ()], cursor
        except sqlite3.Error as error:
            writes = any(sign in str(error) for sign in ("readonly", "attached", "it is a view"))
            raise UsageError("`monitor sql` only reads" if writes else f"that query failed: {error}") from None
