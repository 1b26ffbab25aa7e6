"""Threads that work through per-host queues. A host gets one request at a time, and no thread sleeps for pacing.

Many threads wait on sockets, but between requests they take turns. They share one interpreter anyway, and each holds a
page's tree in memory. Turns also keep late imports apart: Python locks each module by itself, so two threads that enter
one package by different modules can deadlock, and one of them then gets an error or a half-made module.
"""

import heapq
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from queue import Queue
from traceback import walk_stack
from typing import Any

from monitor.fetch import host_of
from monitor.fetch.steps import Steps, T
from monitor.model import MINUTE, Source, SourceError

THREADS = 128  # each waits on one socket, and macOS allows a process 256 open files
IDLE_LIFE = 30.0  # seconds before a thread with nothing to do ends
LONGEST_TURN = 0.2  # seconds, after which a thread goes on beside the next, so that a huge page holds up nothing
LONGEST_READING = 5 * MINUTE  # of one reply; an XPath can take years, and cron's next run waits for this one


class Overdue(SourceError):
    """The result of a task that was given up. Nothing can stop its thread, which is left behind."""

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
        self._changed = threading.Condition()
        self._queues: dict[str, deque[_Task]] = {}  # every host that is in use, resting or awaited
        self._ready: list[tuple[float, str]] = []  # a heap of the hosts not in use, by when they are free
        self._reading: dict[threading.Thread, tuple[float, _Task | None]] = {}  # since when, and what to give up
        self._turn = threading.Lock()
        self._has_turn: threading.Thread | None = None
        self._threads = self._idle = 0
        self._closed = threading.Event()
        threading.Thread(target=self._supervise, name="supervisor", daemon=True).start()

    def submit(self, host: str, steps: Steps[T], done: Callable[[T | Exception], None]) -> None:
        """Start the steps when the host they will most likely ask for is free."""
        self._queue(host, _Task(steps, done))

    def _supervise(self) -> None:
        """See that slow readings hold up no others, and that none lasts for ever."""
        while not self._closed.wait(LONGEST_TURN):
            overdue = []
            with self._changed:
                for thread, (since, task) in list(self._reading.items()):
                    if time.monotonic() - since > LONGEST_TURN and thread is self._has_turn and not _importing(thread):
                        self._end_turn(thread)
                    if task and time.monotonic() - since > LONGEST_READING:
                        self._end_turn(thread)
                        del self._reading[thread]
                        self._threads -= 1
                        self._wake_thread()
                        overdue.append((task, Overdue(thread)))
            for task, error in overdue:
                task.done(error)

    def _take_turn(self, task: _Task | None) -> None:
        self._turn.acquire()
        with self._changed:
            self._has_turn = threading.current_thread()
            self._reading[self._has_turn] = time.monotonic(), task

    def _end_turn(self, thread: threading.Thread) -> None:
        if thread is self._has_turn:
            self._has_turn = None
            self._turn.release()

    def _stop_reading(self) -> bool:
        """End this thread's turn. Return False if the supervisor has abandoned the thread as overdue."""
        with self._changed:
            self._end_turn(threading.current_thread())
            return self._reading.pop(threading.current_thread(), None) is not None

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
        self._wake_thread()

    def _wake_thread(self) -> None:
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
                        self._wake_thread()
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
        """Run a task up to its next request. Return False if it was overdue, so that this thread must end."""
        held = True

        def release(pause: float) -> None:
            nonlocal held
            if held:
                held = False
                self._release(host, pause)
                self._take_turn(task)

        try:
            wanted = host if task.started else self._start(task)
            if wanted == host:
                wanted = task.steps.send(release)
            proceed = partial(self._queue, wanted, task)
        except Exception as end:
            proceed = partial(task.done, end.value if isinstance(end, StopIteration) else end)
        release(0.0)
        if not self._stop_reading():
            return False
        proceed()
        return True

    def _start(self, task: _Task) -> str:
        """Run a new task until it names the host that it wants."""
        task.started = True
        self._take_turn(None)  # a worker may wait here for the store, for any length of time
        try:
            return next(task.steps)
        finally:
            self._stop_reading()


def _importing(thread: threading.Thread) -> bool:
    frames = walk_stack(sys._current_frames()[thread.ident or 0])
    return any(frame.f_code.co_filename.startswith("<frozen importlib") for frame, _ in frames)


def run_together(tasks: Sequence[tuple[Source, Steps[Any]]]) -> Iterator[tuple[int, Any]]:
    """Yield each task's index with its result or its exception, as they end. Hosts are paced as in a run."""
    ended = Queue[tuple[int, Any]]()
    with closing(HostThreadPool()) as pool:
        for index, (source, steps) in enumerate(tasks):
            pool.submit(host_of(source.url), steps, lambda result, index=index: ended.put((index, result)))  # type: ignore[misc]
        for _ in tasks:
            yield ended.get()
