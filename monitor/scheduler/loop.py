"""The background loop."""

import logging
import threading
import time
from collections.abc import Callable

from monitor.check.source import Check
from monitor.config import Config
from monitor.model import MINUTE, MonitorError
from monitor.scheduler.housekeeping import housekeeping
from monitor.scheduler.lock import RunLock, holding
from monitor.scheduler.runner import Runner
from monitor.store import sources
from monitor.store.database import Damaged, StoreError, explained

log = logging.getLogger(__name__)

TICK = 0.5  # seconds; how soon a stop is noticed
RANKING_SHARE = 0.05  # of the loop's time, at most, goes on ranking a long queue
STORE_RETRY = 2.0
CLOCK_JUMP = 5.0  # seconds by which the clock must move, against the monotonic one, to count as set


def run_loop(open_runner: Callable[[Config], Runner], config: Config, lock: RunLock, stop: threading.Event) -> None:
    """Run until `stop` is set. If another run is at work, stand by until it ends."""
    acquired = lock.acquire()
    while acquired or _stand_by(lock, stop):
        with holding(lock), open_runner(config) as runner:
            log.info("Watching %d sources.", len(runner.sources))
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


class _Loop:
    def __init__(self, runner: Runner, lock: RunLock) -> None:
        import schedule

        self._runner, self._lock = runner, lock
        self._clock = (0.0, 0.0)
        self._next_look = 0.0
        self._last_error = ""
        self._timer = schedule.Scheduler()
        for seconds, task in (
            (1, self._look),
            (5, lambda: runner.dispatcher.wake(busy=bool(runner.queue))),
            (10, lock.beat),
            (MINUTE, lambda: housekeeping(runner.db, runner.config, time.time())),
            (5 * MINUTE, self._heartbeat),
        ):
            self._timer.every(seconds).seconds.do(self._guarded, task)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set() and not self._lock.lost():
            if self._clock_jumped():
                self._guarded(self._rewind)
                self._timer.run_all()
            self._timer.run_pending()
            if not self._guarded(self._work):
                stop.wait(STORE_RETRY)

    def _clock_jumped(self) -> bool:
        """Whether the loop has just begun or the clock was set. The end of summer time stalls `schedule`."""
        before, self._clock = self._clock, (time.time() - time.monotonic(), time.localtime().tm_gmtoff)
        return abs(self._clock[0] - before[0]) > CLOCK_JUMP or self._clock[1] != before[1]

    def _rewind(self) -> None:
        with self._runner.db.atomic():
            sources.rewind(self._runner.db, time.time())

    def _guarded(self, task: Callable[[], object]) -> bool:
        """Run a task, and say whether it went well. The same error is logged once, not every second."""
        try:
            with explained(self._runner.db):
                task()
        except Damaged:
            raise
        except Exception as error:  # `schedule` would let a task that raised starve those behind it
            if str(error) != self._last_error:
                log.error("%s", error, exc_info=not isinstance(error, MonitorError))
            self._last_error = str(error)
            return False
        return True

    def _work(self) -> None:
        if results := self._runner.work(TICK):
            self._last_error = ""
        if any(isinstance(result, Check) and result.eventful for result in results):
            self._look()

    def _look(self) -> None:
        """Fill the queue with the jobs that are due."""
        runner, began = self._runner, time.monotonic()
        if began >= self._next_look:
            runner.queue.replace(runner.due_details(time.time()) + runner.due_checks(time.time()))
            self._next_look = began + (time.monotonic() - began) / RANKING_SHARE

    def _heartbeat(self) -> None:
        """Ping the watchdog, unless no worker is doing the checks."""
        if not self._runner.executor.trouble:
            self._runner.dispatcher.heartbeat()
