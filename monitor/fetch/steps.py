"""How work waits for a host without holding a thread.

Anything that makes requests is a generator. It yields a host's name, and is resumed when that host is its own.
It then makes at most one request and calls `release(pause)`: the host is free again after `pause` seconds.
"""

import time
from collections.abc import Callable, Generator
from functools import partial
from typing import TypeVar

T = TypeVar("T")

Release = Callable[[float], None]
Steps = Generator[str, Release, T]


def finish(steps: Steps[T]) -> T:
    """Run the steps to their end in this thread, sleeping for pacing. It is for a command, which has no pool."""
    free_at: dict[str, float] = {}

    def release(host: str, pause: float) -> None:
        free_at[host] = time.monotonic() + pause

    try:
        host = next(steps)
        while True:
            time.sleep(max(0.0, free_at.get(host, 0.0) - time.monotonic()))
            host = steps.send(partial(release, host))
    except StopIteration as end:
        result: T = end.value
        return result
