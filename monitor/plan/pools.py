"""Profiles pooled over similar sources, which stand in for what a quiet or new source has not yet shown."""

import struct

from monitor.model import WEEK
from monitor.plan.week import HOURS_IN_WEEK, SLOTS_IN_HOUR

MEMORY = WEEK  # half-life of a source's part in a pool, so that removed sources drop out
SAY = 10.0  # the most postings that one source stands for, so that a newswire does not speak for all

_SIZE = HOURS_IN_WEEK + SLOTS_IN_HOUR
_LAYOUT = struct.Struct(f"<d{_SIZE}f")


def is_pool(piece: bytes) -> bool:
    return len(piece) == _LAYOUT.size


def contribute(piece: bytes, counts: list[float], now: float, since: float | None) -> tuple[bytes, list[float]]:
    """Top up what has faded of a source's part `since` it last contributed. Return the pool and its counts."""
    updated, *pooled = _LAYOUT.unpack(piece) if is_pool(piece) else (now, *[0.0] * _SIZE)
    keep = 0.5 ** (max(now - updated, 0) / MEMORY)
    say = SAY / (SAY + sum(counts[:HOURS_IN_WEEK]))
    part = say if since is None else say * (1 - 0.5 ** (since / MEMORY))
    pooled = [old * keep + count * part for old, count in zip(pooled, counts, strict=True)]
    return _LAYOUT.pack(now, *pooled), pooled
