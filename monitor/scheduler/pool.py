"""Threads that work through per-host queues. A host gets one request at a time, and no thread sleeps for pacing."""

import heapq
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from monitor.fetch.steps import Steps, T
from monitor.model import MINUTE, SourceError
from monitor.scheduler.importing import import_in_turn

THREADS = 128  # each waits on one socket, and macOS allows a process 256 open files
IDLE_LIFE = 30.0  # seconds before a thread with nothing to do ends
READERS = 2  # threads that parse at once; more only share one interpreter, each with a page's tree in memory
BRIEF_READING = 0.2  # seconds, after which a thread gives up its place among them, so that a huge page holds up nothing
LONGEST_READING = 5 * MINUTE  # of one reply; an XPath can take years, and cron's next run waits for this one


class Overdue(SourceError):
    """A task's result when it was given up. Nothing can stop its thread, which is left behind."""

    def __init__(self, thread: threading.Thread) -> None:
        super().__init__(f"reading it took more than {LONGEST_READING / MINUTE:g} minutes; simplify any XPath it has")
        self.thread = thread


@dataclass(slots=True)
class _Task:
    steps: Steps[Any]
    done: Callable[[Any], None]  # given the result, or the exception
    started: bool = False


class HostThreadPool:
    def __init__(self) -> None:
        import_in_turn()
        self._changed = threading.Condition()
        self._queues: dict[str, deque[_Task]] = {}  # every host that is in use, resting or awaited
        self._ready: list[tuple[float, str]] = []  # a heap of the hosts not in use, by when they are free
        self._reading: dict[threading.Thread, tuple[float, _Task]] = {}  # since when, and for which task
        self._places = threading.Semaphore(READERS)
        self._placed = set[threading.Thread]()
        self._threads = self._idle = 0
        self._closed = threading.Event()
        threading.Thread(target=self._supervise, name="supervisor", daemon=True).start()

    def submit(self, host: str, steps: Steps[T], done: Callable[[T | Exception], None]) -> None:
        """Start the steps when the host they will most likely ask for is free."""
        self._queue(host, _Task(steps, done))

    def _supervise(self) -> None:
        """See that slow readings hold up no others, and that none lasts for ever."""
        while not self._closed.wait(BRIEF_READING):
            overdue = []
            with self._changed:
                for thread, (since, task) in list(self._reading.items()):
                    if time.monotonic() - since > BRIEF_READING:
                        self._vacate(thread)
                    if time.monotonic() - since > LONGEST_READING:
                        del self._reading[thread]
                        self._threads -= 1
                        self._staff()
                        overdue.append((task, Overdue(thread)))
            for task, error in overdue:
                task.done(error)

    def _vacate(self, thread: threading.Thread) -> None:
        if thread in self._placed:
            self._placed.remove(thread)
            self._places.release()

    def close(self) -> None:
        """Start nothing more. Requests under way are abandoned with their threads."""
        with self._changed:
            self._closed.set()
            self._changed.notify_all()

    def _queue(self, host: str, task: _Task) -> None:
        with self._changed:
            queue = self._queues.get(host)
            if queue is None:
                self._queues[host] = deque([task])
                self._rest(host, 0.0)
            else:
                queue.append(task)

    def _release(self, host: str, pause: float) -> None:
        with self._changed:
            if pause or self._queues[host]:
                self._rest(host, pause)
            else:
                del self._queues[host]

    def _rest(self, host: str, pause: float) -> None:
        heapq.heappush(self._ready, (time.monotonic() + pause, host))
        self._staff()

    def _staff(self) -> None:
        if self._idle:
            self._changed.notify()
        elif self._threads < THREADS and not self._closed.is_set():
            self._threads += 1
            self._idle += 1
            threading.Thread(target=self._work, name="check", daemon=True).start()

    def _next(self) -> tuple[str, _Task] | None:
        """Wait, as an idle thread, for a free host with work. None tells the thread to end."""
        retire = time.monotonic() + IDLE_LIFE
        with self._changed:
            while not self._closed.is_set():
                now = time.monotonic()
                if self._ready and self._ready[0][0] <= now:
                    _, host = heapq.heappop(self._ready)
                    if not self._queues[host]:
                        del self._queues[host]
                        continue
                    self._idle -= 1
                    if self._ready:
                        self._staff()
                    return host, self._queues[host].popleft()
                if now >= retire and (self._idle > 1 or not self._ready):
                    break
                self._changed.wait(self._ready[0][0] - now if self._ready else retire - now)
            self._threads -= 1
            self._idle -= 1
            self._changed.notify()
            return None

    def _work(self) -> None:
        while (turn := self._next()) and self._advance(*turn):
            with self._changed:
                self._idle += 1

    def _advance(self, host: str, task: _Task) -> bool:
        """False if the task was given up meanwhile, and this thread with it."""
        held, thread = True, threading.current_thread()

        def release(pause: float) -> None:
            nonlocal held
            if held:
                held = False
                self._release(host, pause)
                self._places.acquire()
                with self._changed:
                    self._reading[thread] = time.monotonic(), task
                    self._placed.add(thread)

        try:
            wanted = task.steps.send(release) if task.started else next(task.steps)
            if not task.started and wanted == host:
                wanted = task.steps.send(release)
            task.started = True
            proceed = partial(self._queue, wanted, task)
        except Exception as end:
            proceed = partial(task.done, end.value if isinstance(end, StopIteration) else end)
        release(0.0)
        with self._changed:
            self._vacate(thread)
            if self._reading.pop(thread, None) is None:
                return False
        proceed()
        return True


def finish(steps: Steps[T]) -> T:
    """Run some steps to their end in this thread, sleeping for pacing. For a command with one thing to fetch."""
    free_at: dict[str, float] = {}
    try:
        host = next(steps)
        while True:
            time.sleep(max(0.0, free_at.get(host, 0.0) - time.monotonic()))
            host = steps.send(lambda pause, host=host: free_at.update({host: time.monotonic() + pause}))  # type: ignore[misc]
    except StopIteration as end:
        result: T = end.value
        return result
