"""monitor from Python: open a config, check its sources, and go through the postings."""

import os
import threading
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Self

from monitor import config as configs
from monitor.model import Event, MonitorError
from monitor.store import database, search
from monitor.store.search import Found


class Monitor:
    """A config and its store. With no path, the config is the one that the command uses."""

    def __init__(self, config: str | os.PathLike[str] | None = None) -> None:
        self._config = configs.load(configs.locate(None if config is None else Path(config)))
        self._db = database.connect(self._config.database)

    def check(self, *, everything: bool = False) -> list[Event]:
        """Do what `monitor run --once` does, channels included, and give the alerts. `everything` is its `--all`."""
        from monitor.deployment import open_runner, run_lock
        from monitor.scheduler.lock import holding
        from monitor.scheduler.once import run_once

        alerts: list[Event] = []
        lock = run_lock(self._config)
        if not lock.acquire():
            raise MonitorError("another run is at work on this database")
        with holding(lock), open_runner(self._db, self._config, alerts.append) as runner:
            run_once(runner, lock, threading.Event(), everything=everything)
            self._config = runner.config
        return alerts

    def postings(
        self,
        query: str = "",
        *,
        since: datetime | None = None,
        source: str | None = None,
        tag: str | None = None,
        open: bool | None = None,
    ) -> Iterator[Found]:
        """What `monitor search` finds, newest first, read from the store as it is needed."""
        wanted = search.Filter(
            query=self._config.query(query),
            since=since.timestamp() if since else None,
            source=source,
            tag=tag,
            open=open,
        )
        with database.explained(self._db):
            yield from search.stream(self._db, wanted)

    def close(self) -> None:
        self._db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
