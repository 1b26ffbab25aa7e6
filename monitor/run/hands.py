"""Who does the checks: this process's threads, or workers on other machines."""

import time
from queue import Empty, Queue
from typing import Protocol

from monitor.config import Config
from monitor.fetch import Fetcher
from monitor.fetch.steps import Steps
from monitor.model import Source
from monitor.run.backlog import Job
from monitor.run.check import check
from monitor.run.commit import Result
from monitor.run.crew import Crew
from monitor.run.details import run_errand
from monitor.store.database import Database
from monitor.store.lookups import Lookups

LINGER = 0.02  # seconds that a result waits for others to share its commit

Outcome = tuple[Job, Result | Exception | None]  # None leaves the job due


class Hands(Protocol):
    @property
    def aside(self) -> int:
        """How many jobs are waiting in a queue of their own, and so take none of the backlog's places."""

    @property
    def trouble(self) -> str | None:
        """Why some jobs are coming back undone, if they are."""

    def configure(self, config: Config) -> None: ...

    def start(self, job: Job, source: Source) -> None: ...

    def collect(self, wait: float) -> list[Outcome]:
        """The jobs that have ended, waiting up to so long for the first."""

    def close(self) -> None: ...


def vet(config: Config) -> None:
    """Refuse a config that workers cannot be given."""
    if config.broker:
        from monitor.cluster.broker import vet

        vet(config)


def hire(db: Database, config: Config, lookups: Lookups) -> Hands:
    if config.broker:
        from monitor.cluster.dispatch import Dispatch

        return Dispatch(db, config)
    return _Threads(config, lookups)


def steps_of(task: str, subject: int, source: Source, fetcher: Fetcher, lookups: Lookups) -> Steps[Result | None]:
    return (check if task == "check" else run_errand)(source, subject, fetcher, lookups)


class _Threads:
    aside, trouble = 0, None

    def __init__(self, config: Config, lookups: Lookups) -> None:
        self._lookups, self._fetcher = lookups, Fetcher(config.folder, lookups.load, lookups.save)
        self._crew = Crew()
        self._ended = Queue[Outcome]()  # a signal can make SimpleQueue.get overrun its timeout for ever

    def configure(self, config: Config) -> None:
        pass

    def start(self, job: Job, source: Source) -> None:
        steps = steps_of(job.task, job.id, source, self._fetcher, self._lookups)
        self._crew.submit(job.host, steps, lambda result: self._ended.put((job, result)))

    def collect(self, wait: float) -> list[Outcome]:
        try:
            ended = [self._ended.get(timeout=wait)]
        except Empty:
            return []
        time.sleep(LINGER)
        while not self._ended.empty():
            ended.append(self._ended.get())
        return ended

    def close(self) -> None:
        self._crew.close()
        self._fetcher.close()
