"""The figures behind a source's two charts, which its template draws as SVG."""

import calendar
import math
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import NamedTuple

from monitor.kinds import kind_named
from monitor.store import overview
from monitor.store.database import Database
from monitor.store.tables import SourceRow
from monitor.web.language import _
from monitor.web.wording import local

DAYS = 30
SHADES = 5


class Day(NamedTuple):
    start: float
    total: int

    @property
    def label(self) -> str:
        """Its date, without the year that would crowd the axis."""
        then = local(self.start)
        return _("%(day)s %(month)s", day=then.day, month=_.pgettext("month", calendar.month_name[then.month])[:3])


def daily(db: Database, source: SourceRow, now: datetime) -> list[Day]:
    """New postings, or a page's edits, on each of the user's days up to today."""
    days = (now.date() - timedelta(days=back) for back in range(DAYS - 1, -2, -1))
    edges = [datetime.combine(day, time(), now.tzinfo).timestamp() for day in days]
    counts = overview.counts_between(db, source.id, kind_named(source.kind).usual_change, edges)
    return list(map(Day, edges, counts))


def shades(week: Sequence[Sequence[float]]) -> list[list[int]]:
    """Each hour from 0 to SHADES. An average hour is 1, and a week with no habits stays pale."""
    top = max(2.0, *map(max, week))
    return [[min(math.floor(hour / top * (SHADES + 1)), SHADES) for hour in day] for day in week]
