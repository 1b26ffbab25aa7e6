"""What is due, in the order to do it, and what is under way."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

UNDER_WAY = 1000  # in all; the rest wait here, where a more urgent source can still overtake them
PER_HOST = 4  # so that one crowded host cannot fill those places


class Job(NamedTuple):
    task: Literal["check", "errand"]
    id: int  # the source's, or the posting's
    name: str  # the source's
    host: str


class JobQueue:
    def __init__(self) -> None:
        self._waiting = deque[Job]()
        self._crowded: dict[tuple[str, str], deque[Job]] = {}
        self._under_way = set[tuple[str, int]]()
        self._load = Counter[tuple[str, str]]()

    def __bool__(self) -> bool:
        return bool(self._under_way or self._waiting)

    def replace(self, jobs: Iterable[Job]) -> None:
        """Let these be all that waits, most urgent first."""
        self._waiting = deque(job for job in jobs if job[:2] not in self._under_way)
        self._crowded.clear()

    def add(self, jobs: Iterable[Job]) -> None:
        """Put these, which are not waiting yet, ahead of the rest."""
        self._waiting.extendleft(reversed(list(jobs)))

    def start(self, more: int = 0) -> Iterator[Job]:
        while self._waiting and len(self._under_way) < UNDER_WAY + more:
            job = self._waiting.popleft()
            lane = job.task, job.host
            if self._load[lane] >= PER_HOST:
                self._crowded.setdefault(lane, deque()).append(job)
            else:
                self._load[lane] += 1
                self._under_way.add(job[:2])
                yield job

    def finish(self, job: Job) -> None:
        lane = job.task, job.host
        self._under_way.discard(job[:2])
        self._load[lane] -= 1
        if not self._load[lane]:
            del self._load[lane]
        if queue := self._crowded.get(lane):
            self._waiting.appendleft(queue.popleft())
