"""Opening the store."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import peewee
from peewee import Database, SqliteDatabase

from monitor.model import MonitorError
from monitor.store import schema

__all__ = ["Database", "StoreError", "connect", "explained", "for_threads"]

LOCK_WAIT = 10  # seconds that a write waits for another writer, such as a user's own SQLite client


class StoreError(MonitorError):
    """The database is locked, full, damaged or out of reach. The failed transaction changed nothing."""


class _Sqlite(SqliteDatabase):
    def begin(self, lock_type: str | None = "IMMEDIATE") -> None:
        # A transaction that reads first and takes the write lock later fails at once if another has written.
        super().begin(lock_type)


def _handle(location: str, **options: Any) -> Database:
    pragmas = {"synchronous": "full", "journal_size_limit": 16 << 20}
    return _Sqlite(location, timeout=LOCK_WAIT, pragmas=pragmas, **options)


def connect(location: str) -> Database:
    """Open the store at a path, making or migrating it if need be. Each thread gets a connection of its own."""
    db = _handle(location)
    with explained(db):
        Path(location).parent.mkdir(parents=True, exist_ok=True)
        if not schema.is_current(db):
            schema.upgrade(db)
        db.execute_sql("PRAGMA journal_mode = WAL")
    return db


def for_threads(db: Database) -> Database:
    """One more connection, for threads that take turns with it under their own lock."""
    return _handle(str(db.database), thread_safe=False, check_same_thread=False)


_REMEDIES = {
    "locked": "another program holds its write lock; commit or close that program",
    "full": "the disk is full; free some space",
    "malformed": "it is damaged, and has been left as it is; restore a backup, or try sqlite3's .recover",
    "not a database": "it is damaged or not a database, and has been left as it is; restore a backup",
}


@contextmanager
def explained(db: Database) -> Iterator[None]:
    """Turn the database's own troubles into a StoreError that names the remedy."""
    try:
        yield
    except (peewee.IntegrityError, peewee.DataError, peewee.ProgrammingError):
        raise
    except (peewee.DatabaseError, peewee.InterfaceError, OSError) as error:
        cause = next((remedy for sign, remedy in _REMEDIES.items() if sign in str(error)), error)
        raise StoreError(f"cannot use the database {db.database}: {cause}") from error
