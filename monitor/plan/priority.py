"""What to do when checks fail, or more are due than can be made."""

import math

from monitor.model import HOUR, MINUTE, Source

FIRST_RETRY = 5 * MINUTE  # most faults are brief, and a busy source should not lose a whole pace to one
LONGEST_BACK_OFF = 6 * HOUR
PATIENCE = 6 * HOUR  # this far overdue, any source ranks with one that has a posting waiting


def back_off(failures: int, source: Source, pace: float) -> float:
    """Seconds to wait after this many failed checks in a row."""
    first = source.every if source.every is not None else max(source.min_interval, min(FIRST_RETRY, pace))
    return min(first * math.pow(2, min(max(failures - 1, 0), 32)), LONGEST_BACK_OFF)


def urgency(rate: float, weight: float, last_checked: float | None, due: float, now: float) -> float:
    """Higher goes first: the postings expected to be waiting, by weight, plus a claim that grows with lateness.

    That claim grows as the square, so it overtakes any rate in the end. A source never checked counts as having
    one posting waiting: it goes before quiet sources, but a large import does not hold up the busy ones.
    """
    waiting = 1.0 if last_checked is None else rate * abs(now - last_checked)
    return weight * waiting + (max(now - due, 0) / PATIENCE) ** 2
