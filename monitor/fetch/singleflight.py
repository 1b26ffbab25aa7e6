"""Work that several checks need and one should do, such as fetching robots.txt or logging in."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from monitor.fetch.steps import Steps
from monitor.model import SourceError

T = TypeVar("T")

_POLL = 0.02  # keeps a check from spinning while the one at work is queued for another host


@dataclass
class _Flight(Generic[T]):
    outcome: T | SourceError | None = None


class SingleFlight(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[str, _Flight[T]] = {}

    def share(self, key: str, host: str, work: Steps[T]) -> Steps[T]:
        """Do `work`, or wait in the host's queue for whoever is doing the same, and share their result or failure."""
        while True:
            mine = _Flight[T]()
            task = self._running.setdefault(key, mine)
            if task is mine:
                try:
                    mine.outcome = yield from work
                except SourceError as error:
                    mine.outcome = error
                finally:
                    del self._running[key]
            while self._running.get(key) is task:
                release = yield host
                release(_POLL if task.outcome is None else 0)
            if isinstance(task.outcome, SourceError):
                raise task.outcome
            if task.outcome is not None:  # otherwise it was abandoned
                return task.outcome
