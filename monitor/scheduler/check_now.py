"""Bringing sources' next checks forward, for a person who has just mended something."""

import re
from collections.abc import Iterable

from monitor.fetch import host_of, robots
from monitor.store import kv, sources
from monitor.store.database import Database
from monitor.store.tables import SourceRow

_FORBIDDING_HOST = re.compile(r"robots\.txt of (\S+)")  # it may be a board's, or where a redirect led


def check_now(db: Database, rows: Iterable[SourceRow], now: float) -> None:
    """Make these sources due, and have their sites asked for robots.txt again."""
    hosts = set()
    with db.atomic():
        for row in rows:
            sources.make_due(db, row.id, now)
            hosts |= {row.host, host_of(row.found_at or ""), *_FORBIDDING_HOST.findall(f"{row.last_error} {row.note}")}
        stored = kv.keys(db, robots.STORE_PREFIX)
        kv.save(db, {key: b"" for key in stored if host_of(key.removeprefix(robots.STORE_PREFIX)) in hosts})
