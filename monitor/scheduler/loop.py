"""The background loop."""

import logging
import threading
import time
from collections.abc import Callable

from monitor import config as configs
from monitor.check.source import Check
from monitor.config import Config
from monitor.model import MINUTE, Event, MonitorError, UsageError
from monitor.scheduler import housekeeping
from monitor.scheduler.executor import vet
from monitor.scheduler.lock import RunLock
from monitor.scheduler.runner import Runner
from monitor.store import sources
from monitor.store.database import Damaged, Database, StoreError, explained

log = logging.getLogger(__name__)

TICK = 0.5  # seconds; how soon a stop is noticed
RANKING_SHARE = 0.05  # of the loop's time, at most, goes on ranking a long backlog
STORE_RETRY = 2.0


def run_loop(
    db: Database, config: Config, lock: RunLock, console: Callable[[Event], None] | None, stop: threading.Event
) -> None:
    """Until `stop` is set. If another run is at work, stand by until it ends."""
    acquired = lock.acquire()
    while acquired or _stand_by(lock, stop):
        with lock:
            config = config if acquired else _edited(config) or config
            with Runner(db, config, console) as runner:
                log.info("Watching %d sources.", sum(not source.paused for source in config.sources))
                _Loop(runner, lock).run(stop)
        if stop.is_set():
            return
        config, acquired = runner.config, False


def _stand_by(lock: RunLock, stop: threading.Event) -> bool:
    """Wait for the lock. False if told to stop first."""
    log.info("Another run is at work. This one will take over when it ends.")
    while not stop.is_set():
        try:
            if lock.acquire(wait=TICK):
                return True
        except StoreError:
            stop.wait(TICK)
    return False


def _edited(config: Config) -> Config | None:
    """The config as its file now has it, if that differs and can be used."""
    try:
        edited = configs.load(config.path)
        if edited.digest == config.digest:
            return None
        if (edited.database, edited.broker) != (config.database, config.broker):
            raise UsageError("`database` or `broker` has changed: restart monitor to use the new config")
        vet(edited)
    except MonitorError as error:
        log.error("%s\nThe last good config stays in use.", error)
        return None
    return edited


class _Loop:
    def __init__(self, runner: Runner, lock: RunLock) -> None:
        import schedule

        self._runner, self._lock = runner, lock
        self._stamp: object = None
        self._clock = (0.0, 0.0)
        self._next_look = 0.0
        self._complaint = ""
        self._timer = schedule.Scheduler()
        for seconds, duty in (
            (1, self._reload),
            (1, self._look),
            (5, lambda: runner.dispatcher.wake(busy=bool(runner.backlog))),
            (10, lock.beat),
            (MINUTE, self._housekeeping),
            (5 * MINUTE, self._heartbeat),
        ):
            self._timer.every(seconds).seconds.do(self._guarded, duty)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set() and not self._lock.lost():
            if self._clock_jumped():
                self._guarded(self._rewind)
                self._timer.run_all()
            self._timer.run_pending()
            if not self._guarded(self._work):
                stop.wait(STORE_RETRY)

    def _clock_jumped(self) -> bool:
        """True at the start too. `schedule` goes by local time, so the end of summer time would stall it an hour."""
        before, self._clock = self._clock, (time.time() - time.monotonic(), time.localtime().tm_gmtoff)
        return abs(self._clock[0] - before[0]) > 5 or self._clock[1] != before[1]

    def _rewind(self) -> None:
        with self._runner.db.atomic():
            sources.rewind(self._runner.db, time.time())

    def _guarded(self, duty: Callable[[], object]) -> bool:
        """A duty that raised would starve those behind it. The same trouble is logged once, not every second."""
        try:
            with explained(self._runner.db):
                duty()
        except Damaged:
            raise
        except Exception as error:
            if str(error) != self._complaint:
                log.error("%s", error, exc_info=not isinstance(error, MonitorError))
            self._complaint = str(error)
            return False
        return True

    def _work(self) -> None:
        if results := self._runner.work(TICK):
            self._complaint = ""
        if any(isinstance(result, Check) and result.eventful for result in results):
            self._look()

    def _look(self) -> None:
        runner, began = self._runner, time.monotonic()
        if began >= self._next_look:
            runner.backlog.replace(runner.due_errands(time.time()) + runner.due_checks(time.time()))
            self._next_look = began + (time.monotonic() - began) / RANKING_SHARE

    def _reload(self) -> None:
        """Pick up an edit once the file has been still for a second: an editor may empty it before writing it."""
        path = self._runner.config.path
        found = path.stat() if path.exists() else None
        stamp = found and (found.st_mtime_ns, found.st_size, found.st_ino)
        if stamp == self._stamp or found is None or 0 <= time.time() - found.st_mtime < 1:
            return
        if config := _edited(self._runner.config):
            self._runner.configure(config)
            log.info("Read the config again: %d sources.", len(config.sources))
        self._stamp = stamp

    def _heartbeat(self) -> None:
        """A planner whose checks nobody does is not to pass for alive."""
        if not self._runner.hands.trouble:
            self._runner.dispatcher.heartbeat()

    def _housekeeping(self) -> None:
        housekeeping.housekeeping(self._runner.db, self._runner.config, time.time())
