"""Following the config's file: noticing its edits, and copying its sources into the store."""

import logging
import time
from collections.abc import Callable
from pathlib import Path

from monitor.config import Config, loading
from monitor.fetch import host_of
from monitor.model import MonitorError, UsageError
from monitor.store import kv, source_sync
from monitor.store.database import Database
from monitor.text import digest

log = logging.getLogger(__name__)

SETTLE = 1.0  # seconds that the file must be still before it is read: an editor may empty it before writing it
LONGEST_SETTLE = 5  # times that; a file that never rests is read as it stands


def store_sources(db: Database, config: Config) -> None:
    """Copy the config's sources into the store, unless it has them already."""
    source_sync.sync(db, config.sources, config.digest, host_of, time.time())


def sync_sources(db: Database, config: Config) -> None:
    """Sync the store after a command has edited the file. If another has edited it since, that one does the sync."""
    with db.atomic():
        if digest(loading.read(config.path, missing_ok=True)) == config.digest:
            store_sources(db, config)


def is_run_from(db: Database, config: Config) -> bool:
    """Whether the store's runs use this config, or there has been no run. A page may be served from another."""
    return kv.load(db, "config path") in (None, bytes(config.path))


def note_run_from(db: Database, config: Config) -> None:
    if kv.load(db, "config path") != bytes(config.path):
        kv.save(db, {"config path": bytes(config.path)})


def file_stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        found = path.stat()
    except OSError:
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


class ConfigFile:
    """The last good config of a run."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._stamp: tuple[int, int, int] | None = None  # of the file when it was last read

    def has_changed(self) -> bool:
        return file_stamp(self.config.path) not in (None, self._stamp)

    def reload(self, accept: Callable[[Config], None]) -> bool:
        """Take up an edit, and say whether there was one. `accept` may refuse it with a MonitorError."""
        if not self.has_changed():
            return False
        old = self.config
        try:
            data = self._read_settled()
            if digest(data) == old.digest:
                return False
            edited = loading.from_bytes(data, old.path)
            if (edited.database, edited.broker) != (old.database, old.broker):
                raise UsageError("`database` or `broker` has changed: restart monitor to use the new config")
            accept(edited)
        except MonitorError as error:
            log.error("%s\nThe last good config stays in use.", error)
            return False
        log.info("Read the config again: %d sources.", len(edited.sources))
        self.config = edited
        return True

    def _read_settled(self) -> bytes:
        path = self.config.path
        for _ in range(LONGEST_SETTLE):
            self._stamp = file_stamp(path)
            data = loading.read(path, missing_ok=False)
            if digest(data) == self.config.digest:
                break
            time.sleep(SETTLE)
            if not self.has_changed():
                break
        return data
