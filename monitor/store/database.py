"""Opening the store."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import peewee
from peewee import Database, SqliteDatabase

from monitor.store import schema
from monitor.store.errors import Damaged, StoreError
from monitor.text import one_line

__all__ = ["Damaged", "Database", "StoreError", "connect", "exists", "explained", "for_threads", "handle", "is_server"]

LOCK_WAIT = 10  # seconds that a write waits for another writer, such as a user's own SQLite client


class _Sqlite(SqliteDatabase):
    def begin(self, lock_type: str | None = "IMMEDIATE") -> None:
        # A transaction that reads first and takes the write lock later fails at once if another has written.
        super().begin(lock_type)


def is_server(location: str) -> bool:
    """Whether the config's `database` is PostgreSQL, and not a file."""
    return location.startswith("postgresql://")


def handle(location: str, *, thread_safe: bool = True) -> Database:
    """A handle on a store that exists. It connects when it is first used."""
    if is_server(location):
        from monitor.store.postgres.connection import Postgres

        return Postgres(location, LOCK_WAIT, thread_safe=thread_safe)
    pragmas = {"synchronous": "full", "journal_size_limit": 16 << 20}
    return _Sqlite(location, timeout=LOCK_WAIT, pragmas=pragmas, thread_safe=thread_safe, check_same_thread=thread_safe)


def connect(location: str) -> Database:
    """Open the store at a path or URL, making or migrating it if need be. Each thread gets a connection of its own."""
    db = handle(location)
    with explained(db):
        if not is_server(location):
            Path(location).parent.mkdir(parents=True, exist_ok=True)
        if not schema.is_current(db):
            schema.upgrade(db)
        if not is_server(location):
            db.execute_sql("PRAGMA journal_mode = WAL")
    return db


def exists(location: str) -> bool:
    """Whether `connect` would find a store there, and not make one."""
    if not is_server(location):
        return Path(location).exists()
    with closing(handle(location)) as db, explained(db):
        return bool(schema.stored_format(db))


def for_threads(db: Database) -> Database:
    """One more connection, for threads that take turns with it under their own lock."""
    return handle(str(getattr(db, "url", db.database)), thread_safe=False)


_LOCKED = "another program holds its write lock; commit or close that program"
_REMEDIES = {
    "is locked": _LOCKED,
    "lock timeout": _LOCKED,
    "is full": "the disk is full; free some space",
    "disk I/O error": "the disk is full or failing (disk I/O error); free some space, or check the disk",
    "malformed": "it is damaged, and has been left as it is; restore a backup, or try sqlite3's .recover",
    "not a database": "it is damaged or not a database, and has been left as it is; restore a backup",
}


@contextmanager
def explained(db: Database) -> Iterator[None]:
    """Turn the database's own troubles into a StoreError that names the remedy."""
    try:
        yield
    except (peewee.IntegrityError, peewee.DataError, peewee.ProgrammingError, BrokenPipeError):
        raise
    except (peewee.DatabaseError, peewee.InterfaceError, OSError) as error:
        cause = next((remedy for sign, remedy in _REMEDIES.items() if sign in str(error)), one_line(str(error)))
        kind = Damaged if cause.startswith("it is damaged") else StoreError
        raise kind(f"cannot use the database {db.database}: {cause}") from error
