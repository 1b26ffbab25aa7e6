"""What is new, edited and closed in a source of postings."""

from collections.abc import Callable, Collection, Iterable
from itertools import dropwhile, takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from monitor.compare import closing, revising
from monitor.compare.evidence import KeyedRow
from monitor.compare.identity import Quirks, content_lines, identify, keys_of
from monitor.model import Keys, Posting, StoredPosting

# How far the last reading can be compared with this one. After `reselected` (the user changed what is read) and
# `moved` (the user changed the URL or the kind), a posting we have not met may have been there all along.
BaselineStatus = Literal["baseline", "reselected", "moved", "redesigned", "steady"]
Finder = Callable[[Collection[Keys], Iterable[int]], list[StoredPosting]]

FLOOD = 5  # more unknown rows than this, below the known ones after a redesign, are an archive coming into view
BULK_REDATING = 4  # this many dates of change moving together, and most of the list, are a rebuild and not edits


class SeenRows(Struct, frozen=True, omit_defaults=True):
    """What comparison remembers of a source between checks."""

    rows: dict[int, int] = {}  # each mark last shown, in order, and its posting's id
    quirks: Quirks = Quirks()
    absent: dict[int, closing.Absence] = {}
    reverted: frozenset[int] = frozenset()  # postings last shown as they were before an edit
    newest: float = 0.0  # the latest date of publication seen


class Snapshot(Struct, frozen=True, kw_only=True):
    """All that one check saw, over all its pages."""

    row_hashes: tuple[int, ...] = ()  # of every row, in order
    rows: tuple[Posting, ...] = ()  # at least those whose marks the ledger lacks
    unread: tuple[int, ...] = ()  # marks on pages that this check had no need to read
    backlog: frozenset[int] = frozenset()  # marks from where no check has looked before
    edge: tuple[int, ...] = ()  # the marks of the last page read, if more pages follow it
    whole: bool = False  # this is everything that is open
    emptied: bool = False  # though a page that had postings has none
    complete: bool = False  # and the source is one whose postings close
    baseline_status: BaselineStatus = "steady"


class Arrival(Struct, frozen=True):
    row: Posting
    keys: Keys
    row_hashes: tuple[int, ...]
    baseline: bool


class Edit(Struct, frozen=True):
    before: StoredPosting
    after: StoredPosting
    row: Posting
    diff: str | None
    filled: bool  # it states a text, place or pay that it lacked, which is no edit but may now meet `match`
    redated: bool  # its date of change moved
    returned: bool  # it had been closed long enough to be news again


class Changes(Struct, frozen=True, kw_only=True):
    ledger: SeenRows  # lacking the arrivals, which have no ids yet: their marks stand at 0
    arrivals: tuple[Arrival, ...] = ()
    edits: tuple[Edit, ...] = ()
    closed: tuple[int, ...] = ()
    leads: bool = False  # the new postings came ahead of all known ones


def recognise(shown: Snapshot, ledger: SeenRows, find: Finder) -> tuple[list[KeyedRow], Quirks]:
    rows = [(row, keys_of(row)) for row in shown.rows if row.row_hash not in ledger.rows]
    if not rows:
        return [], ledger.quirks
    taken = {ledger.rows[row_hash] for row_hash in shown.row_hashes if row_hash in ledger.rows}
    # Those that have just left are candidates even with no key in common: a token and a headline may change together.
    left = {*ledger.rows.values(), *ledger.reverted} - taken - {ledger.rows.get(row_hash) for row_hash in shown.unread}
    known = [] if shown.baseline_status == "baseline" else find([keys for _, keys in rows], left)
    return identify(rows, known, taken, left, ledger.quirks)


