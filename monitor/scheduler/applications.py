"""Looking after marked postings: a reminder before a deadline, and a daily look at the page of each application."""

import json
from datetime import date, datetime, timedelta

from monitor.check import details
from monitor.commit.alerts import Recorder
from monitor.config import Config
from monitor.kinds import kind_named
from monitor.model import DAY, Posting, Source
from monitor.store import detail_tasks, marks, overview, postings
from monitor.store.database import Database
from monitor.store.detail_tasks import DetailTask

REMIND_BEFORE = 3  # days; long enough to write an application


def remind(db: Database, config: Config, now: float) -> bool:
    """Queue the reminders that are due, and say whether there were any."""
    today, reminded = date.fromtimestamp(now), False
    for posting_id in marks.with_deadline(db, str(today), str(today + timedelta(REMIND_BEFORE))):
        known, last = postings.by_id(db, [posting_id])[posting_id], marks.get(db, posting_id).reminded
        closes = _closing_time(known.row.deadline or "")
        # A deadline that has been put off well past the last reminder earns another.
        if now >= closes or (last and closes - last <= (REMIND_BEFORE + 2) * DAY):
            continue
        if row := overview.source(db, known.source_id):  # the source may have left the config
            source = Source(url=row.url, shown_url=row.url, name=row.name, tags=tuple(json.loads(row.tags)))
            with db.atomic():
                Recorder(db, config.channels, source, row.id, now).deadline(known)
                marks.set_reminded(db, posting_id, now)
            reminded = True
    return reminded


def _closing_time(deadline: str) -> float:
    """A deadline with no time of day lasts until that day ends."""
    return datetime.fromisoformat(deadline).timestamp() + (0 if "T" in deadline else DAY)


def follow_pages(db: Database, config: Config, now: float) -> None:
    """Queue the page of each new application. `commit.details` then queues it again daily, while it stays open."""
    waiting = marks.followed_without_task(db)
    watched = {source.name: source for source in config.sources} if waiting else {}
    for posting_id, source_id, link in waiting:
        row = overview.source(db, source_id)
        # A job board's listing shows edits and closings by itself.
        if not row or row.name not in watched or kind_named(row.kind).complete:
            continue
        if url := details.wanted(watched[row.name], Posting(title="", url=link)):
            detail_tasks.save(db, DetailTask(posting_id, source_id, url, "revisit", now, now))
