"""Reading a source's pages, as few of them as will do."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import count, pairwise, takewhile

from msgspec.structs import replace

from monitor.check import detect
from monitor.check.collected import Collected, blamed, request_key
from monitor.check.context import CheckContext
from monitor.check.state import PageCache
from monitor.compare.postings import Snapshot, recognise
from monitor.fetch.steps import Steps
from monitor.kinds import kind_named
from monitor.model import Document, Hints, Posting, Reading, Request, SourceError

MAX_PAGES, MAX_PAGES_COMPLETE = 5, 500
DEEP_EVERY = 6  # checks; a list in some other order gains postings on its later pages
DOUBT_EVERY = 48  # checks; a list by name passes for newest first once it has gained an "Accountant"
ALL_PAGES = 1_000_000


def collect_pages(context: CheckContext, starts: Sequence[Request]) -> Steps[Collected]:
    """Raises SourceError if no page at all could be read."""
    pager = _Pager(context)
    for index, request in enumerate(starts):
        yield from pager.follow(index, request)
        if context.resolved.via:
            break
    if pager.error and not pager.pages:
        raise pager.error
    return pager.collected()


@dataclass
class _Pager:
    context: CheckContext
    pages: dict[int, PageCache] = field(default_factory=dict)
    rows: dict[int, Posting] = field(default_factory=dict)
    depths: dict[int, int] = field(default_factory=dict)
    backlog: set[int] = field(default_factory=set)
    edge: tuple[int, ...] = ()
    first: Reading | None = None
    hints: Hints | None = None
    learned: bytes | None = None  # what the reader learned from the page before
    stopped_early: bool = False
    owed: bool = False  # a dead page may hold the rest of a run of new postings
    emptied: bool = False  # a page that had postings has none
    note: str | None = None
    error: SourceError | None = None

    @property
    def complete(self) -> bool:
        wanted = self.context.source.complete
        return self.context.kind.complete if wanted is None else wanted

    @property
    def cap(self) -> int:
        return self.context.source.max_pages or (MAX_PAGES_COMPLETE if self.complete else MAX_PAGES)

    @property
    def unordered(self) -> bool:
        return self.context.kind.any_order and not self.context.state.newest_first

    def _deep(self, depth: int) -> bool:
        every = DEEP_EVERY if self.unordered else DOUBT_EVERY
        routine = self.context.kind.any_order and self.context.checks % every == 0
        return self.complete or self.context.state.unfinished or depth < self.cap or routine

    def follow(self, index: int, request: Request) -> Steps[None]:
        """Read one chain of pages, from the `index`th first request."""
        depths = self.context.state.depths
        depth = self.depths[index] = depths[index] if index < len(depths) else 0
        met = set[int]()
        self.learned, caught_up = None, True
        for number in count(1):
            try:
                page, before = yield from self._page(request, number)
            except SourceError as error:
                self._failed(error, index, number, depth, caught_up)
                return
            if number > depth:
                self._add_backlog(page, met)
            self.emptied |= self.context.kind.doubt_empty and not page.row_hashes and bool(before and before.row_hashes)
            repeats = number > 1 and met.issuperset(page.row_hashes)
            if page.next is None or repeats or request_key(page.next) in self.pages:
                # A page may yet turn out to be a list, with later pages that we never read.
                self.depths[index] = ALL_PAGES if self.context.kind.has_postings else 1
                return
            met.update(page.row_hashes)
            self.depths[index] = max(depth, number)
            caught_up = self.complete or self._ends_known(page, before)
            enough = caught_up and not self._deep(depth)
            if enough or number >= self.cap:
                self.edge, self.stopped_early = page.row_hashes, True
                self.note = self.note if enough else f"stopped at max_pages = {self.cap}, with more pages to go"
                return
            request = page.next

    def _failed(self, error: SourceError, index: int, number: int, depth: int, caught_up: bool) -> None:
        if number == 1 or error.transient or self.complete:
            self.error = self.error or (error if number == 1 else blamed(error, f"page {number}"))
            return
        self.note = str(blamed(error, f"page {number}"))  # a dead "next" link is where the list ends
        self.depths[index] = max(depth, self.cap)
        self.owed = self.context.state.unfinished or (self.context.baseline_status == "steady" and not caught_up)

    def _add_backlog(self, page: PageCache, met: set[int]) -> None:
        """On a page that no check has read before, the rows below the last known posting are old ones."""
        if self.context.baseline_status == "steady":  # otherwise comparison decides which rows are old
            rows = [row_hash for row_hash in reversed(page.row_hashes) if row_hash not in met]
            self.backlog.update(takewhile(lambda row_hash: row_hash not in self.context.state.seen.rows, rows))

    def _page(self, request: Request, number: int) -> Steps[tuple[PageCache, PageCache | None]]:
        """The page now, and as it was."""
        context, state = self.context, self.context.state
        before = state.pages.get(request_key(request))
        usable = before and not context.deciding and all(row_hash in state.seen.rows for row_hash in before.row_hashes)
        known = before if usable else None
        page, document = yield from context.fetch_if_changed(request, known)
        if document:
            if self.pages:
                reading = context.read(document, number, self.learned)
            else:
                context.resolved, request, document, reading = yield from detect.from_first_page(
                    context, request, document
                )
                self.first, context.learned = reading, reading.learned
                self.hints = replace(reading.hints, ttl=max(reading.hints.ttl, _max_age(document, reading)))
            self.learned = reading.learned
            self.rows |= {row.row_hash: row for row in reading.postings}
            page = PageCache(*PageCache.of(document).validators, reading.row_hashes, reading.next, reading.partial)
        self.pages[request_key(request)] = page
        return page, before

    def _ends_known(self, page: PageCache, before: PageCache | None) -> bool:
        """Whether the page's last posting is known. One that stays last while others arrive is pinned there."""
        row_hashes, earlier = list(page.row_hashes), list(before.row_hashes if before else ())
        while row_hashes and earlier and row_hashes[-1] == earlier.pop():
            row_hashes.pop()
        seen = self.context.state.seen
        if not row_hashes or row_hashes[-1] in seen.rows or self.context.baseline_status == "baseline":
            return True
        rows = tuple(self.rows[row_hash] for row_hash in page.row_hashes if row_hash in self.rows)
        entries, _ = recognise(Snapshot(row_hashes=page.row_hashes, rows=rows), seen, self.context.find)
        return any(entry.known for entry in entries if row_hashes[-1] in entry.row_hashes)

    def collected(self) -> Collected:
        context, state = self.context, self.context.state
        row_hashes = tuple(dict.fromkeys(row_hash for page in self.pages.values() for row_hash in page.row_hashes))
        partial = any(page.partial for page in self.pages.values())
        # Pages left unread are remembered for the next deep check, which then drops those that are gone.
        shallow = self.stopped_early and self.unordered and context.checks % DEEP_EVERY
        unread = {key: page for key, page in state.pages.items() if shallow and key not in self.pages}
        kept = {key: page for key, page in (self.pages | unread).items() if not self._holds_secret(page)}
        last = state.resolved
        turned = last.kind and last.spec.has_postings and context.resolved.via != last.via
        redesigned = context.baseline_status == "steady" and bool(turned or (self.first and self.first.relearned))
        return Collected(
            state=replace(
                state,
                resolved=context.resolved,
                began=0.0,
                learned=context.learned,
                hints=self.hints or state.hints,
                pages={} if self.error else kept,
                depths=tuple(self.depths.values()),
                unfinished=self.owed or self.error is not None,
                newest_first=state.newest_first or bool(self.first and _dated_newest_first(self.first)),
            ),
            snapshot=Snapshot(
                row_hashes=row_hashes,
                rows=tuple(self.rows.values()),
                unread=tuple(row_hash for page in unread.values() for row_hash in page.row_hashes),
                backlog=frozenset(self.backlog),
                edge=self.edge,
                whole=not (self.error or self.stopped_early or partial),
                emptied=self.emptied,
                complete=self.complete,
                baseline_status="redesigned" if redesigned else context.baseline_status,
            ),
            first=self.first,
            window=0 if self.complete else self._window(),
            note="the source holds more postings than it will list" if partial else self.note,
            error=self.error,
        )

    def _window(self) -> int:
        page = next(iter(self.pages.values()))
        return len(page.row_hashes) * (self.cap if page.next else 1)

    def _holds_secret(self, page: PageCache) -> bool:
        """An API's key is repeated in the request for its next page, which therefore cannot be stored."""
        return any(secret in repr(page.next) for secret in self.context.source.secrets)


def _max_age(document: Document, reading: Reading) -> float:
    age = re.search(r"(?<![\w-])max-age=(\d{1,9})", document.headers.get("cache-control", ""))
    return float(age[1]) if age and kind_named(reading.kind).trust_max_age else 0.0


def _dated_newest_first(reading: Reading) -> bool:
    """Dates that fall all the way down the page, after any pinned posts at its top."""
    dates = [row.published for row in reading.postings if row.published]
    below = dates[len(dates) // 4 :]
    whole_page = len(dates) == len(reading.row_hashes)
    return whole_page and len(set(below)) >= 4 and all(above >= under for above, under in pairwise(below))