def compare_postings(shown: Snapshot, ledger: SeenRows, find: Finder, last_good: float, now: float) -> Changes:
    entries, quirks = recognise(shown, ledger, find)
    ids = {row_hash: ledger.rows.get(row_hash, 0) for row_hash in shown.row_hashes}
    present = set(ids.values())
    found, reverted = [], set()
    for entry in entries:
        if entry.known is None:
            continue
        ids |= dict.fromkeys(entry.row_hashes, entry.known.id)
        if entry.known.id in present:
            continue
        if _may_be_stale(entry, entry.known, ledger):
            reverted.add(entry.known.id)
        else:
            found.append(_edit(entry, entry.known, shown.baseline_status, now))

    unknown = [entry for entry in entries if entry.known is None]
    old = _there_already(unknown, ids, shown, ledger, last_good, now) if unknown else set()
    closed, absent = list[int](), dict[int, closing.Absence]()
    if shown.complete and shown.baseline_status not in ("reselected", "moved"):
        before = {*ledger.rows.values(), *ledger.reverted}
        closed, absent = closing.close(ledger.absent, before, set(ids.values()), shown.whole, now, shown.emptied)

    rows = {row_hash: posting for row_hash, posting in ids.items() if posting not in reverted}
    rows |= {row_hash: ledger.rows[row_hash] for row_hash in shown.unread if row_hash in ledger.rows}
    dates = [row.published for row in shown.rows if row.published and row.published <= now]
    return Changes(
        ledger=SeenRows(rows, quirks, absent, frozenset(reverted), max([ledger.newest, *dates])),
        arrivals=tuple(Arrival(entry.row, entry.keys, tuple(entry.row_hashes), entry in old) for entry in unknown),
        edits=tuple(_without_bulk_redating(found, len(ids))),
        closed=tuple(closed),
        leads=len(old) < len(unknown) < len(ids) and not any(list(ids.values())[: len(unknown)]),
    )


def _may_be_stale(entry: KeyedRow, known: StoredPosting, ledger: SeenRows) -> bool:
    """Caches flap between two versions. A return to the former one counts once a second check agrees."""
    if entry.keys.content != known.former:
        return False
    older = entry.row.updated and known.row.updated and entry.row.updated < known.row.updated
    return bool(older) or known.id not in ledger.reverted


def _edit(entry: KeyedRow, known: StoredPosting, baseline_status: BaselineStatus, now: float) -> Edit:
    after, diff = revising.from_row(known, entry.row, entry.keys)
    steady = baseline_status == "steady"
    lines = zip(content_lines(known.row), content_lines(entry.row), strict=True)
    return Edit(
        before=known,
        after=replace(after, closed_at=None),
        row=entry.row,
        diff=diff if steady else None,
        filled=steady and any(new and not old for old, new in lines),
        redated=steady and (entry.row.updated or 0) > (known.row.updated or now),
        returned=known.closed_at is not None and now - known.closed_at > closing.REOPENS_QUIETLY,
    )


def _without_bulk_redating(found: list[Edit], size: int) -> list[Edit]:
    if sum(edit.redated for edit in found) >= max(BULK_REDATING, size * 0.8):
        found = [replace(edit, redated=False) for edit in found]
    return [edit for edit in found if edit.after != edit.before]


def _there_already(
    unknown: list[KeyedRow], ids: dict[int, int], shown: Snapshot, ledger: SeenRows, last_good: float, now: float
) -> set[KeyedRow]:
    """The unknown rows that are new to us but not to the source."""
    if shown.baseline_status == "baseline":
        return set(unknown)
    row_hashes = shown.backlog | _slid_up(ids, shown, ledger)
    recognised = sum(map(bool, ids.values()))
    elsewhere = not recognised or len(unknown) > max(recognised, FLOOD)
    if shown.baseline_status == "reselected" or (shown.baseline_status == "moved" and elsewhere):
        row_hashes |= ids.keys()
    elif shown.baseline_status == "moved" or (
        shown.baseline_status == "redesigned" and recognised and len(unknown) > FLOOD
    ):
        row_hashes |= set(dropwhile(lambda row_hash: not ids[row_hash], ids))
    since = ledger.newest if shown.baseline_status == "redesigned" and ledger.newest else last_good
    return {
        entry
        for entry in unknown
        if entry.row_hashes[0] in row_hashes and not since < (entry.row.published or 0) <= now
    }


def _slid_up(ids: dict[int, int], shown: Snapshot, ledger: SeenRows) -> set[int]:
    """Rows that came in at the very end, from a page we do not read, to fill the places of rows that left."""
    tail = set(takewhile(lambda row_hash: not ids[row_hash], reversed(shown.edge)))
    if not tail or 2 * len(tail) > len(ids):
        return set()
    before, after = list(ledger.rows.values()), [posting for posting in ids.values() if posting]
    stayed = set(before) & set(after)
    in_order = [posting for posting in before if posting in stayed] == [p for p in after if p in stayed]
    # Over several pages, the row that made room may have left at an earlier check, which read only the first.
    room = len(ids) > len(shown.edge) or len(before) - len(stayed) >= len(ids) - len(after)
    return tail if in_order and room else set()
