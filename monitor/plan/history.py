"""What is remembered of one source, and how a check adds to it."""

import math
import struct
from collections import Counter
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import astuple

from monitor.model import DAY, HOUR, MINUTE, Hints
from monitor.plan.profile import FLAT, PROFILE_BYTES, Tally, intensity, slot_intensities
from monitor.plan.week import SLOT, position, stretches

# Half-lives.
RATE_HALF_LIFE = 14.0 * DAY
HABIT_HALF_LIFE = 35.0 * DAY
SURPRISE_HALF_LIFE = 4.0 * HOUR

PRIOR_POSTINGS = 0.6  # with PRIOR_TIME, keeps a source that has shown nothing from a rate of zero
PRIOR_TIME = 0.25 * DAY
SURPRISE_TRUST = 15.0  # postings; fewer than this above or below the forecast are taken as mostly chance
STALE_COPY = 30 * MINUTE  # a date up to this long before the last check is a cache's doing; an older one is wrong
LONGEST_GAP = 3 * DAY  # past the due time; beyond a weekend's sleep the clock may have jumped, so no more is learned
PLACEABLE_GAP = DAY  # an undated posting in a longer gap says too little about its hour to be tallied
LARGEST_BATCH = 50  # undated postings tallied from one check, so that a re-listing does not become the habit
RECENT_DELAYS = 200  # postings that the achieved delay is averaged over
RECENT_LULLS = 50
LULL_FADE = 0.99  # at each check with news, so that one long outage is not the yardstick for ever

_VERSION = 2
_LAYOUT = struct.Struct(f"<Bdf?H13f{PROFILE_BYTES}s")


class Sighting(Struct, frozen=True):
    """One good check. On a source's first, `new` and `published` describe its baseline."""

    now: float
    host: str
    kind: str
    new: int  # for a page, 1 if it changed
    published: tuple[float, ...] = ()  # the dates known for the new postings, which may be wrong
    window: int = 0  # postings that the source shows; 0 where nothing can scroll off
    hints: Hints = Hints()


class SourceHistory(Struct):
    """Busy time is seconds weighted by the profile: a source's usual hours count for more than its nights."""

    checked: float
    wait: float = 0.0  # as planned at that check
    priced: bool = False  # the price set that wait, not a hint, an overflow or the user
    round: int = 0  # the number of the last census that the source answered
    declared: float = 0.0  # the rate that it gave then
    age: float = 0.0  # seconds that the tally covers
    profile_age: float = 0.0
    postings: float = 0.0  # faded, as is `watched`
    watched: float = 0.0  # busy time
    recent: float = 0.0  # postings in the last few hours
    forecast: float = 0.0  # and how many were expected
    delay: float = 0.0  # the mean time from publication to check
    delays: float = 0.0
    silence: float = 0.0  # busy time since the last news
    usual_lull: float = 0.0
    longest_lull: float = 0.0
    lulls: float = 0.0
    profile: bytes = FLAT

    @property
    def rate(self) -> float:
        """Postings a second over a whole week: a Gamma-Poisson estimate."""
        return (self.postings + PRIOR_POSTINGS) / (self.watched + PRIOR_TIME)

    @property
    def surge(self) -> float:
        """How much busier than usual the next hour or so should be, going by the last few."""
        return (self.recent + SURPRISE_TRUST) / (self.forecast + SURPRISE_TRUST)

    def busy_time(self, start: float, end: float) -> float:
        parts = stretches(position(start), position(end))
        return SLOT * sum([intensity(self.profile, hour) * slots for hour, slots in parts])


def decode(state: bytes) -> tuple[SourceHistory, Tally] | None:
    """A source's history, or None if it has none or has one in a layout that this release does not know."""
    if len(state) < _LAYOUT.size or state[0] != _VERSION:
        return None
    return SourceHistory(*_LAYOUT.unpack_from(state)[1:]), Tally(state[_LAYOUT.size :])


def encode(history: SourceHistory, tally: Tally) -> bytes:
    return _LAYOUT.pack(_VERSION, *astuple(history)) + tally.packed


