"""The product's planner, with its default settings, as a policy for a replay of publication times."""

from collections.abc import Sequence
from typing import NamedTuple

from monitor.model import HOUR, Source
from monitor.plan import Planner, Sighting


class Visit(NamedTuple):
    """What one request showed. Any object with these fields will do."""

    source: str
    host: str
    kind: str
    time: float
    new: int
    published: Sequence[float] | None
    window: int


class Policy:
    """Dictionaries stand in for the store."""

    def __init__(self, scale: float) -> None:
        self.shared: dict[str, bytes] = {}
        self.states: dict[str, bytes] = {}
        self.planner = Planner(scale * HOUR, self.shared.get)

    def visit(self, seen: Visit) -> float:
        sighting = Sighting(seen.time, seen.host, seen.kind, seen.new, tuple(seen.published or ()), seen.window)
        plan = self.planner.plan(self.states.get(seen.source, b""), sighting, Source(url=seen.source))
        self.states[seen.source] = plan.state
        self.shared.update(self.planner.drain())
        return plan.due


policy = Policy
