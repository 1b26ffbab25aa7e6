"""Periodic work that is not a check. Each task keeps its time in the store, so cron runs share it with the loop."""

from monitor.config import Config
from monitor.scheduler import applications
from monitor.scheduler.retention import prune
from monitor.store.database import Database

PRUNE_SECONDS = 0.5  # at a time, as the loop stores no check meanwhile
LAST_WAIT = 10.0  # for each task, at the end of a single pass; the next pass cannot start until this one ends


def housekeeping(db: Database, config: Config, now: float, *, last: bool = False) -> bool:
    """Do the tasks that are due, and say whether there may be something to send. `last` means the process then ends."""
    news = applications.remind(db, config, now)
    applications.follow_pages(db, config, now)
    if config.exports:
        from monitor.scheduler import exports

        news |= exports.collect(db, config, 0)
        exports.start_due(db, config, now)
        news |= exports.collect(db, config, LAST_WAIT if last else 0)
    prune(db, config, now, LAST_WAIT if last else PRUNE_SECONDS)
    return news
