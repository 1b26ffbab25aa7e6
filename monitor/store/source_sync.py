"""Keeping the store's sources in step with the config, so that each keeps its id and its history."""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

import msgspec
from peewee import Database

from monitor import urls
from monitor.model import Source, UsageError
from monitor.store import kv
from monitor.store.sources import note_time
from monitor.store.statements import insert, rows, run, update
from monitor.store.tables import SourceRow
from monitor.text import digest

CORRECTED_URL = 0.8  # the likeness of a URL to itself with a typo, its scheme or its domain put right
# In order of certainty: whether the names must agree, whether the URLs must, and whether the row is a removed one.
_PAIRINGS = ((True, True, False), (True, True, True), (False, True, False), (True, False, False), (False, True, True))


class _Stored(NamedTuple):
    id: int
    name: str
    url: str
    removed: bool
    settings: int


def is_synced(db: Database, config_digest: int) -> bool:
    return kv.load(db, "config") == b"%d" % config_digest


def sync(
    db: Database, sources: Sequence[Source], config_digest: int, host_of: Callable[[str], str], now: float
) -> None:
    """Copy the config's sources into the store. A new or edited one falls due, and a removed one keeps its history.

    Only a run, or a command that has edited the config, may call this.
    """
    if is_synced(db, config_digest):
        return
    with db.atomic():
        stored = _stored(db)
        pairs = _pair(sources, stored)
        for source in sources:
            row, settings = pairs.get(source.name), _settings(source)
            if row and row.settings == settings and not row.removed:
                continue
            values = _columns(source) | {"host": host_of(source.url), "settings": settings}
            values["due"] = None if source.paused else now
            if row is None:
                insert(db, SourceRow, values | {"kind": source.kind})
            else:
                _edit(db, row.id, values)
        names, kept = {source.name for source in sources}, set(pairs.values())
        for row in stored:
            if row not in kept and (not row.removed or row.name in names):
                # A new source may take a removed one's name, and the views tell sources apart by their names.
                name = f"{row.name} (removed, {row.id})" if row.name in names else row.name
                _edit(db, row.id, {"name": name, "removed": True, "due": None})
        kv.save(db, {"config": b"%d" % config_digest})
        note_time(db, now)


def as_if_synced(db: Database, sources: Sequence[Source], host_of: Callable[[str], str]) -> list[SourceRow]:
    """The rows that `sync` would leave for these sources, by name. Nothing is written."""
    pairs, found = _pair(sources, _stored(db)), []
    stored = {row.id: row for row in SourceRow.select().execute(db)}
    for source in sorted(sources, key=lambda source: source.name):
        pair = pairs.get(source.name)
        row = stored[pair.id] if pair else SourceRow(id=0, kind=source.kind)
        if not pair or pair.removed or pair.settings != _settings(source):
            for name, value in _columns(source).items():
                setattr(row, name, value)
            row.host, row.due = host_of(source.url), None if source.paused else time.time()
        found.append(row)
    return found


def returning_id(db: Database, sources: Sequence[Source], added: Source) -> int:
    """The id of the former source whose history this one would take up if added to these, or 0."""
    stored = _stored(db)
    kept = set(_pair(sources, stored).values())
    former = _pair([added], [row._replace(removed=True) for row in stored if row not in kept])
    return former[added.name].id if former else 0


def ids_by_name(db: Database) -> dict[str, int]:
    return dict(rows(db, "SELECT name, id FROM source WHERE NOT removed"))


def _stored(db: Database) -> list[_Stored]:
    return [_Stored(*row) for row in rows(db, f"SELECT {', '.join(_Stored._fields)} FROM source ORDER BY id")]


def _settings(source: Source) -> int:
    return digest(msgspec.msgpack.encode(source))


def _columns(source: Source) -> dict[str, object]:
    copied = {name: getattr(source, name) for name in ("name", "weight", "every", "host_delay", "paused")}
    return copied | {"url": source.shown_url, "tags": json.dumps(source.tags, ensure_ascii=False), "removed": False}


def _edit(db: Database, source_id: int, values: dict[str, object]) -> None:
    update(db, SourceRow, source_id, values)
    run(db, "UPDATE source SET revision = revision + 1 WHERE id = ?", source_id)


def _pair(sources: Sequence[Source], stored: list[_Stored]) -> dict[str, _Stored]:
    """The stored row of each source, by name. A removed source is known again by its URL, never by its name alone."""
    pairs: dict[str, _Stored] = {}
    for by_name, by_url, removed in _PAIRINGS:
        free, claimed = defaultdict(list), set(pairs.values())
        for row in stored:
            if row.removed == removed and row not in claimed:
                free[by_name and row.name, by_url and row.url].append(row)
        for source in sources:
            if source.name not in pairs and (found := free.get((by_name and source.name, by_url and source.shown_url))):
                pairs[source.name] = found.pop()
    # A source with no name takes it from its URL, so correcting the URL changes both.
    claimed = set(pairs.values())
    arrived = [source for source in sources if source.name not in pairs]
    left = [row for row in stored if not row.removed and row not in claimed]
    if len(arrived) == len(left) == 1 and _is_corrected(left[0], arrived[0]):
        pairs[arrived[0].name] = left[0]
    return pairs


def _is_corrected(old: _Stored, new: Source) -> bool:
    named_by_url = urls.canonical(old.url).partition("/")[0] in old.name.lower()
    return named_by_url and SequenceMatcher(None, new.shown_url, old.url).ratio() >= CORRECTED_URL


def find(db: Database, name: str) -> SourceRow:
    """The source with this name or URL, preferring one that is still in the config."""
    for column in (SourceRow.name, SourceRow.url):
        row: SourceRow | None = SourceRow.select().where(column == name).order_by(SourceRow.removed).first(db)
        if row:
            return row
    likely = get_close_matches(name, [known for (known,) in rows(db, "SELECT name FROM source")], n=1)
    raise UsageError(f"no source is named {name!r}" + (f"; did you mean {likely[0]!r}?" if likely else ""))


def current(db: Database) -> list[SourceRow]:
    """The sources in the config, by name, without their planner's state."""
    fields = [field for field in SourceRow._meta.sorted_fields if field is not SourceRow.plan]
    return list(SourceRow.select(*fields).where(~SourceRow.removed).order_by(SourceRow.name).execute(db))
