"""One run at a time for each store, and a sign of life for other processes to read."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Protocol

from filelock import FileLock, Timeout

from monitor.model import MINUTE

STALLED = 15 * MINUTE


class RunLock(Protocol):
    """The lock is released when its process ends, however that happens."""

    def acquire(self, wait: float = 0.0) -> bool: ...

    def release(self) -> None: ...

    def beat(self) -> None:
        """Record that the run is making progress."""

    def silence(self) -> float | None:
        """Seconds since a run last made progress, or None if there has never been one."""

    def lost(self) -> bool:
        """Whether another run has taken the lock from this one."""


@contextmanager
def holding(lock: RunLock) -> Iterator[None]:
    """Show a sign of life on a lock that has just been acquired, and release it at the end."""
    try:
        lock.beat()
        yield
    finally:
        lock.release()


class FileRunLock:
    def __init__(self, database: str) -> None:
        path = Path(database).resolve()
        self._lock = FileLock(f"{path}.lock", thread_local=False)
        self._alive = Path(f"{path}.alive")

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
            self._alive.touch()

    def silence(self) -> float | None:
        try:
            return time.time() - self._alive.stat().st_mtime
        except FileNotFoundError:
            return None

    def lost(self) -> bool:
        return False
