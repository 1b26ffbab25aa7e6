"""Where each source stands: what is due, and what its last check left."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct
from peewee import Database

from monitor.model import MINUTE
from monitor.store import kv
from monitor.store.statements import put, rows, run
from monitor.store.tables import StateRow


class SourceStatus(Struct, frozen=True):
    """What a check starts from."""

    id: int = 0
    revision: int = 0
    host: str = ""
    kind: str = "auto"
    good_checks: int = 0
    last_good: float | None = None
    failures: int = 0
    quiet: int = False
    plan: bytes = b""
    memory: bytes | None = None


class Due(Struct, frozen=True):
    id: int
    name: str
    host: str
    rate: float
    weight: float
    last_checked: float | None
    due: float


_STANDING = """SELECT s.id, revision, host, kind, good_checks, last_good, failures, quiet, plan, m.data
    FROM source s LEFT JOIN memory m ON m.id = s.id WHERE s.id = ?"""
_DUE = f"SELECT {', '.join(Due.__struct_fields__)} FROM source WHERE due <= ?"


def standing(db: Database, source_id: int) -> SourceStatus:
    return SourceStatus(*rows(db, _STANDING, source_id)[0])


def due(db: Database, by: float) -> list[Due]:
    return [Due(*row) for row in rows(db, _DUE, by)]


def advance(db: Database, was: SourceStatus, changes: Mapping[str, Any]) -> bool:
    """Record a check, unless another was stored or the source was edited since it began."""
    columns = "".join([f", {name} = ?" for name in changes])
    sql = f"UPDATE source SET revision = revision + 1{columns} WHERE id = ? AND revision = ?"
    return run(db, sql, *changes.values(), was.id, was.revision) == 1


def remember(db: Database, source_id: int, memory: bytes) -> None:
    put(db, StateRow, {"id": source_id, "data": memory})


def log_check(
    db: Database, source_id: int, time: float, outcome: str, status: int | None, size: int, seconds: float
) -> None:
    sql = "INSERT INTO check_log (source_id, time, outcome, status, bytes, seconds) VALUES (?, ?, ?, ?, ?, ?)"
    run(db, sql, source_id, time, outcome, status, size, round(seconds, 3))


def make_due(db: Database, source_id: int, now: float) -> None:
    run(db, "UPDATE source SET due = ? WHERE id = ? AND due IS NOT NULL", now, source_id)


def follow_pace(db: Database, pace: float) -> None:
    """After `pace` is shortened, nothing waits out an interval planned under the old one."""
    if kv.load(db, "pace") != b"%f" % pace:
        with db.atomic():
            planned = "every IS NULL AND failures = 0 AND due > last_checked + ?"
            run(db, f"UPDATE source SET due = last_checked + ? WHERE {planned}", pace, 2 * pace)
            kv.save(db, {"pace": b"%f" % pace})


def rewind(db: Database, now: float) -> None:
    """After the clock is set back, what was planned from the old time would wait for it to come round again."""
    run(db, "UPDATE source SET due = ? WHERE last_checked > ? AND due > ?", now, now + MINUTE, now)
    run(db, "UPDATE errand SET due = ?, since = ? WHERE since > ?", now, now, now + MINUTE)
