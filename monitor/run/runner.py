"""Getting due work done: hand it to the crew, commit what comes back, and wake the courier."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from queue import Empty, SimpleQueue

from monitor import plan
from monitor.config import Config
from monitor.fetch import Fetcher, host_of
from monitor.model import HOUR, Event
from monitor.notify import Courier
from monitor.run.backlog import Backlog, Job
from monitor.run.check import Check, check
from monitor.run.commit import Result, Writer
from monitor.run.crew import Crew
from monitor.run.details import run_errand
from monitor.store import errands, roster, sources
from monitor.store.database import Database, StoreError, explained
from monitor.store.lookups import Lookups

log = logging.getLogger(__name__)

LINGER = 0.02  # seconds that a result waits for others to share its commit
EARLY_SHARE = 0.25  # of its own interval: the most by which a source is checked early to suit cron


class Runner(ExitStack):
    """Used from one thread, by the process that holds the run lock."""

    def __init__(self, db: Database, config: Config, console: Callable[[Event], None] | None) -> None:
        super().__init__()
        self.db, self.backlog = db, Backlog()
        self._lookups = self.enter_context(closing(Lookups(db)))
        self._fetcher = self.enter_context(closing(Fetcher(config.folder, self._lookups.load, self._lookups.save)))
        self.courier = self.enter_context(closing(Courier(db, config, console)))
        self._crew = self.enter_context(closing(Crew()))
        self._writer = Writer(db, self._lookups, config)
        self._results = SimpleQueue[tuple[Job, Result | Exception | None]]()
        self._unstored: list[tuple[Job, Result | Exception | None]] = []
        self.configure(config)

    def configure(self, config: Config) -> None:
        with explained(self.db):
            roster.sync(self.db, config.sources, config.digest, host_of, time.time())
            sources.follow_pace(self.db, config.pace)
        self.config = config
        self._sources = {source.name: source for source in config.sources}
        self._writer.configure(config)
        self.courier.configure(config)

    def due_checks(self, now: float, early: float = 0.0, everything: bool = False) -> list[Job]:
        """Most urgent first. `early` takes in those about to fall due."""
        due = [
            row
            for row in sources.due(self.db, now + (1e6 * HOUR if everything else early))
            if everything or row.due - now <= EARLY_SHARE * max(0.0, row.due - (row.last_checked or now))
        ]
        due.sort(key=lambda row: -plan.urgency(row.rate, row.weight, row.last_checked, row.due, now))
        return [Job("check", row.id, row.name, row.host) for row in due if row.name in self._sources]

    def due_errands(self, now: float, everything: bool = False) -> list[Job]:
        due = errands.due(self.db, now, everything)
        return [Job("errand", posting, name, host_of(url)) for posting, name, url in due if name in self._sources]

    def work(self, wait: float) -> list[Result]:
        """Start what can be started, wait up to so long for results, and store them.

        On a StoreError the results are kept, and the next call tries again.
        """
        for job in self.backlog.start():
            self._start(job)
        self._collect(0.0 if self._unstored else wait)
        results = [result for _, result in self._unstored if result and not isinstance(result, Exception)]
        if results:
            self._writer.commit(results)
        finished, self._unstored = self._unstored, []
        for job, _ in finished:
            self.backlog.finish(job)
        if any(not isinstance(result, Check) or result.eventful for result in results):
            self.courier.wake(busy=bool(self.backlog))
        for _, result in finished:
            if isinstance(result, Exception):
                raise result if isinstance(result, StoreError) else RuntimeError("a check went wrong") from result
        return results

    def _start(self, job: Job) -> None:
        source = self._sources.get(job.name)
        if source is None:
            self._results.put((job, None))
            return
        steps = (check if job.task == "check" else run_errand)(source, job.id, self._fetcher, self._lookups)
        self._crew.submit(job.host, steps, lambda result: self._results.put((job, result)))

    def _collect(self, wait: float) -> None:
        try:
            self._unstored.append(self._results.get(timeout=wait))
        except Empty:
            return
        time.sleep(LINGER)
        while not self._results.empty():
            self._unstored.append(self._results.get())
