"""One run at a time for each store, and a sign of life for the others to read."""

import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from monitor.config import Config
from monitor.model import MINUTE
from monitor.store.database import is_server

STALLED = 15 * MINUTE


class RunLock:
    """It is let go when its process ends, however that happens. Each sort of store has its own."""

    def __new__(cls, config: Config) -> "RunLock":
        if is_server(config.database):
            from monitor.cluster.lock import ServerLock

            return object.__new__(ServerLock)
        return object.__new__(_FileLock)

    def acquire(self, wait: float = 0.0) -> bool:
        raise NotImplementedError

    def release(self) -> None:
        raise NotImplementedError

    def beat(self) -> None:
        raise NotImplementedError

    def silence(self) -> float | None:
        """Seconds since a run last made progress, or None if there has never been one."""
        raise NotImplementedError

    def lost(self) -> bool:
        """Whether another run has taken it from us."""
        return False

    def __enter__(self) -> None:
        """For a lock that has been acquired."""
        self.beat()

    def __exit__(self, *_: object) -> None:
        self.release()


class _FileLock(RunLock):
    def __init__(self, config: Config) -> None:
        database = Path(config.database).resolve()
        self._lock = FileLock(f"{database}.lock", thread_local=False)
        self._pulse = Path(f"{database}.alive")

    def acquire(self, wait: float = 0.0) -> bool:
        try:
            self._lock.acquire(timeout=wait)
        except Timeout:
            return False
        return True

    def release(self) -> None:
        self._lock.release()

    def beat(self) -> None:
        with suppress(OSError):  # a full disk is reported by the store
            self._pulse.touch()

    def silence(self) -> float | None:
        try:
            return time.time() - self._pulse.stat().st_mtime
        except FileNotFoundError:
            return None
