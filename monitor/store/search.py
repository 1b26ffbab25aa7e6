"""Finding postings with the query language that `match` uses."""

import json
import time
from array import array
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from itertools import islice
from typing import Any

from msgspec import Struct
from peewee import Database, chunked

from monitor import query
from monitor.model import Posting, StoredPosting
from monitor.query.meaning import reduced
from monitor.query.tree import And, Node, Not, State, Term, haystack
from monitor.serialise import posting_json
from monitor.store import cases, index, postings, source_sync, terms
from monitor.store.cases import Case, Selection
from monitor.store.statements import CHUNK, among, rows
from monitor.text import fold, iso, printable

BATCH = 20_000  # ids that a stream fetches at once; it holds no transaction open, so the log can be checkpointed
FEW_SOURCES = 300  # up to so many are sought in the index; more are cheaper to test posting by posting
RECENT = 100_000  # with more postings than this since a time, finding the first of them costs more than it saves


class Filter(Struct, frozen=True, kw_only=True):
    """All of these must hold. The default lets everything through."""

    query: str = ""
    since: float | None = None  # first seen at or after
    source: str | None = None  # its name or URL
    tag: str | None = None
    open: bool | None = None  # False for the closed ones
    starred: bool = False
    unread: bool = False
    fold: bool = False  # leave out a copy if its original, or an earlier copy, is found too
    baseline: bool = True  # False leaves out what was there when its source was added
    before: int | None = None  # for paging: the id of the last posting shown


class Found(Struct, frozen=True, kw_only=True):
    id: int
    source: str
    source_id: int = 0
    tags: tuple[str, ...] = ()
    posting: Posting
    first_seen: float
    closed_at: float | None = None
    duplicate_of: int | None = None
    baseline: bool = False
    read: bool = False
    starred: bool = False


# A field that `Found` has under the same name as `StoredPosting` is copied from it.
_SHARED = [name for name in Found.__struct_fields__ if name in StoredPosting.__struct_fields__]


def found_json(found: Found) -> dict[str, Any]:
    """The names are those of the `postings` view."""
    return {
        "id": found.id,
        "source": found.source,
        **posting_json(found.posting),
        "first_seen": iso(found.first_seen),
        "closed_at": None if found.closed_at is None else iso(found.closed_at),
        "duplicate_of": found.duplicate_of,
        "baseline": found.baseline,
        "tags": list(found.tags),
        "read": found.read,
        "starred": found.starred,
    }


def find(db: Database, filter: Filter, limit: int) -> list[Found]:
    """Newest first. Raises a UsageError for a faulty query or an unknown source."""
    return load(db, list(islice(_Search(db, filter).ids(limit), limit)))


def stream(db: Database, filter: Filter, *, oldest_first: bool = False, batch: int | None = None) -> Iterator[Found]:
    """All that `find` would give, in flat memory. A faulty filter raises at once, and not at the first item.

    `batch` is how many are likely to be wanted, so that no more are looked for until they are.
    """
    batch = min(batch or BATCH, BATCH)
    ids = _Search(db, filter).ids(batch)
    if oldest_first:
        ids = reversed(array("q", ids))
    step = -1 if oldest_first else 1
    return (found for chunk in chunked(ids, min(batch, CHUNK)) for found in load(db, chunk)[::step])


_LOAD = f"""SELECT s.name, s.tags, m.read, m.starred, {postings.COLUMNS}
    FROM posting p JOIN source s ON s.id = p.source_id LEFT JOIN mark m ON m.id = p.id WHERE NOT p.pruned"""


def load(db: Database, ids: Collection[int]) -> list[Found]:
    """These postings, newest first, less any that have been pruned."""
    tags_of = cache(lambda stored: tuple(json.loads(stored)))
    found = []
    for source, tags, read, starred, *columns in rows(db, f"{_LOAD} AND {among('p.id', ids)} ORDER BY p.id DESC"):
        stored = postings.from_columns(columns)
        found.append(
            Found(
                **{name: getattr(stored, name) for name in _SHARED},
                source=source,
                tags=tags_of(tags),
                posting=stored.whole,
                read=bool(read),
                starred=bool(starred),
            )
        )
    return found


