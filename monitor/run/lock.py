"""One run at a time for each store, and a sign of life for the others to read."""

import time
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from monitor.config import Config
from monitor.model import MINUTE

STALLED = 15 * MINUTE


class RunLock:
    """The system lets go of it when its process ends, however that happens."""

    def __init__(self, config: Config) -> None:
        database = Path(config.database).resolve()
        self._lock = FileLock(f"{database}.lock", thread_local=False)
        self._pulse = Path(f"{database}.alive")

    def acquire(self, wait: float = 0.0) -> bool:
        try:
            self._lock.acquire(timeout=wait)
        except Timeout:
            return False
        self.beat()
        return True

    def __enter__(self) -> None:
        """For a lock that has been acquired."""

    def __exit__(self, *_: object) -> None:
        self._lock.release()

    def beat(self) -> None:
        with suppress(OSError):  # a full disk is reported by the store
            self._pulse.touch()

    def silence(self) -> float | None:
        """Seconds since a run last made progress, or None if there has never been one."""
        try:
            return time.time() - self._pulse.stat().st_mtime
        except FileNotFoundError:
            return None
