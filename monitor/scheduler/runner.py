"""Getting due work done: hand it out, commit what comes back, and wake the courier."""

import time
from collections.abc import Callable
from contextlib import ExitStack, closing

from monitor import plan
from monitor.check.source import Check
from monitor.commit.writer import Result, Writer
from monitor.config import Config
from monitor.fetch import host_of
from monitor.model import HOUR, Event
from monitor.notify import Dispatcher
from monitor.scheduler.executor import Outcome, make_executor
from monitor.scheduler.queue import Job, JobQueue
from monitor.store import detail_tasks, source_sync, sources
from monitor.store.database import Database, StoreError, explained
from monitor.store.lookups import Lookups

EARLY_SHARE = 0.25  # of its own interval: the most by which a source is checked early to suit cron


class Runner(ExitStack):
    """Used from one thread, by the process that holds the run lock."""

    def __init__(self, db: Database, config: Config, console: Callable[[Event], None] | None) -> None:
        super().__init__()
        self.db, self.backlog = db, JobQueue()
        self._unstored: list[Outcome] = []
        with ExitStack() as stack:
            lookups = stack.enter_context(closing(Lookups(db)))
            self.hands = stack.enter_context(closing(make_executor(db, config, lookups)))
            self.dispatcher = stack.enter_context(closing(Dispatcher(db, config, console)))
            self._writer = Writer(db, lookups, config)
            self.configure(config)
            self.enter_context(stack.pop_all())

    def configure(self, config: Config) -> None:
        self.hands.configure(config)
        with explained(self.db):
            source_sync.sync(self.db, config.sources, config.digest, host_of, time.time())
            sources.follow_pace(self.db, config.pace)
        self.config = config
        self._sources = {source.name: source for source in config.sources}
        self._writer.configure(config)
        self.dispatcher.configure(config)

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
        due = detail_tasks.due(self.db, now, everything)
        return [Job("errand", posting, name, host_of(url)) for posting, name, url in due if name in self._sources]

    def work(self, wait: float) -> list[Result]:
        """Start what can be started, wait up to so long for results, and store them.

        On a StoreError the results are kept, and the next call tries again.
        """
        for job in self.backlog.start(self.hands.aside):
            if source := self._sources.get(job.name):
                self.hands.start(job, source)
            else:
                self._unstored.append((job, None))
        self._unstored += self.hands.collect(0.0 if self._unstored else wait)
        results = [result for _, result in self._unstored if result and not isinstance(result, Exception)]
        if results:
            self._writer.commit(results)
        finished, self._unstored = self._unstored, []
        for job, _ in finished:
            self.backlog.finish(job)
        if any(not isinstance(result, Check) or result.eventful for result in results):
            self.dispatcher.wake(busy=bool(self.backlog))
        for _, result in finished:
            if isinstance(result, Exception):
                raise result if isinstance(result, StoreError) else RuntimeError("a check went wrong") from result
        return results
