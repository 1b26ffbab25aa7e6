"""The store as checks in many threads see it. They only read; what they would save waits for the writer."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Concatenate, ParamSpec, TypeVar

from peewee import Database

from monitor.store import database, kv

P = ParamSpec("P")
T = TypeVar("T")


class Lookups:
    """All threads share one connection: one each would use up the 256 open files that macOS allows."""

    def __init__(self, db: Database) -> None:
        self._db = database.for_threads(db)
        self._lock = threading.Lock()
        self._unsaved: dict[str, bytes] = {}

    def ask(self, query: Callable[Concatenate[Database, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        with self._lock, database.explained(self._db):
            return query(self._db, *args, **kwargs)

    def load(self, key: str) -> bytes | None:
        unsaved = self._unsaved.get(key)
        return self.ask(kv.load, key) if unsaved is None else unsaved

    def save(self, key: str, value: bytes) -> None:
        with self._lock:
            self._unsaved[key] = value

    @contextmanager
    def transaction(self, db: Database) -> Iterator[None]:
        """A write transaction that also stores what `save` was given."""
        with database.explained(db), db.atomic():
            yield
            facts = dict(self._unsaved)
            kv.save(db, facts)
        with self._lock:
            self._unsaved = {key: value for key, value in self._unsaved.items() if facts.get(key) is not value}

    def close(self) -> None:
        with self._lock:
            self._db.close()