def begin(seen: Sighting) -> tuple[SourceHistory, Tally]:
    """Start a history from the dates of the postings in the baseline."""
    history, tally = SourceHistory(seen.now), Tally(b"")
    dates = sorted(date for date in seen.published if 0 < date <= seen.now)
    if not dates or dates[0] == dates[-1]:  # some feeds stamp every entry with the time of the request
        return history, tally
    history.postings = sum(0.5 ** ((seen.now - date) / RATE_HALF_LIFE) for date in dates[1:])
    history.watched = _faded_time(seen.now - dates[0])
    for earlier, later in pairwise(dates[-RECENT_LULLS:]):
        if later - earlier > HOUR:
            _end_lull(history, later - earlier)
    if not _dates_only(dates):
        slots = Counter(int(position(date)) for date in dates)
        now, history.age = position(seen.now), seen.now - dates[0]
        tally.add((slot, _batch(n) * 0.5 ** ((now - slot) * SLOT / HABIT_HALF_LIFE)) for slot, n in slots.items())
    return history, tally


def learn(history: SourceHistory, tally: Tally, seen: Sighting) -> None:
    """Add a check after the first to the history."""
    elapsed = max(seen.now - history.checked, 0.0)  # the clock may have been set back
    gap = min(elapsed, history.wait + LONGEST_GAP)
    start = seen.now - gap
    new = seen.new * gap / elapsed if gap < elapsed else seen.new
    dates = [date for date in seen.published if start - STALE_COPY < date <= seen.now]
    busy = history.busy_time(start, seen.now)
    history.silence += busy if gap == elapsed else 0.0
    if 1 < seen.window <= len(dates) and start < min(dates) < max(dates):  # what came before has scrolled off
        busy = history.busy_time(min(dates), seen.now)

    keep = 0.5 ** (gap / SURPRISE_HALF_LIFE)
    midway = math.sqrt(keep)
    history.recent = history.recent * keep + new * midway
    history.forecast = history.forecast * keep + history.rate * busy * midway
    keep = 0.5 ** (gap / RATE_HALF_LIFE)
    history.postings = history.postings * keep + new
    history.watched = history.watched * keep + busy
    history.age += gap
    history.profile_age += gap
    history.checked = seen.now
    if new:
        _end_lull(history, history.silence)
        history.silence = 0.0
        undated = max(new - len(dates), 0)
        history.delays = min(history.delays, RECENT_DELAYS) + len(dates) + undated
        waited = sum([seen.now - date - history.delay for date in dates]) + undated * (gap / 2 - history.delay)
        history.delay += waited / history.delays
        _tally_postings(history, tally, dates, undated, start)


def _tally_postings(history: SourceHistory, tally: Tally, dates: list[float], undated: float, start: float) -> None:
    """Tally each posting at the time when it could first have been seen."""
    # Slots count as covered by the check nearest to their end, as checks are aimed there.
    end = max(round(position(history.checked)), int(position(start)) + 1)
    first = min(round(position(start)), end - 1)
    # A posting dated before the last check was not on show then. Learning its date would aim checks too early.
    slots = Counter([first if date < start else int(position(date)) for date in dates])
    postings = [(slot, _batch(count)) for slot, count in slots.items()]
    if undated and history.checked - start <= PLACEABLE_GAP:
        # Spreading it in full proportion to the profile would let a chance habit confirm itself.
        expected = [math.sqrt(value) for value in slot_intensities(history.profile, tally, first, end)]
        share = min(undated, LARGEST_BATCH) / sum(expected)
        postings += [(slot, value * share) for slot, value in enumerate(expected, first)]
    tally.add(postings)


def _batch(count: int) -> float:
    """The weight of postings that come together, which are weaker evidence of a habit than separate ones."""
    return math.sqrt(count)


def _faded_time(span: float) -> float:
    return (1 - math.pow(0.5, span / RATE_HALF_LIFE)) * RATE_HALF_LIFE / math.log(2)


def _dates_only(dates: list[float]) -> bool:
    """Whether the dates have no time of day. They are then one round time, or two with summer time."""
    times = {date % DAY for date in dates}
    return len(times) <= 2 and all(time % (15 * MINUTE) == 0 for time in times)


def _end_lull(history: SourceHistory, length: float) -> None:
    history.lulls = min(history.lulls + 1, RECENT_LULLS)
    history.usual_lull += (length - history.usual_lull) / history.lulls
    history.longest_lull = max(history.longest_lull * LULL_FADE, length)
