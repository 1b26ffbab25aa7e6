"""The jobs that are due, in the order to do them, and those under way."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

UNDER_WAY = 1000  # in all; the rest wait here, where a more urgent source can still overtake them
PER_HOST = 4  # of each task, so that one crowded host cannot fill those slots


class Job(NamedTuple):
    task: Literal["check", "details"]
    id: int  # the source's, or for details the posting's
    source_id: int
    host: str

    @property
    def key(self) -> tuple[str, int]:
        return self.task, self.id


class JobQueue:
    def __init__(self) -> None:
        self._waiting = deque[Job]()
        self._crowded: dict[tuple[str, str], deque[Job]] = {}  # waiting for a slot at their host
        self._under_way = set[tuple[str, int]]()
        self._load = Counter[tuple[str, str]]()

    def __bool__(self) -> bool:
        return bool(self._under_way or self._waiting)

    def replace(self, jobs: Iterable[Job]) -> None:
        """Let these be all the jobs that wait, most urgent first."""
        self._waiting = deque(job for job in jobs if job.key not in self._under_way)
        self._crowded.clear()

    def add(self, jobs: Iterable[Job]) -> None:
        """Put these jobs, which are not in the queue yet, ahead of the rest."""
        self._waiting.extendleft(reversed(list(jobs)))

    def keys(self) -> set[tuple[str, int]]:
        """The keys of all jobs that are waiting or under way."""
        return self._under_way.union(job.key for jobs in (self._waiting, *self._crowded.values()) for job in jobs)

    def start(self, extra_slots: int = 0) -> Iterator[Job]:
        while self._waiting and len(self._under_way) < UNDER_WAY + extra_slots:
            job = self._waiting.popleft()
            group = job.task, job.host
            if self._load[group] >= PER_HOST:
                self._crowded.setdefault(group, deque()).append(job)
            else:
                self._load[group] += 1
                self._under_way.add(job.key)
                yield job

    def finish(self, job: Job) -> None:
        group = job.task, job.host
        self._under_way.discard(job.key)
        self._load[group] -= 1
        if not self._load[group]:
            del self._load[group]
        if crowded := self._crowded.get(group):
            self._waiting.appendleft(crowded.popleft())
