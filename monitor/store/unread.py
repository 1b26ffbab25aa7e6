"""Marking many postings read, undoing that, and knowing where the unread ones end.

All news up to the floor is read or hidden. Without it, a reader who has caught up would search the whole history.
"""

import secrets
from collections.abc import Iterable

from msgspec import msgpack
from peewee import Database

from monitor.model import UsageError
from monitor.store import kv
from monitor.store.statements import among, chunked, rows, run

AT_ONCE = 5000  # postings in one transaction, so that the loop's commits are not held up
_FLOOR, _UNDO = "read_floor", "read_undo"
_BLANK = "NOT read AND NOT starred AND status IS NULL AND note IS NULL AND reminded IS NULL"


def floor(db: Database) -> int:
    return int(kv.load(db, _FLOOR) or 0)


def lower_floor(db: Database, ids: Iterable[int]) -> None:
    """For postings that may have become unread."""
    (lowest,) = rows(db, f"SELECT min(id) FROM posting WHERE {among('id', ids)} AND NOT baseline")[0]
    if lowest and lowest <= floor(db):
        kv.save(db, {_FLOOR: b"%d" % (lowest - 1)})


def _raise_floor(db: Database) -> None:
    done = "SELECT 1 FROM mark m WHERE m.id = p.id AND (m.read OR m.status = 'hidden')"
    first = f"SELECT id FROM posting p WHERE id > ? AND NOT (baseline OR pruned OR EXISTS ({done})) ORDER BY id LIMIT 1"
    ((reached,),) = rows(db, f"SELECT coalesce(({first}) - 1, (SELECT max(id) FROM posting), 0)", floor(db))
    kv.save(db, {_FLOOR: b"%d" % reached})


def set_read(db: Database, ids: Iterable[int], read: bool) -> None:
    """Mark these postings and their copies."""
    for chunk in chunked(ids, AT_ONCE):
        with db.atomic():
            roots = [
                n for (n,) in rows(db, f"SELECT coalesce(duplicate_of, id) FROM posting WHERE {among('id', chunk)}")
            ]
            family = roots + [n for (n,) in rows(db, f"SELECT id FROM posting WHERE {among('duplicate_of', roots)}")]
            if read:
                marks = f"SELECT id, TRUE, FALSE FROM posting WHERE {among('id', family)}"
                run(db, f"INSERT INTO mark (id, read, starred) {marks} ON CONFLICT (id) DO UPDATE SET read = TRUE")
            else:
                run(db, f"UPDATE mark SET read = FALSE WHERE {among('id', family)}")
                run(db, f"DELETE FROM mark WHERE {among('id', family)} AND {_BLANK}")
                lower_floor(db, family)
    if read:
        with db.atomic():
            _raise_floor(db)


def read_all(db: Database, unread: list[int]) -> str:
    """Mark these read, and give a token for `undo`."""
    token = secrets.token_hex(8)
    kv.save(db, {_UNDO: msgpack.encode((token, unread))})
    set_read(db, unread, True)
    return token


def undo(db: Database, token: str) -> int:
    """Take back the latest `read_all`, and count its postings."""
    stored = kv.load(db, _UNDO)
    latest, ids = msgpack.decode(stored, type=tuple[str, list[int]]) if stored else (None, [])
    if token != latest:
        raise UsageError("only the latest marking can be undone, and only once")
    set_read(db, ids, False)
    kv.save(db, {_UNDO: b""})
    return len(ids)
