"""One source being fetched and read: which kind it is, which requests it may make, and what they cost."""

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from monitor import urls
from monitor.check.state import PageCache, ResolvedKind, SourceState
from monitor.compare.postings import BaselineStatus
from monitor.crawl.frontier import FrontierStore
from monitor.fetch import Disallowed, Fetcher, browser_available
from monitor.fetch.steps import Steps
from monitor.model import WEEK, Context, Document, Keys, Reading, Request, Source, SourceError, StoredPosting
from monitor.read import kinds

SAME_POSTINGS = 0.8  # how much of a page's list its feed must carry, and the page of the feed's, to stand in for it
FEEDS_TRIED = 2
UNCONDITIONAL_EVERY = 24  # checks; some servers say 304 for ever
CUT_OFF_TRIES = 8  # failed checks, after which a page that stops short is taken to be written so
_FEED_ADDRESS = re.compile(r"(?:\b|_)(?:rss2?|atom|feeds?|rdf)(?:\b|_)|\.xml\b", re.IGNORECASE)


@dataclass(kw_only=True)
class CheckContext:
    source: Source
    fetcher: Fetcher
    memory: SourceState
    baseline_status: BaselineStatus
    find: Callable[[Collection[Keys], Iterable[int]], list[StoredPosting]]
    now: float
    checks: int = 0  # good ones so far
    failures: int = 0  # since the last of those
    explain: bool = False
    shelf: FrontierStore = field(default_factory=FrontierStore)

    way: ResolvedKind = field(init=False)
    learned: bytes = field(init=False)
    status: int | None = None  # of the first reply
    size: int = 0
    seconds: float = 0.0
    _glanced: tuple[Request, Document] | None = None

    def __post_init__(self) -> None:
        self.way, self.learned = self.memory.way, self.memory.learned
        if 0 <= self.now - self.way.decided < WEEK:
            return
        kind = self.way.kind
        if self.way.via:
            kind, self.learned = "list", b""  # the source's own URL, which we go back to, is a page that led there
        if listing := self._board_listing():
            self.way = ResolvedKind("board", listing)
        else:
            kind = kind if self.source.kind == "auto" else self.source.kind
            self.way = replace(self.way, kind=kind, via=None, decided=0.0)

    def _board_listing(self) -> Request | None:
        if self.source.kind not in ("auto", "board") or self.source.items or self.source.select:
            return None
        from monitor.read.boards import listing_request

        return listing_request(self.source.url, self.source)

    @property
    def deciding(self) -> bool:
        return not self.way.decided

    def resumable(self, kind: str, keep_ledger: bool = False) -> SourceState:
        """The memory of a source that keeps what it has seen on the shelf, and so needs no ledger of it."""
        memory, way = self.memory, replace(self.way, kind=kind, decided=self.way.decided or self.now)
        ledger = memory.ledger if keep_ledger else replace(memory.ledger, rows={}, reverted=frozenset())
        return replace(memory, way=way, learned=self.learned, began=memory.began or self.now, leaves={}, ledger=ledger)

    def is_sitemap(self, starts: Sequence[Request]) -> Steps[bool]:
        """If that takes a look at the first page, the next `fetch` is given the same document."""
        if not (self.deciding and self.source.kind == "auto" and not self.way.via and len(starts) == 1):
            return self.way.kind == "sitemap"
        from monitor.read.sitemap import is_sitemap

        self._glanced = starts[0], (yield from self.fetch(starts[0]))
        if found := is_sitemap(self._glanced[1]):
            self.way = replace(self.way, kind="sitemap")
        return found

    def fetch_if_changed(
        self, request: Request, known: PageCache | None, plainly: bool = False
    ) -> Steps[tuple[PageCache, Document | None]]:
        """The page as it is to be remembered, and its document unless that is the one known."""
        document = yield from self.fetch(request, known if self.checks % UNCONDITIONAL_EVERY and not plainly else None)
        leaf = PageCache.of(document)
        if known and document.status == 304:
            return replace(known, etag=leaf.etag or known.etag, modified=leaf.modified or known.modified), None
        if known and leaf.body == known.body:
            return replace(known, etag=leaf.etag, modified=leaf.modified), None
        if not (self.way.ragged or self.explain) and kinds.is_cut_off(document):
            if self.failures < CUT_OFF_TRIES:
                raise SourceError("the page is cut off before its end", status=document.status, transient=True)
            self.way = replace(self.way, ragged=True)
        return leaf, document

    def fetch(self, request: Request, leaf: PageCache | None = None) -> Steps[Document]:
        glanced, self._glanced = self._glanced, None
        if glanced and glanced[0] == request:
            return glanced[1]
        source = self.source
        own = request.url == source.url
        robots = source.robots if source.robots is not None else not (own and self.way.kind == "feed")
        try:
            return (yield from self._get(request, leaf, robots))
        except Disallowed as refusal:
            if not (own and source.robots is None and self.way.kind is None and _FEED_ADDRESS.search(request.url)):
                raise
            # Only its content shows that a URL is a feed, which the user may read as any feed reader would.
            from monitor.read.feed import is_feed

            document = yield from self._get(request, leaf, robots=False)
            if not is_feed(document):
                raise refusal from None
            return document
        except SourceError as error:
            if self.way.kind != "board":
                raise
            from monitor.read.boards import explain_failure

            raise explain_failure(request, error) from None

    def _get(self, request: Request, leaf: PageCache | None, robots: bool) -> Steps[Document]:
        render = self.way.render or bool(self.source.browser)
        document = yield from self.fetcher.get(
            request,
            self.source,
            etag=leaf.etag if leaf else None,
            modified=leaf.modified if leaf else None,
            robots=robots,
            render=render and self.way.via is None,
        )
        self.status = self.status or document.status
        self.size += len(document.body)
        self.seconds += document.seconds
        return document

    def _context(self, page: int, learned: bytes, seen: frozenset[int] | None = None) -> Context:
        if seen is None:
            seen = frozenset(() if self.deciding else self.memory.ledger.rows)
        return Context(now=self.now, learned=learned, seen=seen, page=page, explain=self.explain)

    def read(
        self, document: Document, page: int = 1, learned: bytes | None = None, seen: frozenset[int] | None = None
    ) -> Reading:
        context = self._context(page, self.learned if learned is None else learned, seen)
        return kinds.read(self.way.kind or "page", document, self.source, context)

    def read_first(self, request: Request, document: Document) -> Steps[tuple[Request, Document, Reading]]:
        """Read the first page, and settle how the source is read. That may lead to another document."""
        from monitor.read.block_pages import Shell

        try:
            reading = self._recognise(document)
        except Shell:
            if document.rendered or not may_turn_to_browser(self.source):
                raise
            self.way = replace(self.way, render=True)
            document = yield from self.fetch(request)
            reading = self._recognise(document)
        if reading.instead:
            request = reading.instead
            self.way = replace(self.way, kind=reading.kind, via=request)
            document = yield from self.fetch(request)
            reading = self.read(document, learned=b"")
        elif self.deciding and reading.kind == "list" and (feed := (yield from self._feed_for(document, reading))):
            request, document, reading = feed
            self.way = replace(self.way, via=request)
        # A redesign is a reason to look for a feed or a board again, at the next check.
        decided = 0.0 if reading.relearned and not self.deciding else self.way.decided or self.now
        self.way, self.learned = replace(self.way, kind=reading.kind, decided=decided), reading.learned
        return request, document, reading

    def _recognise(self, document: Document) -> Reading:
        kind = self.way.kind
        if self.source.kind != "auto" or self.way.via or not (self.deciding or kind == "page"):
            return self.read(document)
        learned = self.learned if kind == "list" else b""
        # A source that has had postings is never taken for a page: a maintenance notice would pass as one.
        return kinds.recognise(document, self.source, self._context(1, learned)) or self.read(document)

    def _feed_for(self, page: Document, listed: Reading) -> Steps[tuple[Request, Document, Reading] | None]:
        source = self.source
        if source.kind != "auto" or source.select or source.items or source.form or source.complete:
            return None
        for url in kinds.advertised_feeds(page)[:FEEDS_TRIED]:
            try:
                document = yield from self.fetcher.get(Request(url), source, robots=source.robots is not False)
                feed = kinds.read("feed", document, source, self._context(1, b""))
            except SourceError:
                continue
            if _carries(feed, listed) and _carries(listed, feed):
                return Request(url), document, feed
        return None


def may_turn_to_browser(source: Source) -> bool:
    """For a page that turns out to be a JavaScript shell."""
    return source.kind == "auto" and source.browser is None and browser_available()


def _carries(one: Reading, other: Reading) -> bool:
    """Whether one has the other's latest postings. A site-wide feed has those of a section, but not the reverse."""
    links = {urls.canonical(row.url) for row in one.postings if row.url}
    latest = other.postings[: len(one.postings)]
    shared = sum(bool(row.url) and urls.canonical(row.url or "") in links for row in latest)
    return shared >= max(1, SAME_POSTINGS * len(latest))
