"""Keeping the store's sources in step with the config, so that each keeps its id and its history."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import NamedTuple

import msgspec
from peewee import Database

from monitor import urls
from monitor.model import Source, UsageError
from monitor.store import kv
from monitor.store.statements import insert, rows, run, update
from monitor.store.tables import SourceRow
from monitor.text import digest

CORRECTED_URL = 0.8  # the likeness of a URL to itself with a typo, its scheme or its domain put right


class _Stored(NamedTuple):
    id: int
    name: str
    url: str
    removed: bool
    settings: int


def is_synced(db: Database, config_digest: int) -> bool:
    """A digest of 0 stands for sources that are in no file yet."""
    return bool(config_digest) and kv.load(db, "config") == b"%d" % config_digest


def sync(
    db: Database, sources: Sequence[Source], config_digest: int, host_of: Callable[[str], str], now: float
) -> None:
    """A new or edited source falls due at once. One that has left the config is kept, and no longer checked."""
    if is_synced(db, config_digest):
        return
    with db.atomic():
        stored = [_Stored(*row) for row in rows(db, f"SELECT {', '.join(_Stored._fields)} FROM source ORDER BY id")]
        pairs = _pair(sources, stored)
        for source in sources:
            settings, row = digest(msgspec.msgpack.encode(source)), pairs.get(source.name)
            if row and row.settings == settings and not row.removed:
                continue
            values = {
                "name": source.name,
                "url": source.shown_url,
                "host": host_of(source.url),
                "tags": json.dumps(source.tags, ensure_ascii=False),
                "weight": source.weight,
                "every": source.every,
                "host_delay": source.host_delay,
                "paused": source.paused,
                "removed": False,
                "settings": settings,
                "due": None if source.paused else now,
            }
            if row is None:
                insert(db, SourceRow, values | {"kind": source.kind})
            else:
                _edit(db, row.id, values)
        kept = {row.id for row in pairs.values()}
        for row in stored:
            if row.id not in kept and not row.removed:
                _edit(db, row.id, {"removed": True, "due": None})
        kv.save(db, {"config": b"%d" % config_digest})


def _edit(db: Database, source_id: int, values: dict[str, object]) -> None:
    update(db, SourceRow, source_id, values)
    run(db, "UPDATE source SET revision = revision + 1 WHERE id = ?", source_id)


def _pair(sources: Sequence[Source], stored: list[_Stored]) -> dict[str, _Stored]:
    """The stored row of each source, by name."""
    pairs: dict[str, _Stored] = {}
    keys: list[Callable[[str, str], Hashable]] = [lambda *both: both, lambda name, url: name, lambda name, url: url]
    for key, removed in ((0, False), (0, True), (2, False), (1, False), (1, True), (2, True)):
        free, claimed = defaultdict(list), set(pairs.values())
        for row in stored:
            if row.removed == removed and row not in claimed:
                free[keys[key](row.name, row.url)].append(row)
        for source in sources:
            if source.name not in pairs and (found := free.get(keys[key](source.name, source.shown_url))):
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
    """By name or URL, preferring one that is still in the config."""
    for column in (SourceRow.name, SourceRow.url):
        row: SourceRow | None = SourceRow.select().where(column == name).order_by(SourceRow.removed).first(db)
        if row:
            return row
    likely = get_close_matches(name, [known for (known,) in rows(db, "SELECT name FROM source")], n=1)
    raise UsageError(f"no source is named {name!r}" + (f"; did you mean {likely[0]!r}?" if likely else ""))


def current(db: Database) -> list[SourceRow]:
    """Those in the config, by name, without their planner's state."""
    fields = [field for field in SourceRow._meta.sorted_fields if field is not SourceRow.plan]
    return list(SourceRow.select(*fields).where(~SourceRow.removed).order_by(SourceRow.name).execute(db))


def discard(db: Database, source_id: int) -> None:
    """Forget a source that was tried and never stored a check."""
    run(db, "DELETE FROM source WHERE id = ? AND last_checked IS NULL", source_id)
