"""The run lock across machines."""

import time
from contextlib import suppress

from monitor.store import database, kv
from monitor.store.database import StoreError, explained
from monitor.store.postgres import connection

# A restart of the server frees the lock. Its holder, who may have alerts in flight, gets so long to take it back.
HEAD_START = 8.0


class ServerRunLock:
    """The lock has a connection of its own, and lasts as long as that does."""

    def __init__(self, url: str) -> None:
        self._db = database.handle(url)
        self._session: object = None
        self._not_before = 0.0

    def acquire(self, wait: float = 0.0) -> bool:
        if self._try():
            return True
        time.sleep(wait)
        return bool(wait) and self._try()

    def _try(self) -> bool:
        with explained(self._db):
            connection.clock(self._db)  # a query finds out whether the connection has been lost
            before, self._session = self._session, self._db.connection()
            if before is not None and before is not self._session:
                self._not_before = time.monotonic() + HEAD_START
            return time.monotonic() >= self._not_before and connection.hold_run_lock(self._db)

    def lost(self) -> bool:
        """Whether another run has the lock. None can have it while the server is out of reach."""
        with suppress(StoreError), explained(self._db):
            return not connection.hold_run_lock(self._db)
        return False

    def release(self) -> None:
        with suppress(StoreError), explained(self._db):
            connection.free_run_lock(self._db)
        self._db.close()
        self._session = None

    def beat(self) -> None:
        with suppress(StoreError), explained(self._db):
            kv.save(self._db, {"alive": b"%f" % connection.clock(self._db)})

    def silence(self) -> float | None:
        with explained(self._db):
            last = kv.load(self._db, "alive")
            return None if last is None else connection.clock(self._db) - float(last)
