"""One check of one source: fetch, read, compare. It writes nothing; `commit` stores what it found."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from msgspec.structs import replace

from monitor import urls
from monitor.check import state as memories
from monitor.check.collected import Collected
from monitor.check.context import CheckContext
from monitor.check.paging import gather
from monitor.check.state import SourceState
from monitor.compare.postings import Changes, Finder, compare_postings
from monitor.crawl.frontier import FrontierDelta, FrontierStore
from monitor.fetch import Fetcher
from monitor.fetch.steps import Steps
from monitor.model import Block, MonitorError, Source, SourceError
from monitor.store import frontier, postings, sources, versions
from monitor.store.database import StoreError
from monitor.store.lookups import Lookups
from monitor.store.sources import SourceStatus

log = logging.getLogger(__name__)

DETOUR_FAILURES = 2  # of the feed or board read in a page's place, before the page is asked where its postings went


@dataclass(kw_only=True)
class Check:
    """What a check found."""

    source: Source
    was: SourceStatus
    time: float
    status: int | None = None
    size: int = 0
    seconds: float = 0.0
    error: SourceError | None = None  # with `memory`, only some pages failed
    memory: SourceState | None = None  # None if nothing could be read
    baseline: bool = False
    title: str | None = None
    note: str | None = None
    window: int = 0
    changes: Changes | None = None  # of a source of postings
    filing: FrontierDelta | None = None  # of a sitemap or a crawl
    version: tuple[Block, ...] | None = None  # of a page, if it is to be kept
    diff: str | None = None
    changed_text: str = ""
    unsettled: bool = False  # a page's edit awaits a second look

    @property
    def eventful(self) -> bool:
        """Whether storing it may have queued an alert or an errand."""
        changes = self.changes
        news = changes and (changes.arrivals or changes.edits or changes.closed)
        return bool(self.error or self.was.failures or self.diff or (news and not self.baseline))


@contextmanager
def contained() -> Iterator[None]:
    """Make whatever one source provokes, a fault of ours included, that source's failure and no other's."""
    try:
        yield
    except (SourceError, StoreError):
        raise
    except MonitorError as error:
        raise SourceError(str(error)) from error
    except Exception as error:
        log.debug("an unexpected fault", exc_info=True)
        raise SourceError(f"monitor could not read this ({type(error).__name__}); please report it") from error


def check(source: Source, source_id: int, fetcher: Fetcher, lookups: Lookups) -> Steps[Check]:
    found = Check(source=source, was=lookups.ask(sources.standing, source_id), time=time.time())
    try:
        with contained():
            yield from _check(found, fetcher, lookups)
    except SourceError as error:
        found.error, found.status, found.memory = error, error.status or found.status, None
    found.time = time.time()
    return found


def _check(found: Check, fetcher: Fetcher, lookups: Lookups) -> Steps[None]:
    was = found.was
    memory, baseline_status = memories.for_settings(memories.recall(was.memory), found.source)
    if memory.way.via and was.failures >= DETOUR_FAILURES:
        memory = replace(memory, way=replace(memory.way, decided=0.0))
    visit = CheckContext(
        source=found.source,
        fetcher=fetcher,
        memory=memory,
        baseline_status=baseline_status,
        find=lambda keys, ids: lookups.ask(postings.candidates, was.id, keys, ids),
        now=found.time,
        checks=was.good_checks,
        failures=was.failures,
        shelf=FrontierStore(
            lambda keys: lookups.ask(frontier.by_key, was.id, keys),
            lambda lane, after, limit: lookups.ask(frontier.in_lane, was.id, lane, after, limit),
        ),
    )
    try:
        collected = yield from gather(visit)
    finally:
        found.status, found.size, found.seconds = visit.status, visit.size, visit.seconds
    found.error, found.note, found.window = collected.trouble, collected.note, collected.window
    found.title = collected.first.title if collected.first else None
    found.filing = collected.filing
    found.baseline = baseline_status == "baseline"
    if visit.way.kind == "page":
        found.memory = _compare_page(found, collected, lookups)
        return

    shown = collected.shown
    if memory.way.kind == "page":
        blocks = lookups.ask(versions.latest, was.id)
        shown = replace(shown, backlog=shown.backlog | _already_on_page(collected, blocks or ()))
    find = _by_address(visit.find) if collected.by_address else visit.find
    changes = compare_postings(shown, collected.memory.ledger, find, was.last_good or 0.0, found.time)
    if collected.filing and not shown.complete:  # the frontier has the marks of all else that was shown
        rows = {
            row.row_hash: changes.ledger.rows[row.row_hash] for row in shown.rows if row.row_hash in changes.ledger.rows
        }
        changes = replace(changes, ledger=replace(changes.ledger, rows=rows))
    found.changes = changes
    news = any(not arrival.baseline for arrival in changes.arrivals)
    newest_first = changes.leads if news else collected.memory.newest_first
    found.memory = replace(collected.memory, ledger=changes.ledger, newest_first=newest_first)


def _by_address(find: Finder) -> Finder:
    return lambda keys, ids: find([replace(key, title=0) for key in keys], ids)


def _compare_page(found: Check, collected: Collected, lookups: Lookups) -> SourceState:
    if collected.first is None:
        return collected.memory
    from monitor.compare.page import compare_page

    blocks, before = collected.first.blocks, lookups.ask(versions.latest, found.was.id)
    if before is None or collected.shown.baseline_status in ("moved", "reselected"):
        found.version = None if blocks == before else blocks
        return collected.memory
    verdict = compare_page(before, blocks, collected.memory.page, found.time)
    found.unsettled = verdict.unsettled
    if verdict.diff:
        found.version, found.diff, found.changed_text = blocks, verdict.diff, verdict.changed_text
    return replace(collected.memory, page=verdict.memory, leaves={} if verdict.unsettled else collected.memory.leaves)


def _already_on_page(collected: Collected, blocks: tuple[Block, ...]) -> frozenset[int]:
    """When a page turns out to be a list, what it showed while we watched it as a page is not new."""
    links = {urls.canonical(link) for block in blocks for link in block.links}
    texts = {block.text for block in blocks}
    rows = collected.shown.rows
    return frozenset(
        row.row_hash for row in rows if (urls.canonical(row.url) in links if row.url else row.title in texts)
    )
