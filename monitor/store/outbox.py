"""The outbox: one row for each alert and channel, and how each channel has fared."""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import asdict
from peewee import Database, chunked

from monitor.model import FAILING_AFTER, Event
from monitor.store import events, kv
from monitor.store.statements import CHUNK, among, insert, put, rows, run, slots, update
from monitor.store.tables import WAITING, ChannelRow, DeliveryRow, NoticeRow
from monitor.text import from_iso, iso

# A `copy` was not sent, because the channel had been told of the same posting in another source.
State = Literal["pending", "parked", "sent", "dropped", "copy"]

_PENDING = f"{WAITING} AND state = 'pending'"


_TITLED = """FROM delivery d LEFT JOIN event e ON e.id = d.event_id LEFT JOIN source s ON s.id = e.source_id
    LEFT JOIN notice n ON n.id = -d.event_id"""
VIEWS = {
    "deliveries": f"""SELECT d.id, d.event_id, d.type, s.name AS source, coalesce(e.title, n.title) AS title, e.url,
        d.label AS channel, d.state, d.queued, d.tries, d.time, d.error {_TITLED}"""
}


class Delivery(Struct, frozen=True, kw_only=True):
    id: int
    event_id: int
    channel: str  # its key; `label` is what users see
    label: str
    type: str
    reason: str = ""
    state: State
    queued: float
    tries: int = 0
    time: float  # of the last try, or else of queueing
    due: float = 0.0
    error: str | None = None  # for a copy, what it is a copy of
    reached: str = ""  # hashes of the recipients who have it, where others of its channel do not
    title: str = ""
    source: str | None = None


class OutboxSummary(Struct, frozen=True):
    """A channel's pending deliveries, at a glance."""

    oldest: float  # the first to be queued
    latest: float  # the last to be queued or tried
    due: float  # the first whose back-off ends
    has_reminder: bool  # of a deadline, which may not wait for the digest


class FailureCounts(Struct, frozen=True):
    """Numbers of sources, from which an outage shows."""

    checked: int = 0  # lately, or with a failure last
    slipping: int = 0  # their last check failed, but they are not called failing yet
    failing: int = 0


class ChannelStatus(Struct, frozen=True):
    """How a channel in the config has fared."""

    key: str
    label: str
    address: int = 0  # `Channel.recipient`
    failures: int = 0  # in a row
    failing_since: float | None = None
    error: str | None = None
    reported: bool = False  # the other channels have been told that it is failing
    tried: float = 0.0
    held_until: float = 0.0  # by its own Retry-After
    notices: int = 0  # health notices that it was sent in the latest spell of them
    notices_time: float = 0.0  # when the last one went


def _select(db: Database, condition: str, *params: Any) -> list[Delivery]:
    names = DeliveryRow._meta.sorted_field_names
    columns = ", ".join(f"d.{name}" for name in names)
    query = f"SELECT coalesce(e.title, n.title, ''), s.name, {columns} {_TITLED} WHERE {condition}"
    found = []
    for title, source, *values in rows(db, query, *params):
        row = dict(zip(names, values, strict=True))
        row |= {name: from_iso(row[name]) for name in ("queued", "time")}
        found.append(Delivery(title=title, source=source, **row))
    return sorted(found, key=lambda delivery: delivery.id)


def queue(
    db: Database, event: Event, channel: str, label: str, now: float, reason: str = "", copy_of: str | None = None
) -> None:
    """Queueing an event for a channel that has it already does nothing."""
    state = "copy" if copy_of else "pending"
    run(
        db,
        """INSERT INTO delivery
        (event_id, channel, label, type, reason, state, queued, time, error, tries, due, reached)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, '') ON CONFLICT DO NOTHING""",
        *(event.id, channel, label, event.type, reason, state, iso(now), iso(now), copy_of),
    )


def told(db: Database, event: Event, posting_ids: Collection[int], since: float) -> dict[str, str]:
    """The channels that were told the same about one of these postings, each with that posting's source."""
    found: dict[str, str] = {}
    for chunk in chunked(posting_ids, CHUNK):
        query = f"""SELECT d.channel, s.name FROM event e JOIN source s ON s.id = e.source_id
            JOIN delivery d ON d.event_id = e.id WHERE e.posting_id IN {slots(chunk)} AND e.type = ?
            AND coalesce(e.diff, '') = ? AND d.queued >= ?
            AND (d.state NOT IN ('copy', 'parked') OR d.reached <> '')"""
        found |= rows(db, query, *chunk, event.type, event.diff or "", iso(max(since, 0)))
    return found


def is_notice(alert_id: int) -> bool:
    """Whether an alert is about the monitor itself. Such a notice is no event, and its id is its row's, negated."""
    return alert_id < 0


def add_notice(db: Database, notice: Event) -> int:
    """Store a notice, and return its id as an alert."""
    return -insert(db, NoticeRow, {name: getattr(notice, name) for name in ("type", "time", "title", "reason")})


def alerts(db: Database, ids: Collection[int]) -> dict[int, Event]:
    found = [event for chunk in chunked(ids, CHUNK) for event in events.by_id(db, chunk)]
    if notices := [-number for number in ids if is_notice(number)]:
        for row in NoticeRow.select().where(NoticeRow.id.in_(notices)).dicts().execute(db):
            found.append(Event(**row | {"id": -row["id"], "source": "monitor"}))
    return {event.id: event for event in found}


def of_event(db: Database, event_id: int) -> list[Delivery]:
    return _select(db, "d.event_id = ?", event_id)


