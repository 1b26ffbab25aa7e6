"""When to come back to a source, from what its history says. Pure: `now` is always an argument."""

import math
import struct
from collections.abc import Callable

from msgspec import Struct

from monitor.model import DAY, HOUR, WEEK, Hints, Source

__all__ = ["Habits", "Plan", "Planner", "Sighting", "back_off", "explain", "urgency"]


class Sighting(Struct, frozen=True):
    now: float
    host: str
    kind: str
    new: int
    published: tuple[float, ...] = ()
    window: int = 0
    hints: Hints = Hints()


class Plan(Struct, frozen=True):
    state: bytes
    due: float
    rate: float


class Habits(Struct, frozen=True):
    per_week: float
    hours: tuple[float, ...]
    mean_delay: float | None
    unusually_quiet: bool


class Planner:
    def __init__(self, pace: float, load: Callable[[str], bytes | None]) -> None:
        self.pace = pace

    def plan(self, state: bytes, seen: Sighting, source: Source) -> Plan:
        count, since = struct.unpack("<dd", state) if state else (-seen.new, seen.now)
        count += seen.new
        rate = (count + 1) / (max(seen.now - since, 0) + DAY)
        wait = min(max(self.pace / math.sqrt(rate * DAY), source.min_interval), source.max_interval or 2 * self.pace)
        return Plan(struct.pack("<dd", count, since), seen.now + (source.every or wait), rate)

    def drain(self) -> dict[str, bytes]:
        return {}


def back_off(failures: int, source: Source, pace: float) -> float:
    return min(60.0 * 2.0 ** min(failures, 20), 6 * HOUR)


def urgency(rate: float, weight: float, last_checked: float | None, due: float, now: float) -> float:
    return math.inf if last_checked is None else weight * (rate + 1 / DAY) * (now - last_checked)


def explain(state: bytes, now: float) -> Habits:
    count, since = struct.unpack("<dd", state) if state else (0, now)
    return Habits(count * WEEK / max(now - since, DAY), (1.0,) * 168, None, False)
