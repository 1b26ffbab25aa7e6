"""Threads that work through per-host queues. A host gets one request at a time, and no thread sleeps for pacing."""

import heapq
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from monitor.fetch.steps import Steps, T

THREADS = 128  # each waits on one socket, and macOS allows a process 256 open files
IDLE_LIFE = 30.0  # seconds before a thread with nothing to do ends


@dataclass(slots=True)
class _Task:
    steps: Steps[Any]
    done: Callable[[Any], None]  # given the result, or the exception
    started: bool = False


class Crew:
    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._queues: dict[str, deque[_Task]] = {}  # every host that is in use, resting or awaited
        self._ready: list[tuple[float, str]] = []  # a heap of the hosts not in use, by when they are free
        self._threads = self._idle = 0
        self._closed = False

    def submit(self, host: str, steps: Steps[T], done: Callable[[T | Exception], None]) -> None:
        """Start the steps when the host they will most likely ask for is free."""
        self._queue(host, _Task(steps, done))

    def close(self) -> None:
        """Start nothing more. Requests under way are abandoned with their threads."""
        with self._changed:
            self._closed = True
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
        elif self._threads < THREADS and not self._closed:
            self._threads += 1
            self._idle += 1
            threading.Thread(target=self._work, name="check", daemon=True).start()

    def _next(self) -> tuple[str, _Task] | None:
        """Wait, as an idle thread, for a free host with work. None tells the thread to end."""
        retire = time.monotonic() + IDLE_LIFE
        with self._changed:
            while not self._closed:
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
        while turn := self._next():
            self._advance(*turn)
            with self._changed:
                self._idle += 1

    def _advance(self, host: str, task: _Task) -> None:
        held = True

        def release(pause: float) -> None:
            nonlocal held
            if held:
                held = False
                self._release(host, pause)

        try:
            wanted = task.steps.send(release) if task.started else next(task.steps)
            if not task.started and wanted == host:
                wanted = task.steps.send(release)
            task.started = True
            self._queue(wanted, task)
        except StopIteration as end:
            task.done(end.value)
        except Exception as error:
            task.done(error)
        finally:
            release(0.0)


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
