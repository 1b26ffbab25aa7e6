"""Learn from a check and set the next, using what sources share: the price and the pooled profiles."""

import math
import zlib
from collections.abc import Callable

from msgspec import DecodeError, Struct, msgpack
from xxhash import xxh3_64_intdigest

from monitor.model import DAY, HOUR, Hints, Source
from monitor.plan import pools
from monitor.plan.budget import Budget
from monitor.plan.history import HABIT_MEMORY, History, Sighting, begin, decode, encode, learn
from monitor.plan.profile import Shape, Tally, intensity, levels, pack, refine
from monitor.plan.timing import Demand, aimed_wait, scattered_wait, wait_for
from monitor.plan.week import HOURS_IN_WEEK, SLOT, SLOTS_IN_HOUR, position

# Checks go as this power of the rate. 1/2 gives the least delay per posting, but leaves a quiet careers page
# waiting far longer than a fixed interval would.
RATE_POWER = 0.25
LONGEST = 2  # paces, where the source names no `max_interval`
SAFE_FILL = 0.5  # of a source's window: come back before more than this is expected to be new
PROFILE_LIFE = DAY  # estimating a profile costs several checks' worth of planning, and it moves slowly
CROWD = 1000  # sources, from which checks are spread over the whole slot and not just after its mark
WOBBLE = 0.08  # in the frequency of checks, so that sources with one profile do not fall into step
LEAST_WEIGHT = 1e-6
SOONEST = 0.1  # seconds, where `min_interval` is zero
_BUDGET = "budget"


class Plan(Struct, frozen=True):
    state: bytes  # to hand back with the next sighting
    due: float
    rate: float  # new postings expected a second around `due`, for `urgency`


class Planner:
    """Holds nothing that `drain` does not hand over, so a fresh one carries on exactly. For one thread."""

    def __init__(self, pace: float, load: Callable[[str], bytes | None]) -> None:
        self._pace, self._load = pace, load
        self._budget: Budget | None = None
        self._planned = False
        self._changed: dict[str, bytes] = {}

    def plan(self, state: bytes, seen: Sighting, source: Source) -> Plan:
        """Take in a good check. `state` is from the source's last plan, or empty."""
        now, budget = seen.now, self._open_budget(seen.now)
        name = f"{source.name} {source.url}".encode(errors="replace")
        known = decode(state)
        history, tally = known or begin(seen)
        gap, planned = now - history.checked, history.wait
        if known:
            learn(history, tally, seen)
        if not known or history.profile_age >= PROFILE_LIFE:
            self._estimate_profile(history, tally, seen, name, first=not known)

        if source.every is not None:
            history.wait, history.priced = source.every, False
            return _finish(history, tally)

        shortest, longest = _bounds(source, self._pace)
        need = math.sqrt(max(source.weight, LEAST_WEIGHT)) * (history.rate * DAY) ** RATE_POWER
        # A source whose bounds rule out the pace is left out, or the others would be made to make up for it.
        shares_pace = shortest <= self._pace <= longest
        if shares_pace and (gap <= 0 or now - gap < budget.opened):
            if not known or gap:
                budget.answer([need * level for level in levels(history.profile)], shortest, longest, planned)
        here, checks = position(now), need * budget.supply * SLOT / self._pace
        # Cron's rounding is made up for. A forced check or a sleep is not: neither says that the price is wrong.
        if history.priced and planned / 2 <= gap <= planned + self._pace:
            expected = Demand(history.profile, checks, shortest / SLOT, longest / SLOT)
            budget.overspent += 1 - expected.between(here - gap / SLOT, here)

        chance, surge = _chance(name, now), history.surge
        checks *= budget.correction * math.sqrt(surge) * (1 + WOBBLE * (chance - 0.5))
        demand = Demand(history.profile, checks, shortest / SLOT, longest / SLOT)
        if known and abs(gap - planned) <= max(planned / 4, SLOT):
            offset = _chance(name, 0) * min(budget.population / CROWD, 1)
            priced = SLOT * aimed_wait(demand, tally, here, offset)
        else:  # an import, a forced pass or a sleep has brought many sources here at once
            priced = SLOT * scattered_wait(demand, here, chance)
        priced = min(max(priced, shortest), longest)

        wait = _heed(seen.hints, now, priced, longest, chance)
        if seen.window:
            wait = max(_before_overflow(history, seen, gap if known else math.inf, wait), shortest)
        history.wait, history.priced = wait, shares_pace and wait == priced
        return _finish(history, tally)

    def drain(self) -> dict[str, bytes]:
        """The shared pieces changed since the last call. `load` must return them from here on."""
        changed, self._changed = self._changed, {}
        if self._planned:
            changed[_BUDGET], self._planned = msgpack.encode(self._budget), False
        return changed

    def _open_budget(self, now: float) -> Budget:
        if self._budget is None:
            try:
                self._budget = msgpack.decode(self._load(_BUDGET) or b"", type=Budget)
            except DecodeError:  # none yet, or another release's
                self._budget = Budget(self._pace, now)
        self._budget.advance(now, self._pace)
        self._planned = True
        return self._budget

    def _estimate_profile(self, history: History, tally: Tally, seen: Sighting, name: bytes, *, first: bool) -> None:
        """Refine a flat profile by the source's kind, then its host, then its own postings."""
        if not first:
            tally.fade(0.5 ** (history.profile_age / HABIT_MEMORY))
        counts, shape = tally.counts(), Shape()
        founder = zlib.crc32(name).to_bytes(4)
        for key in (f"kind:{seen.kind}", f"host:{seen.host}"):
            piece = self._changed.get(key) or self._load(key)
            if not piece:  # most hosts have one source, so note whose it is and pool nothing until a second comes
                self._changed[key] = founder
            elif piece != founder:
                since = None if first else history.profile_age
                self._changed[key], pooled = pools.contribute(piece, counts, seen.now, since)
                shape = refine(shape, pooled)
        if self._budget and self._budget.population > CROWD:  # or all would be drawn to the top of the hour
            shape = shape._replace(minutes=Shape().minutes)
        history.profile = pack(refine(shape, counts))
        history.profile_age = PROFILE_LIFE * _chance(name, 1) if first else 0.0


