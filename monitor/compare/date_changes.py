"""Lines that differ only in a date or a time: the same one written another way, or a clock that has moved on."""

import re
from datetime import UTC, date, datetime
from typing import NamedTuple

from monitor.model import DAY, MINUTE
from monitor.noise.days import WrittenDay, find_days

LONGEST = 2000  # characters; a longer line is not searched for dates
CLOCK_ERROR = 3 * MINUTE  # how far a page's clock may be from ours, with caches on the way
ROUND = 5  # people set times to a multiple of this many minutes

_TIME = re.compile(r"(?<![\d:.,])([0-2]?\d)(?:[:h]([0-5]\d)(?::[0-5]\d)?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?)?", re.I)
_WEEKDAY = re.compile(
    r"\b(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)\b|(?:星期|周)[一二三四五六日天]",
    re.I,
)


class Moments(NamedTuple):
    """A line taken apart."""

    rest: str  # its words and figures, without dates, times and weekdays
    days: list[WrittenDay]
    minutes: list[int]  # after midnight
    weekdays: list[str]
    style: str  # how its dates are written, whichever they are


def moments_in(text: str) -> Moments | None:
    if len(text) > LONGEST or not any(map(str.isdigit, text)):
        return None
    days: list[WrittenDay] = []
    for day in find_days(text):
        if all(day.end <= other.start or other.end <= day.start for other in days):
            days.append(day)
    days.sort()
    rest = text
    for day in reversed(days):
        rest = f"{rest[: day.start]} {rest[day.end :]}"
    minutes = [
        (int(hour) % 12 + 12 * (half in "pP") if half else int(hour)) * 60 + int(minute or 0)
        for hour, minute, half in _TIME.findall(rest)
    ]
    style = "".join(re.sub(r"\d+", "9", text[day.start : day.end]) for day in days)
    bare = re.sub(r"[\s,.()|]|\b(?:at|on|um|uhr|à)\b", "", _WEEKDAY.sub("", _TIME.sub("", rest)).lower())
    weekdays = [name.lower()[:3] for name in _WEEKDAY.findall(rest)]
    return Moments(bare, days, minutes, weekdays, style) if days or minutes else None


def are_the_same(old: Moments, new: Moments) -> bool:
    """Whether two lines with the same `rest` name the same moments: "3 March 2027, 5 pm" and "2027-03-03 17:00"."""
    if old.minutes != new.minutes or len(old.days) != len(new.days):
        return False
    if old.weekdays != new.weekdays and (not old.days or (old.weekdays and new.weekdays)):
        return False
    rewritten = old.style != new.style  # if it is not, 03/04 that has become 04/03 is another day
    return all(_readings(a, rewritten) & _readings(b, rewritten) for a, b in zip(old.days, new.days, strict=True))


def _readings(day: WrittenDay, either_way: bool) -> set[tuple[int | None, int, int]]:
    swapped = {(day.year, day.day, day.month)} if day.ambiguous and either_way else set()
    return {(day.year, day.month, day.day), *swapped}


def is_clock(old: Moments, new: Moments, then: float, now: float) -> bool:
    """Whether two lines with the same `rest` each showed the time at which it was fetched, in whatever zone."""
    if (len(old.days), len(old.minutes)) != (len(new.days), len(new.minutes)):
        return False
    if not all(_is_today(day, at) for shown, at in ((old, then), (new, now)) for day in shown.days):
        return False
    if not new.minutes:
        return not new.rest  # "Closed on 4 January" may be true on the day
    pairs = list(zip(old.minutes, new.minutes, strict=True))
    errors = [((after - before) * MINUTE - (now - then) + CLOCK_ERROR) % DAY for before, after in pairs]
    return max(errors) <= 2 * CLOCK_ERROR and any(minute % ROUND for pair in pairs for minute in pair)


def _is_today(day: WrittenDay, at: float) -> bool:
    """Whether, at that moment, it is this day somewhere on Earth."""
    todays: list[date] = [datetime.fromtimestamp(at + offset, UTC).date() for offset in (-DAY / 2, 0, DAY * 0.6)]
    return any(_readings(day, True) & {(year, t.month, t.day) for year in (t.year, None)} for t in todays)
