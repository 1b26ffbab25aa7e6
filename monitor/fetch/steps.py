"""How work waits for a host without holding a thread.

Anything that makes requests is a generator. It yields a host's name, and is resumed when that host is its own.
It then makes at most one request and calls `release(pause)`: the host is free again after `pause` seconds.
"""

from collections.abc import Callable, Generator
from typing import TypeVar

T = TypeVar("T")

Release = Callable[[float], None]
Steps = Generator[str, Release, T]
