"""Running steps without a pool, for a command that has one thing to fetch."""

import time
from functools import partial

from monitor.fetch.steps import Steps, T


def finish(steps: Steps[T]) -> T:
    """Run the steps to their end in this thread, sleeping for pacing."""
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
