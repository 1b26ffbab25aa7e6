"""Reading a source's pages, as few of them as will do."""

import re
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from msgspec.structs import replace

from monitor.check.collected import Collected, blamed, request_key
from monitor.check.context import CheckContext
from monitor.check.start_requests import first_requests
from monitor.check.state import PageCache
from monitor.compare.postings import Snapshot, recognise
from monitor.fetch.steps import Steps
from monitor.model import Document, Hints, Posting, Reading, Request, SourceError

MAX_PAGES, MAX_PAGES_COMPLETE = 5, 500
DEEP_EVERY = 6  # checks; a list in some other order gains postings on its later pages
DOUBT_EVERY = 48  # checks; a list by name passes for newest first once it has gained an "Accountant"
ALL_PAGES = 1_000_000


def gather(visit: CheckContext) -> Steps[Collected]:
    """Raises SourceError if no page at all could be read."""
    via = visit.way.via
    starts = [via] if via else (yield from first_requests(visit.source, visit.fetcher))
    if visit.way.kind == "site":
        from monitor.check.crawl import crawl_site

        return (yield from crawl_site(visit, starts))
    if (yield from visit.is_sitemap(starts)):
        from monitor.check.sitemap import gather_sitemaps

        return (yield from gather_sitemaps(visit, starts))
    pages = _Pages(visit)
    for index, request in enumerate(starts):
        yield from pages.follow(index, request)
        if visit.way.via:
            break
    if pages.trouble and not pages.leaves:
        raise pages.trouble
    return pages.collected()