class _Search:
    """A filter, as questions for the index and conditions on what those find."""

    def __init__(self, db: Database, filter: Filter) -> None:
        self._db, self._filter = db, filter
        self._conditions: list[str] = []
        self._params: list[Any] = []
        parts = [reduced(query.parse(filter.query).tree, time.time())]
        parts += [State("is:starred")] * filter.starred + [Not(State("is:read"))] * filter.unread
        parts = [terms.lowered(part, cache(lambda term: self._from(self._named(term)))) for part in parts]
        if filter.source is not None:
            parts.append(terms.from_sources([source_sync.find(db, printable(filter.source)).id]))
        if filter.tag is not None:
            tagged = (ids for tags, ids in self._tagged.items() if fold(filter.tag) in map(fold, tags))
            parts.append(self._from([number for ids in tagged for number in ids]))
        if filter.open is not None:
            parts.append(terms.fact("open" if filter.open else "closed"))
        if not filter.baseline:
            parts.append(terms.fact("news"))
        if filter.since:
            self._since(iso(max(filter.since, 0)))
        self._cases = [self._planned(case) for case in cases.split(And(tuple(parts)))]

    def _planned(self, case: Case) -> tuple[str, list[str]]:
        """The question for the index, and the conditions on what it finds."""
        conditions = [each.condition for each in case.inside] + [f"NOT {each.condition}" for each in case.outside]
        conditions += [f"{{id}} >= (SELECT min(id) FROM ({each.ids}) AS selected)" for each in case.inside]
        return index.of(self._db).expression(self._db, case.node), conditions

    def ids(self, batch: int) -> Iterator[int]:
        before = self._filter.before
        while found := self._matching("TRUE" if before is None else f"{{id}} < {before:d}", batch):
            yield from self._folded(found) if self._filter.fold else found
            if len(found) < batch:
                return
            before = found[-1]

    def _matching(self, condition: str, limit: int) -> list[int]:
        found = []
        for wanted, conditions in self._cases:
            every = [*self._conditions, *conditions, condition]
            found += index.of(self._db).matching(self._db, wanted, every, self._params, limit)
        return sorted(found, reverse=True)[:limit]

    def _folded(self, ids: Sequence[int]) -> Iterator[int]:
        copies = f"SELECT id, duplicate_of FROM posting WHERE {among('id', ids)} AND duplicate_of IS NOT NULL"
        originals = dict(rows(self._db, copies))
        at_hand = set(ids)
        for number in ids:
            if originals.get(number) in at_hand:
                continue
            if original := originals.get(number):
                earlier = [other for other in postings.family(self._db, original) if other < number]
                if any(self._matching(f"{{id}} = {other:d}", 1) for other in dict.fromkeys([original, *earlier])):
                    continue
            yield number

    def _from(self, sources: Collection[int]) -> Node:
        if len(sources) > FEW_SOURCES:  # watched pages have no postings, and a walk in search of some would be long
            sql = "SELECT id FROM source s WHERE EXISTS (SELECT 1 FROM posting WHERE source_id = s.id)"
            sources = [number for (number,) in rows(self._db, f"{sql} AND {among('id', sources)}")]
        if len(sources) <= FEW_SOURCES:
            return terms.from_sources(sources)
        return Selection(f"SELECT id FROM posting WHERE {among('source_id', sources)}", among("p.source_id", sources))

    def _named(self, term: Term) -> set[int]:
        def holds(text: str) -> bool:
            return term.tokens[0] in fold(text) and term.needle in haystack(text)

        if term.fields == ("source",):
            return {number for number, name in rows(self._db, "SELECT id, name FROM source") if holds(name)}
        return {number for tags, ids in self._tagged.items() if any(map(holds, tags)) for number in ids}

    @cached_property
    def _tagged(self) -> dict[tuple[str, ...], list[int]]:
        """The sources that have each list of tags."""
        found: dict[str, list[int]] = {}
        for number, tags in rows(self._db, "SELECT id, tags FROM source WHERE tags <> '[]'"):
            found.setdefault(tags, []).append(number)
        return {tuple(json.loads(tags)): ids for tags, ids in found.items()}

    def _since(self, moment: str) -> None:
        """Ids rise with time, but not strictly: checks overlap, and clocks are set back."""
        self._conditions.append("p.first_seen >= ?")
        self._params.append(moment)
        recent = f"SELECT id FROM posting WHERE first_seen >= ? LIMIT {RECENT}"
        count, first = rows(self._db, f"SELECT count(*), min(id) FROM ({recent}) AS recent", moment)[0]
        if count < RECENT:
            self._conditions.append(f"{{id}} >= {first:d}" if count else "FALSE")
