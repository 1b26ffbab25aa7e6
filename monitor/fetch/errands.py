"""Work that several checks need and one should do, such as fetching robots.txt or logging in."""

from dataclasses import dataclass
from typing import Generic, TypeVar

from monitor.fetch.steps import Steps
from monitor.model import SourceError

T = TypeVar("T")

_POLL = 0.02  # keeps a check from spinning while the one at work is queued for another host


@dataclass
class _Errand(Generic[T]):
    outcome: T | SourceError | None = None


class Errands(Generic[T]):
    def __init__(self) -> None:
        self._running: dict[str, _Errand[T]] = {}

    def share(self, key: str, host: str, work: Steps[T]) -> Steps[T]:
        """Do `work`, or wait in the host's queue for whoever is doing the same, and share their result or failure."""
        while True:
            mine = _Errand[T]()
            errand = self._running.setdefault(key, mine)
            if errand is mine:
                try:
                    mine.outcome = yield from work
                except SourceError as error:
                    mine.outcome = error
                finally:
                    del self._running[key]
            while self._running.get(key) is errand:
                release = yield host
                release(_POLL if errand.outcome is None else 0)
            if isinstance(errand.outcome, SourceError):
                raise errand.outcome
            if errand.outcome is not None:  # otherwise it was abandoned
                return errand.outcome
