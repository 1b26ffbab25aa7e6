"""Postings whose own pages are waiting to be read."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict
from peewee import Database

from monitor.store.statements import put, rows, run
from monitor.store.tables import DetailTaskRow


class DetailTask(Struct, frozen=True):
    id: int  # the posting's
    source_id: int
    url: str
    purpose: Literal["new", "changed", "revisit"]
    since: float
    due: float
    diff: str | None = None


def get(db: Database, posting_id: int) -> DetailTask | None:
    found = rows(db, f"SELECT {', '.join(DetailTask.__struct_fields__)} FROM errand WHERE id = ?", posting_id)
    return DetailTask(*found[0]) if found else None


def save(db: Database, detail_task: DetailTask) -> None:
    put(db, DetailTaskRow, asdict(detail_task))


def take(db: Database, detail_task: DetailTask) -> bool:
    """Remove a task, unless it has been done or replaced meanwhile."""
    return run(db, "DELETE FROM errand WHERE id = ? AND due = ?", detail_task.id, detail_task.due) == 1


def due(db: Database, now: float, retries_too: bool = False) -> list[tuple[int, int, str]]:
    """The posting's id, the source's id and the URL of each task, new postings first."""
    early = " OR e.purpose != 'revisit'" if retries_too else ""
    sql = f"""SELECT e.id, s.id, e.url FROM errand e CROSS JOIN source s
        WHERE s.id = e.source_id AND (e.due <= ?{early}) AND s.due IS NOT NULL ORDER BY e.purpose != 'new', e.due"""
    return rows(db, sql, now)
