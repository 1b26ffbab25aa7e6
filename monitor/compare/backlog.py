"""Which unknown rows are new to us but not to the source: its archive, or what we could not see before."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise, takewhile

from monitor.compare import links
from monitor.compare.links import ParsedLink
from monitor.compare.snapshot import Chain, SeenRows, Snapshot
from monitor.model import DAY, Posting

FLOOD = 5  # more unknown rows than this, below the known ones, are seldom all news
ANCHORS = 3  # known rows at the end of a list that show its order
LEAST_ROW = 40  # bytes; a page that has grown by less has gained no row
DATE_SLACK = 2 * DAY  # a date with no time of day, in an unknown zone, may be this far before the posting appeared


@dataclass(frozen=True)
class Backlog:
    snapshot: Snapshot
    seen: SeenRows
    ids: Mapping[int, int]  # the posting that each row is, in order; 0 if it is unknown
    postings: Mapping[int, Posting]  # what each row says: all that are unknown, and the known ones at each end
    last_good: float
    now: float

    def row_hashes(self) -> set[int]:
        """The unknown rows that were there already. One that is dated since the last check never is."""
        status = self.snapshot.baseline_status
        unknown = {row_hash for row_hash, posting in self.ids.items() if not posting and row_hash in self.postings}
        if status == "baseline":
            return unknown
        old = {*self.snapshot.backlog, *self._after_a_change(unknown), *self._first_rows(unknown)}
        for chain in self.snapshot.chains:
            old.update(self._below_the_known(chain))
        since = self.seen.newest if status == "redesigned" and self.seen.newest else self.last_good
        return {row_hash for row_hash in old & unknown if not since < (self._date(row_hash) or 0) <= self.now}

    def _date(self, row_hash: int) -> float | None:
        return self.postings[row_hash].published if row_hash in self.postings else None

    def _is_old(self, row_hash: int) -> bool:
        return (self._date(row_hash) or self.now) < self.last_good - DATE_SLACK

    def _after_a_change(self, unknown: set[int]) -> Iterable[int]:
        """What a change to the settings, to the site or to our readers has brought into view."""
        status, recognised = self.snapshot.baseline_status, sum(map(bool, self.ids.values()))
        if status == "reselected" or (status == "upgraded" and self.snapshot.guessed):
            return unknown - self._joined_the_list(unknown)
        if status == "moved" and (not recognised or len(unknown) > max(recognised, FLOOD)):
            return unknown
        if self.snapshot.found_again and len(unknown) <= FLOOD:  # the new address may have another order
            return ()
        if status == "moved" or (status in ("redesigned", "upgraded") and recognised and len(unknown) > FLOOD):
            return dropwhile(lambda row_hash: not self.ids[row_hash], self.ids)
        return ()

    def _joined_the_list(self, unknown: set[int]) -> set[int]:
        """Rows like those of the list that we knew, which have pushed others off it or made the page longer.

        A reader that sees more finds other lists and odd rows, but does neither.
        """
        known = [link for row_hash, posting in self.ids.items() if posting and (link := self._link(row_hash))]
        forms = set(map(_form, known))
        alike = {row_hash for row_hash in unknown if (link := self._link(row_hash)) and _form(link) in forms}
        above = list(takewhile(lambda row_hash: not self.ids[row_hash], self.ids))
        heading = set(takewhile(alike.__contains__, reversed(above)))
        growth = self.snapshot.growth
        for rows in (alike, heading):
            if growth and len(rows) <= FLOOD and growth >= LEAST_ROW * len(rows):
                return rows
        shown = set(self.ids.values())
        pushed_off = len(list(takewhile(lambda posting: posting not in shown, reversed(self.seen.rows.values()))))
        recent = {row_hash for row_hash in heading if not self._is_old(row_hash)}
        if len(heading) <= pushed_off:
            return recent
        if (growth is not None and growth < LEAST_ROW) or self.snapshot.baseline_status == "reselected":
            return set()
        numbers = list(map(_serial, known))
        return {row_hash for row_hash in recent if _serial(self._link(row_hash)) > max(numbers) and all(numbers)}

    def _link(self, row_hash: int) -> ParsedLink | None:
        posting = self.postings.get(row_hash)
        return links.parse(posting.url) if posting and posting.url else None

    def _first_rows(self, unknown: set[int]) -> Iterable[int]:
        """The old rows of a page that never showed a posting and now shows many: it was unfinished."""
        never_any = self.snapshot.chains and not (self.seen.rows or self.seen.newest or self.snapshot.complete)
        old = [row_hash for row_hash in unknown if self._is_old(row_hash)] if never_any else []
        return old if len(old) > FLOOD else ()

    def _below_the_known(self, chain: Chain) -> Iterable[int]:
        rows = chain.row_hashes
        known = [row_hash for row_hash in rows if self.ids[row_hash]]
        tail = rows[rows.index(known[-1]) + 1 :] if known else rows
        if known and tail and chain.open_ended and self._follows_the_last_known(known):
            return tail
        old = list(tail[max(chain.visited - (len(rows) - len(tail)), 0) :])
        if known and not self.snapshot.complete:  # a source that lists all that is open has no archive to uncover
            old += self._dated_archive(known, tail) + self._numbered_archive(known, tail)
            old += self._archive_above(known, rows[: rows.index(known[0])])
        return old

    def _follows_the_last_known(self, known: Sequence[int]) -> bool:
        """Whether the list's end has kept its order, so that what follows came up from a page that we do not read."""
        positions = {posting: position for position, posting in enumerate(self.seen.rows.values())}
        were = [positions[self.ids[row_hash]] for row_hash in known if self.ids[row_hash] in positions]
        if self.ids[known[-1]] not in positions:  # the last check stopped short of here
            return len(known) >= ANCHORS
        shown = set(self.ids.values())
        gone = len(list(takewhile(lambda posting: posting not in shown, list(self.seen.rows.values())[were[-1] + 1 :])))
        # In a list by name, a row that takes the last one's place is new. Under a pinned post, all of them are.
        kept_its_end = not gone or (self.snapshot.newest_first and gone < len(known))
        return kept_its_end and were[-ANCHORS:] == sorted(were)[-ANCHORS:]

    def _dated_archive(self, known: Sequence[int], tail: Sequence[int]) -> list[int]:
        """Rows that are older than the oldest known one, below it in a list whose dates fall."""
        dates = [date for row_hash in known[-ANCHORS:] if (date := self._date(row_hash))]
        if not tail or not self._date(known[-1]):
            return []
        last, falling = dates[-1], dates == sorted(dates, reverse=True)
        if not falling and len(tail) <= FLOOD:
            return []
        ordered = falling and dates[0] > last
        older = [
            (row_hash, date) for row_hash in tail if (date := self._date(row_hash)) and date <= min(*dates, self.now)
        ]
        return [row_hash for row_hash, date in older if (ordered and date < last) or self._is_old(row_hash)]

    def _numbered_archive(self, known: Sequence[int], tail: Sequence[int]) -> list[int]:
        """Undated rows below a list that is newest first: many at once, or in the place of rows that were deleted."""
        if not tail or any(map(self._date, tail)):
            return []
        numbers = [_serial(self._link(row_hash)) for row_hash in (*known[-ANCHORS:], *tail)]
        falling = len(known) >= ANCHORS and all(above > below > 0 for above, below in pairwise(numbers))
        if len(tail) > FLOOD:
            leads = self.snapshot.newest_first or not next(iter(self.ids.values()))
            return list(tail) if falling or (leads and self._follows_the_last_known(known) and not all(numbers)) else []
        return list(tail) if falling and len(self.ids) <= len(self.seen.rows) else []

    def _archive_above(self, known: Sequence[int], head: Sequence[int]) -> list[int]:
        """The old rows above the known ones. In a list whose dates rise, the archive comes into view at the top."""
        dates = [date for row_hash in known if (date := self._date(row_hash))]
        if len(head) <= FLOOD or len(set(dates)) < 2 or dates != sorted(dates):
            return []
        return [row_hash for row_hash in head if (self._date(row_hash) or self.now) < dates[0]]


def _form(link: ParsedLink) -> tuple[str, bool]:
    return link.section, link.id() is None


def _serial(link: ParsedLink | None) -> int:
    """The number in a link, or 0."""
    found = link and link.id()
    return int(found) if found and found.isdecimal() and len(found) < 20 else 0
