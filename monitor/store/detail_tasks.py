"""Postings whose own pages are waiting to be read."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict
from peewee import Database

from monitor.store.statements import put, rows, run
from monitor.store.tables import DetailTaskRow

# unread: a new posting whose page failed, and which waits to see whether the pages that came with it fail too.
# gone: the page of a job that the user applied to was missing, and is owed a second look.
Purpose = Literal["new", "unread", "changed", "revisit", "gone"]


class DetailTask(Struct, frozen=True):
    id: int  # the posting's
    source_id: int
    url: str
    purpose: Purpose
    since: float
    due: float
    diff: str | None = None

    @property
    def is_arrival(self) -> bool:
        return self.purpose in ("new", "unread")

    @property
    def delays_alert(self) -> bool:
        return self.is_arrival or self.purpose == "changed"


_SELECT = f"SELECT {', '.join(DetailTask.__struct_fields__)} FROM errand WHERE "


def get(db: Database, posting_id: int) -> DetailTask | None:
    found = rows(db, _SELECT + "id = ?", posting_id)
    return DetailTask(*found[0]) if found else None


def save(db: Database, detail_task: DetailTask) -> None:
    put(db, DetailTaskRow, asdict(detail_task))


def take(db: Database, detail_task: DetailTask) -> bool:
    """Remove a task, unless it has been done or replaced meanwhile."""
    return run(db, "DELETE FROM errand WHERE id = ? AND due = ?", detail_task.id, detail_task.due) == 1


def any_untried(db: Database, source_id: int, now: float) -> bool:
    """Whether the page of any of a source's new postings is about to be tried."""
    return bool(rows(db, _SELECT + "source_id = ? AND purpose = 'new' AND due <= ? LIMIT 1", source_id, now))


def unread_due(db: Database, source_id: int) -> float | None:
    """When the first of a source's unread postings must be ruled on, if any is waiting."""
    sql = "SELECT min(due) FROM errand WHERE source_id = ? AND purpose = 'unread'"
    due: float | None = rows(db, sql, source_id)[0][0]
    return due


def take_unread(db: Database, source_id: int) -> list[DetailTask]:
    found = rows(db, _SELECT + "source_id = ? AND purpose = 'unread' ORDER BY id", source_id)
    run(db, "DELETE FROM errand WHERE source_id = ? AND purpose = 'unread'", source_id)
    return [DetailTask(*row) for row in found]


def due(db: Database, now: float, retries_too: bool = False) -> list[tuple[int, int, str]]:
    """The posting's id, the source's id and the URL of each task, new postings first."""
    early = " OR e.purpose != 'revisit'" if retries_too else ""
    sql = f"""SELECT e.id, s.id, e.url FROM errand e CROSS JOIN source s
        WHERE s.id = e.source_id AND (e.due <= ?{early}) AND s.due IS NOT NULL ORDER BY e.purpose != 'new', e.due"""
    return rows(db, sql, now)
