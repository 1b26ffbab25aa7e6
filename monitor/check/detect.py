"""Deciding how a source is read. Each function returns a frozen result, which its caller adopts."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from monitor import urls
from monitor.check.context import CheckContext, may_turn_to_browser
from monitor.check.state import ResolvedKind, SourceState
from monitor.fetch.steps import Steps
from monitor.kinds import BOARD, FEED, LIST, SITEMAP
from monitor.model import WEEK, Document, Reading, Request, Source, SourceError
from monitor.read import kinds

SAME_POSTINGS = 0.8  # how much of a page's list its feed must carry, and the page of the feed's, to stand in for it
FEEDS_TRIED = 2
BOARD_STEPS = 4  # an employer's page, the page with the tokens, the listing and its fallback
VIA_FAILURES = 2  # of the feed or board read in a page's place, before the page is asked where its postings went


class Detected(NamedTuple):
    """How the source is read, and the first page of its postings."""

    resolved: ResolvedKind
    request: Request
    document: Document
    reading: Reading


def from_settings(state: SourceState, source: Source, failures: int, now: float) -> tuple[ResolvedKind, bytes]:
    """What is known before any request, and the reader's state that still applies."""
    last = state.resolved
    if 0 <= now - last.decided < WEEK and not (last.via and failures >= VIA_FAILURES):
        return last, state.learned
    # A decision starts again from the source's own URL. If that led elsewhere, it is a page with postings behind it.
    kind, learned = (LIST.name, b"") if last.via else (last.kind, state.learned)
    if source.kind in ("auto", BOARD.name) and not (source.items or source.select):
        from monitor.read.boards import listing_request

        if listing := listing_request(source.url, source):
            return ResolvedKind(BOARD.name, listing), learned
    return replace(last, kind=kind if source.kind == "auto" else source.kind, via=None, decided=0.0), learned


def from_first_bytes(context: CheckContext, starts: Sequence[Request]) -> Steps[ResolvedKind]:
    """Tell a sitemap, which has a collector of its own, from the kinds that are read page by page."""
    resolved = context.resolved
    if not context.deciding or context.source.kind != "auto" or resolved.via or starts != [Request(starts[0].url)]:
        return resolved
    from monitor.read.sitemap import is_sitemap

    document = context.prefetched[starts[0].url] = yield from context.fetch(starts[0])
    if is_sitemap(document):
        return replace(resolved, kind=SITEMAP.name)
    return replace(resolved, kind=LIST.name) if resolved.spec is SITEMAP else resolved


def from_first_page(context: CheckContext, request: Request, document: Document) -> Steps[Detected]:
    """Read the first page, and settle how the source is read. That may lead to another document."""
    found = yield from _read_own(context, request, document)
    if found.reading.kind == BOARD.name:
        found = yield from _to_listing(context, found)
    elif context.deciding and found.reading.kind == LIST.name:
        found = (yield from _equal_feed(context, found)) or found
    # A redesign is a reason to look for a feed or a board again, at the next check.
    decided = 0.0 if found.reading.relearned and not context.deciding else context.resolved.decided or context.now
    return found._replace(resolved=replace(found.resolved, kind=found.reading.kind, decided=decided))


def _read_own(context: CheckContext, request: Request, document: Document) -> Steps[Detected]:
    from monitor.read.block_pages import Shell

    try:
        return Detected(context.resolved, request, document, _recognise(context, document))
    except Shell:
        if document.rendered or not may_turn_to_browser(context.source):
            raise
    resolved = replace(context.resolved, render=True)
    document = yield from context.fetch(request, resolved=resolved)
    return Detected(resolved, request, document, _recognise(context, document))


def _recognise(context: CheckContext, document: Document) -> Reading:
    settled = not context.deciding and context.kind.has_postings
    if context.source.kind != "auto" or context.resolved.via or settled:
        return context.read(document)
    # A source that has had postings is never taken for a page: a maintenance notice would pass as one.
    reading = kinds.recognise(document, context.source, context.reader_context(1, context.learned))
    return reading or context.read(document)


def _to_listing(context: CheckContext, found: Detected) -> Steps[Detected]:
    """Follow a board from page to page until its jobs are reached. `via` is the last step that can be taken again."""
    via, expires = found.resolved.via, False
    for _ in range(BOARD_STEPS):
        # The request that was answered differs from the one made if the board fell back to its other listing.
        request = found.document.request or found.request
        via = request if request.tenant and not expires else via
        if not found.reading.instead:
            return found._replace(request=request, resolved=replace(found.resolved, via=via))
        expires = found.reading.instead_expires
        found = yield from _read_instead(context, found, found.reading.instead)
    raise SourceError("the board's pages lead from one to another, and never to its jobs", transient=True)


def _read_instead(context: CheckContext, found: Detected, request: Request) -> Steps[Detected]:
    kind = found.reading.kind
    resolved = replace(found.resolved, kind=kind, via=request, render=False)
    document = yield from context.fetch(request, resolved=resolved)
    reading = kinds.read(kind, document, context.source, context.reader_context(1, b""))
    return Detected(resolved, request, document, reading)


def _equal_feed(context: CheckContext, page: Detected) -> Steps[Detected | None]:
    """The feed that a list advertises, if the two have the same postings."""
    source = context.source
    if source.kind != "auto" or source.select or source.items or source.form or source.complete:
        return None
    for url in kinds.advertised_feeds(page.document)[:FEEDS_TRIED]:
        try:
            document = yield from context.fetcher.get(Request(url), source, robots=source.robots is not False)
            feed = kinds.read(FEED.name, document, source, context.reader_context(1, b""))
        except SourceError:
            continue
        if _carries(feed, page.reading) and _carries(page.reading, feed):
            return Detected(replace(page.resolved, via=Request(url), render=False), Request(url), document, feed)
    return None


def _carries(one: Reading, other: Reading) -> bool:
    """Whether one has the other's latest postings. A site-wide feed has those of a section, but not the reverse."""
    links = {urls.canonical(row.url) for row in one.postings if row.url}
    latest = other.postings[: len(one.postings)]
    shared = sum(bool(row.url) and urls.canonical(row.url or "") in links for row in latest)
    return shared >= max(1, SAME_POSTINGS * len(latest))
