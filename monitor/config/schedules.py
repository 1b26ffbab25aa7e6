"""Readers for times of day: a schedule, and quiet hours."""

import re
from datetime import time
from typing import Any
from unicodedata import normalize

from monitor.config import keys
from monitor.config.values import WEEKDAYS, Schedule
from monitor.model import UsageError

_DAYS = {name[:length].lower(): (day,) for day, name in enumerate(WEEKDAYS) for length in range(3, 10)}
_DAYS |= {f"{name.lower()}s": (day,) for day, name in enumerate(WEEKDAYS)}
_DAYS |= {week + mark: (min(day, 6),) for day, mark in enumerate("一二三四五六日天") for week in ("周", "星期")}
_EVERY_DAY = tuple(range(7))
_SETS: dict[str, tuple[int, ...]] = {"weekdays": _EVERY_DAY[:5], "工作日": _EVERY_DAY[:5], "weekends": (5, 6)}
_SETS |= dict.fromkeys(("daily", "day", "天"), _EVERY_DAY)
_DASH = r"\s*(?:[-–—~至到]|\bto\b)\s*"
_FILLER = re.compile(r"[,;、每]|\b(?:every|at|and)\b")


def _written(value: Any) -> str:
    return value.strftime("%H:%M") if isinstance(value, time) else normalize("NFKC", keys.text(value)).strip()


def _minutes(written: str) -> int:
    found = re.fullmatch(r"([01]?\d|2[0-3]|24(?=.00)):([0-5]\d)", written)
    if not found:
        raise UsageError(f'{written!r} is not a time of day such as "08:00" or "22:30"')
    return int(found[1]) % 24 * 60 + int(found[2])


def _days(written: str) -> tuple[int, ...]:
    """One day, or a range such as mon-fri, which may pass Sunday."""
    if written in _SETS:
        return _SETS[written]
    ends = [_DAYS.get(end.rstrip("."), (-1,))[0] for end in written.split("-")]
    if -1 in ends or len(ends) > 2:
        raise UsageError(f'{written!r} is not a day; write "08:00", "Mon 08:00" or "Mon-Fri 08:00"')
    return tuple((ends[0] + step) % 7 for step in range((ends[-1] - ends[0]) % 7 + 1))


def _times(written: str) -> list[tuple[int, int]]:
    """Days hold for the times that follow them: "Mon, Thu 08:00, 18:00" is four times a week."""
    times: list[tuple[int, int]] = []
    days: tuple[int, ...] = ()
    timed = False
    for word in re.findall(r"\d\S*(?: ?[ap]m)?|[^\s\d]+", re.sub(_DASH, "-", _FILLER.sub(" ", written.lower()))):
        if word[0].isdigit():
            times += [(day, _minutes(word)) for day in days or _EVERY_DAY]
        else:
            days = _days(word) if timed else days + _days(word)
        timed = word[0].isdigit()
    if not timed:
        raise UsageError(f'{written!r} must end with a time of day, as in "Mon 08:00"')
    return times


def schedule(value: Any) -> Schedule:
    """An interval, or one or more times of day with or without days."""
    entries = keys.several(_written)(value)
    if not entries:
        raise UsageError("is empty")
    if len(entries) == 1 and not re.search(r":|[ap]m", entries[0], re.I) and entries[0].lower() not in _DAYS:
        return Schedule(every=keys.interval(entries[0]))
    return Schedule(times=tuple(sorted({slot for entry in entries for slot in _times(entry)})))


def quiet_hours(value: Any) -> tuple[int, int]:
    ends = re.split(_DASH, _written(value))
    if len(ends) != 2:
        raise UsageError('is written as "22:00-07:00"')
    start, end = map(_minutes, ends)
    if start == end:
        raise UsageError("starts and ends at the same time")
    return start, end
