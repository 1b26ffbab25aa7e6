"""A source's rate and busy hours, as they are shown to users."""

from msgspec import Struct

from monitor.model import DAY, WEEK
from monitor.plan.history import PRIOR_TIME, SourceHistory, decode
from monitor.plan.profile import intensity
from monitor.plan.week import HOURS_IN_WEEK

# A source is unusually quiet when its silence, in busy time, passes all three of these.
QUIET_FLOOR = 4 * DAY  # a long holiday weekend
QUIET_LONGEST = 3.0  # times its longest lull, for sources that publish in bursts
QUIET_USUAL = 12.0  # times its usual lull
ENOUGH_LULLS = 8  # with fewer, nothing is known to be usual


class Habits(Struct, frozen=True):
    per_week: float  # postings
    hours: tuple[float, ...]  # relative intensity by UTC hour of week, Monday 00:00 first; averages 1
    mean_delay: float | None  # over recent postings; half the gap between checks for an undated one
    unusually_quiet: bool


def explain(state: bytes, now: float) -> Habits:
    known = decode(state)
    history = known[0] if known else SourceHistory(now)
    # Silence counts only while we are looking: a source that is paused or failing is not known to be quiet.
    looked_until = min(max(now, history.checked), history.checked + history.wait)
    silence = history.silence + history.busy_time(history.checked, looked_until)
    limit = max(QUIET_FLOOR, QUIET_LONGEST * history.longest_lull, QUIET_USUAL * history.usual_lull)
    return Habits(
        per_week=WEEK * history.postings / max(history.watched, PRIOR_TIME),
        hours=tuple(intensity(history.profile, hour) for hour in range(HOURS_IN_WEEK)),
        mean_delay=history.delay if history.delays else None,
        unusually_quiet=history.lulls >= ENOUGH_LULLS and silence > limit,
    )
