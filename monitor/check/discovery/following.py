"""What `auto` follows unasked: a page's frames, and the links of a careers page that only leads to its openings."""

from monitor.blocks import text_size
from monitor.check.discovery.probe import Probe
from monitor.check.discovery.site_search import SiteSearch
from monitor.documents import html
from monitor.fetch.steps import Steps
from monitor.read.discovery.ranking import STRONG, Lead
from monitor.read.frames import INTRODUCTION, content_frames
from monitor.urls import page_key

FRAME_DEPTH = 2  # a frameset's frame is often another frameset


def follow(search: SiteSearch) -> Steps[Probe | None]:
    """Find the list that the source's own page has, frames or links to. None if there is none."""
    start = yield from search.start()
    if start.resolved.via or start.lists("jobs") or (start.has_postings and not start.is_section("jobs")):
        return start
    if start.is_section("jobs") and not ("?" in start.url and start.has_postings):
        found = yield from search.best("jobs", guess=False)
        named = found and found.lead.score >= STRONG and not (start.has_postings or start.says_empty)
        if found and (found.lists("jobs") or (named and not found.has_postings)):
            return found
    if start.has_postings:
        return start
    return (yield from _framed(search, start, FRAME_DEPTH))


def _framed(search: SiteSearch, page: Probe, depth: int) -> Steps[Probe | None]:
    """Find the list in one of a page's frames. A frameset that has no list gives its frame with the most text."""
    frames = []
    for url in _frames_of(page):
        frame = yield from search.probe(Lead(url, STRONG, "frame"))
        if not frame.has_postings and depth > 1:
            frame = (yield from _framed(search, frame, depth - 1)) or frame
        if frame.has_postings:
            return frame
        frames += [frame] if frame.reading else []
    is_frameset = page.root is not None and page.root.find(".//frameset") is not None
    return max(frames, key=_size, default=None) if is_frameset else None


def _size(page: Probe) -> int:
    return text_size(page.reading.blocks) if page.reading else 0


def _frames_of(page: Probe) -> list[str]:
    if page.root is None or page.document is None or _size(page) > INTRODUCTION:
        return []
    return content_frames(page.root, html.base_url(page.root, page.document))


def has_content_frames(search: SiteSearch) -> bool:
    start = search.probes.get(page_key(search.context.source.url))
    return bool(start and not search.context.resolved.found_url and _frames_of(start))