def waiting(db: Database) -> list[Delivery]:
    """Pending and parked deliveries, oldest first."""
    return _select(db, WAITING)


def summaries(db: Database) -> dict[str, OutboxSummary]:
    """A summary for each channel that has something pending."""
    query = f"""SELECT channel, min(queued), max(time), min(due), count(CASE WHEN type = 'deadline' THEN 1 END)
        FROM delivery WHERE {_PENDING} GROUP BY channel"""
    return {
        key: OutboxSummary(from_iso(first), from_iso(last), due, reminders > 0)
        for key, first, last, due, reminders in rows(db, query)
    }


def pending(db: Database, channel: str) -> list[Delivery]:
    return _select(db, f"{_PENDING} AND d.channel = ?", channel)


def still_pending(db: Database, channel: str, ids: Sequence[int]) -> list[Delivery]:
    """Those of these deliveries that are pending for the channel, in the order given."""
    found = {d.id: d for d in _select(db, f"{among('d.id', ids)} AND d.state = 'pending'") if d.channel == channel}
    return [found[number] for number in ids if number in found]


def store_id(db: Database) -> str:
    """A random name for this store, made when it is first needed."""
    if not (stored := kv.load(db, "store_id")):
        kv.save(db, {"store_id": (stored := os.urandom(8).hex().encode())})
    return stored.decode()


def due(db: Database, channel: str, by: float, limit: int) -> list[Delivery]:
    """A channel's pending deliveries whose back-off is over: the least tried, if there are more than `limit`."""
    mine = f"SELECT id FROM delivery WHERE {_PENDING} AND channel = ? AND due <= ? ORDER BY tries, id LIMIT ?"
    return _select(db, f"d.id IN ({mine})", channel, by, limit)


def record(db: Database, delivery: Delivery) -> None:
    """Keep what came of a try. A failure does not bring back what the user dropped meanwhile."""
    if delivery.state == "sent" or rows(db, f"SELECT 1 FROM delivery WHERE id = ? AND {WAITING}", delivery.id):
        values = {name: getattr(delivery, name) for name in ("state", "tries", "time", "due", "error", "reached")}
        update(db, DeliveryRow, delivery.id, values)


def _change_waiting(db: Database, changes: str, ids: Iterable[int] | None, *params: Any) -> int:
    statement = f"UPDATE delivery SET {changes} WHERE {WAITING}"
    if ids is None:
        return run(db, statement, *params)
    with db.atomic():
        return sum(run(db, f"{statement} AND id IN {slots(part)}", *params, *part) for part in chunked(ids, CHUNK))


def retry(db: Database, ids: Iterable[int] | None = None) -> int:
    """Make these waiting deliveries, or all, due at once, and count them. The next run sends them."""
    return _change_waiting(db, "state = 'pending', due = 0", ids)


def drop(db: Database, ids: Iterable[int] | None = None) -> int:
    """Give up on these waiting deliveries, or all, and count them."""
    return _change_waiting(db, "state = 'dropped'", ids)


def park(db: Database, ids: Iterable[int], error: str) -> int:
    return _change_waiting(db, "state = 'parked', error = ?", ids, error)


def move(db: Database, ids: Iterable[int], channel: str, label: str) -> None:
    """Make these waiting deliveries due at another channel. One whose alert that channel already has is dropped."""
    with db.atomic():
        for number in ids:
            query = """SELECT 1 FROM delivery d JOIN delivery o ON o.event_id = d.event_id AND o.id <> d.id
                WHERE d.id = ? AND o.channel = ?"""
            if rows(db, query, number, channel):
                drop(db, [number])
            else:
                _change_waiting(db, "state = 'pending', due = 0, channel = ?, label = ?", [number], channel, label)


def rewind(db: Database, now: float) -> None:
    """Re-date the deliveries that were stamped while the clock was ahead, so that none waits for that time."""
    run(db, f"UPDATE delivery SET queued = ? WHERE {WAITING} AND queued > ?", iso(now), iso(now))
    run(db, f"UPDATE delivery SET time = ?, due = 0 WHERE {WAITING} AND time > ?", iso(now), iso(now))


def hasten(db: Database, channel: str) -> None:
    run(db, f"UPDATE delivery SET due = 0 WHERE {_PENDING} AND channel = ?", channel)


def forget(db: Database, event_ids: Iterable[int]) -> None:
    """For retention: delete the deliveries of events that are being deleted."""
    for chunk in chunked(event_ids, CHUNK):
        run(db, f"DELETE FROM delivery WHERE event_id IN {slots(chunk)}", *chunk)


def troubles(db: Database, since: float) -> FailureCounts:
    query = f"""SELECT count(*), count(CASE WHEN failures > 0 AND failures < {FAILING_AFTER} THEN 1 END),
        count(CASE WHEN failures >= {FAILING_AFTER} THEN 1 END)
        FROM source WHERE NOT paused AND NOT removed AND (failures > 0 OR last_checked >= ?)"""
    return FailureCounts(*rows(db, query, since)[0])


def statuses(db: Database) -> dict[str, ChannelStatus]:
    return {row["key"]: ChannelStatus(**row) for row in ChannelRow.select().dicts().execute(db)}


def save_status(db: Database, status: ChannelStatus) -> None:
    put(db, ChannelRow, asdict(status))


def remove_status(db: Database, key: str) -> None:
    run(db, 'DELETE FROM channel WHERE "key" = ?', key)