@dataclass
class _Pages:
    visit: CheckContext
    leaves: dict[int, PageCache] = field(default_factory=dict)
    rows: dict[int, Posting] = field(default_factory=dict)
    depths: dict[int, int] = field(default_factory=dict)
    backlog: set[int] = field(default_factory=set)
    edge: tuple[int, ...] = ()
    first: Reading | None = None
    hints: Hints | None = None
    learned: bytes | None = None  # from the page before
    stopped_early: bool = False
    owed: bool = False  # a dead page may hold the rest of a run of new postings
    emptied: bool = False  # a page that had postings has none
    note: str | None = None
    trouble: SourceError | None = None

    @property
    def complete(self) -> bool:
        wanted = self.visit.source.complete
        return self.visit.way.kind == "board" if wanted is None else wanted

    @property
    def cap(self) -> int:
        return self.visit.source.max_pages or (MAX_PAGES_COMPLETE if self.complete else MAX_PAGES)

    @property
    def unordered(self) -> bool:
        return self.visit.way.kind in ("list", "json") and not self.visit.memory.newest_first

    def _deep(self, depth: int) -> bool:
        every = DEEP_EVERY if self.unordered else DOUBT_EVERY
        routine = self.visit.way.kind in ("list", "json") and self.visit.checks % every == 0
        return self.complete or self.visit.memory.unfinished or depth < self.cap or routine

    def follow(self, index: int, request: Request) -> Steps[None]:
        """Read one chain of pages."""
        depths = self.visit.memory.depths
        depth = self.depths[index] = depths[index] if index < len(depths) else 0
        met = set[int]()
        number, self.learned, caught_up = 0, None, True
        while True:
            number += 1
            try:
                leaf, before = yield from self._page(request, number)
            except SourceError as error:
                if number == 1 or error.transient or self.complete:
                    self.trouble = self.trouble or (error if number == 1 else blamed(error, f"page {number}"))
                    return
                self.note = str(blamed(error, f"page {number}"))  # a dead "next" link is where the list ends
                self.depths[index] = max(depth, self.cap)
                self.owed = self.visit.memory.unfinished or (self.visit.baseline_status == "steady" and not caught_up)
                return
            # On a new footing, comparison decides what is backlog. What stands above a known posting is never that.
            if number > depth and self.visit.baseline_status == "steady":
                rows = [row_hash for row_hash in reversed(leaf.row_hashes) if row_hash not in met]
                self.backlog.update(takewhile(lambda row_hash: row_hash not in self.visit.memory.ledger.rows, rows))
            self.emptied |= self.visit.way.kind == "list" and not leaf.row_hashes and bool(before and before.row_hashes)
            if (
                leaf.next is None
                or (number > 1 and met.issuperset(leaf.row_hashes))
                or request_key(leaf.next) in self.leaves
            ):
                # A page may yet turn out to be a list, with later pages that we never read.
                self.depths[index] = 1 if self.visit.way.kind == "page" else ALL_PAGES
                return
            met.update(leaf.row_hashes)
            self.depths[index] = max(depth, number)
            caught_up = self.complete or self._ends_known(leaf, before)
            if caught_up and not self._deep(depth):
                self.edge, self.stopped_early = leaf.row_hashes, True
                return
            if number >= self.cap:
                self.edge, self.stopped_early = leaf.row_hashes, True
                self.note = f"stopped at max_pages = {self.cap}, with more pages to go"
                return
            request = leaf.next

    def _page(self, request: Request, number: int) -> Steps[tuple[PageCache, PageCache | None]]:
        """The page now, and as it was."""
        visit, memory = self.visit, self.visit.memory
        before = memory.leaves.get(request_key(request))
        usable = before and not visit.deciding and all(row_hash in memory.ledger.rows for row_hash in before.row_hashes)
        known = before if usable else None
        leaf, document = yield from visit.fetch_if_changed(request, known)
        if document:
            if self.leaves:
                reading = visit.read(document, number, self.learned)
            else:
                request, document, reading = yield from visit.read_first(request, document)
                self.first = reading
                self.hints = replace(reading.hints, ttl=max(reading.hints.ttl, _max_age(document, reading)))
            self.learned = reading.learned
            self.rows |= {row.row_hash: row for row in reading.postings}
            leaf = PageCache(*PageCache.of(document).seen, reading.row_hashes, reading.next, reading.partial)
        self.leaves[request_key(request)] = leaf
        return leaf, before

    def _ends_known(self, leaf: PageCache, before: PageCache | None) -> bool:
        """Whether the page's last posting is known. One that stays last while others arrive is pinned there."""
        row_hashes, earlier = list(leaf.row_hashes), list(before.row_hashes if before else ())
        while row_hashes and earlier and row_hashes[-1] == earlier.pop():
            row_hashes.pop()
        ledger = self.visit.memory.ledger
        if not row_hashes or row_hashes[-1] in ledger.rows or self.visit.baseline_status == "baseline":
            return True
        rows = tuple(self.rows[row_hash] for row_hash in leaf.row_hashes if row_hash in self.rows)
        entries, _ = recognise(Snapshot(row_hashes=leaf.row_hashes, rows=rows), ledger, self.visit.find)
        return any(entry.known for entry in entries if row_hashes[-1] in entry.row_hashes)

    def collected(self) -> Collected:
        visit, memory = self.visit, self.visit.memory
        row_hashes = tuple(dict.fromkeys(row_hash for leaf in self.leaves.values() for row_hash in leaf.row_hashes))
        partial = any(leaf.partial for leaf in self.leaves.values())
        # Pages left unread are remembered for the next deep check, which then drops those that are gone.
        shallow = self.stopped_early and self.unordered and visit.checks % DEEP_EVERY
        unread = {key: leaf for key, leaf in memory.leaves.items() if shallow and key not in self.leaves}
        kept = {key: leaf for key, leaf in (self.leaves | unread).items() if not self._holds_secret(leaf)}
        turned = memory.way.kind not in (None, "page") and visit.way.via != memory.way.via
        redesigned = visit.baseline_status == "steady" and (turned or bool(self.first and self.first.relearned))
        return Collected(
            memory=replace(
                memory,
                way=visit.way,
                began=0.0,
                learned=visit.learned,
                hints=self.hints or memory.hints,
                leaves={} if self.trouble else kept,
                depths=tuple(self.depths.values()),
                unfinished=self.owed or self.trouble is not None,
                newest_first=memory.newest_first or bool(self.first and _dated_newest_first(self.first)),
            ),
            shown=Snapshot(
                row_hashes=row_hashes,
                rows=tuple(self.rows.values()),
                unread=tuple(row_hash for leaf in unread.values() for row_hash in leaf.row_hashes),
                backlog=frozenset(self.backlog),
                edge=self.edge,
                whole=not (self.trouble or self.stopped_early or partial),
                emptied=self.emptied,
                complete=self.complete,
                baseline_status="redesigned" if redesigned else visit.baseline_status,
            ),
            first=self.first,
            window=0 if self.complete else self._window(),
            note="the source holds more postings than it will list" if partial else self.note,
            trouble=self.trouble,
        )

    def _window(self) -> int:
        leaf = next(iter(self.leaves.values()))
        return len(leaf.row_hashes) * (self.cap if leaf.next else 1)

    def _holds_secret(self, leaf: PageCache) -> bool:
        """An API's key is repeated in the request for its next page, which therefore cannot be stored."""
        return any(secret in repr(leaf.next) for secret in self.visit.source.secrets)


def _max_age(document: Document, reading: Reading) -> float:
    """A feed's only: a page's Cache-Control is its CDN's setting, and says nothing of when it is edited."""
    age = re.search(r"(?<![\w-])max-age=(\d{1,9})", document.headers.get("cache-control", ""))
    return float(age[1]) if age and reading.kind == "feed" else 0.0


def _dated_newest_first(reading: Reading) -> bool:
    """Dates that fall all the way down the page, after any pinned posts at its top."""
    dates = [row.published for row in reading.postings if row.published]
    below = dates[len(dates) // 4 :]
    whole_page = len(dates) == len(reading.row_hashes)
    return whole_page and len(set(below)) >= 4 and all(above >= under for above, under in pairwise(below))