def _finish(history: History, tally: Tally) -> Plan:
    due = history.checked + history.wait
    hour = int(position(due) // SLOTS_IN_HOUR) % HOURS_IN_WEEK
    return Plan(encode(history, tally), due, history.rate * history.surge * intensity(history.profile, hour))


def _chance(name: bytes, salt: float) -> float:
    """A number from 0 to 1 that looks random, and is the same in every process."""
    return xxh3_64_intdigest(name, int(salt)) / 2**64


def _bounds(source: Source, pace: float) -> tuple[float, float]:
    shortest = max(source.min_interval, SOONEST)
    if source.max_interval is None:
        return shortest, max(LONGEST * pace, shortest)
    longest = max(source.max_interval, SOONEST)
    return min(shortest, longest), longest


def _heed(hints: Hints, now: float, wait: float, longest: float, chance: float) -> float:
    """Lengthen a wait as the source asks, up to `longest`."""
    wait = max(wait, hints.ttl)
    if len(set(hints.skip_hours)) < 24:
        while wait < longest and (now + wait) // HOUR % 24 in hints.skip_hours:
            wait = ((now + wait) // HOUR + 1) * HOUR + 1 + chance * SLOT - now
    return min(wait, longest)


def _before_overflow(history: History, seen: Sighting, gap: float, wait: float) -> float:
    """Shorten a wait so that postings do not scroll off unseen."""
    room = SAFE_FILL * seen.window
    if seen.new > max(room, 1):  # filling fast: go by this check, since the long-run rate is slow to follow
        dates = [date for date in seen.published if date <= seen.now]
        span = seen.now - min(dates) if len(dates) >= seen.window and min(dates) < max(dates) else math.inf
        if gap > 0:
            wait = min(wait, min(span, gap) * room / seen.new)
    busy = room / (history.rate * history.surge * SLOT)
    limit = wait / SLOT
    safe = wait_for(history.profile, position(seen.now), busy, limit)
    return SLOT * safe if safe < limit else wait
