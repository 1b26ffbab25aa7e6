"""The planner's clock: five-minute slots, counted from a Monday 00:00 UTC."""

from monitor.model import DAY, MINUTE

SLOT = 5 * MINUTE
SLOTS_IN_HOUR, SLOTS_IN_DAY, HOURS_IN_WEEK = 12, 288, 168

# Scheduled postings are stamped on a round minute and show a little later, so a slot ends just after its mark.
GRACE = 62
_ORIGIN = GRACE - SLOT - 3 * DAY  # Unix time began on a Thursday


def position(time: float) -> float:
    """The time in slots. Its whole part numbers the slot."""
    return (time - _ORIGIN) / SLOT


def stretches(start: float, end: float) -> list[tuple[int, float]]:
    """Cut the time between two positions at each hour, into (hour of week, length in slots)."""
    hour = int(start // SLOTS_IN_HOUR)
    parts = []
    while (edge := (hour + 1) * SLOTS_IN_HOUR) < end:
        parts.append((hour % HOURS_IN_WEEK, edge - start))
        hour, start = hour + 1, edge
    parts.append((hour % HOURS_IN_WEEK, end - start))
    return parts
