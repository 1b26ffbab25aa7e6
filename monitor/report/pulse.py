"""Whether the monitor as a whole is keeping up."""

from msgspec import Struct

from monitor.model import MINUTE
from monitor.report.health import span
from monitor.store import overview
from monitor.store.database import Database

LATE = 15 * MINUTE  # three turns of cron, or a long queue at one host, are not yet a fault


class Pulse(Struct, frozen=True):
    silence: float | None  # seconds since a run last made progress; None if there has never been one
    overdue: int  # sources

    @property
    def problems(self) -> list[str]:
        found = []
        if self.silence is None:
            found.append("The loop has never run.")
        elif self.silence > LATE:
            found.append(f"The loop has made no progress for {span(self.silence)}.")
        if self.overdue:
            checks = "1 check is" if self.overdue == 1 else f"{self.overdue:,} checks are"
            found.append(f"{checks} more than {span(LATE)} overdue.")
        return found


def pulse(db: Database, silence: float | None, now: float) -> Pulse:
    return Pulse(silence, overview.overdue(db, now - LATE))
