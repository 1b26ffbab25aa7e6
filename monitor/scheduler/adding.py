"""Trying a source: what would be read there, and taking its baseline as it is added."""

import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass

from msgspec.structs import replace

from monitor.check import details
from monitor.check.context import CheckContext
from monitor.check.matching import matches
from monitor.check.source import check, collect, contained
from monitor.check.state import decode, for_settings
from monitor.commit.alerts import searchable
from monitor.commit.writer import Writer
from monitor.compare import revising
from monitor.compare.postings import Arrival
from monitor.config import Config, edit, literal, make_source
from monitor.config.names import given_name
from monitor.config.values import Table
from monitor.fetch import Fetcher, host_of
from monitor.fetch.browser import INSTALL, browser_available
from monitor.fetch.steps import Steps
from monitor.model import (
    Context,
    Document,
    MonitorError,
    Posting,
    Reading,
    Source,
    SourceError,
    StoredPosting,
    UsageError,
)
from monitor.read import kinds
from monitor.read.block_pages import Shell
from monitor.scheduler.pool import finish
from monitor.store import postings, source_sync, sources
from monitor.store.database import Database
from monitor.store.lookups import Lookups

PAGES_READ_ON_ADD = 8  # each costs the user a second's wait


def _forgetful_fetcher(config: Config) -> closing[Fetcher]:
    """One whose robots.txt answers and holds reach no store."""
    facts: dict[str, bytes] = {}
    return closing(Fetcher(config.folder, facts.get, facts.__setitem__))


def preview(source: Source, config: Config) -> Reading:
    """The first page of a source, explained. Nothing is stored."""
    state, baseline_status = for_settings(None, source)
    with _forgetful_fetcher(config) as fetcher, contained():
        context = CheckContext(
            source=replace(source, max_pages=1, budget=1),
            fetcher=fetcher,
            state=state,
            baseline_status=baseline_status,
            find=lambda keys, ids: [],
            now=time.time(),
            explain=True,
        )
        collected = finish(collect(context))
    reading = replace(collected.first or Reading(kind=source.kind), postings=collected.snapshot.rows)
    if context.resolved.via:
        return replace(reading, notes=(f"Read through {context.resolved.via.url}", *reading.notes))
    return reading


def foresee(source: Source, row: Posting) -> tuple[bool | None, str]:
    """Whether `match` passes a previewed posting, and why. None if its own page, which is not read, would decide."""
    verdict, reason = matches(source, row, unread=bool(details.wanted(source, row)))
    return verdict, "its full text will decide" if verdict is None else reason


def preview_saved(document: Document, source: Source) -> Reading:
    reader_context = Context(now=time.time(), explain=True)
    with contained():
        if source.kind != "auto":
            return kinds.read(source.kind, document, source, reader_context)
        return kinds.recognise(document, source, reader_context) or kinds.read("page", document, source, reader_context)


def preview_posting(source: Source, config: Config, saved: Document | None) -> Reading:
    if saved:
        with contained():
            page = kinds.read_own_page(saved, source, time.time())
    else:
        with _forgetful_fetcher(config) as fetcher:
            read = finish(details.read_details(source, source.url, fetcher))
        if isinstance(read, MonitorError):
            raise read
        page = read
    return Reading(kind="posting", title=page.title, postings=(page,))


@dataclass(frozen=True)
class Added:
    name: str
    kind: str
    count: int
    matching: list[Posting]
    undecided: int  # postings whose own pages, left unread, may yet match
    note: str | None


def vetted(table: Table, config: Config) -> Source:
    """The source that a table would add, unless the config has it already."""
    source = make_source(table, config)
    for other in config.sources:
        if other.name == source.name:
            raise UsageError(f"a source is already named {source.name!r}")
        if other.url == source.url and not given_name(table):
            raise UsageError(f"that URL is already watched, as {other.name!r}; to watch it twice, give it a name")
    return source


def add(db: Database, config: Config, table: Table, *, read_pages: bool = True) -> Added:
    """Take a new source's baseline, then write it to the config. If it cannot be read, nothing is added."""
    source = vetted(table, config)
    source_sync.sync(db, (*config.sources, source), 0, host_of, time.time())
    row = source_sync.find(db, source.name)
    with closing(Lookups(db)) as lookups, closing(Fetcher(config.folder, lookups.load, lookups.save)) as fetcher:
        try:
            # A baseline alerts nothing, so it needs no channel's secrets. A source that comes back may have news.
            config = replace(config, notify=config.channels if row.last_checked else ())
            found = finish(check(source, row.id, fetcher, lookups))
            if found.state is None:
                Writer(db, lookups, config).commit([])  # what the host asked of us still holds
                raise MonitorError(f"{source.shown_url} was not added: {_obstacle(found.error)}")
            edit.add_sources(config.path, [{k: v for k, v in table.items() if v} | {"name": literal(source.name)}])
        except BaseException:
            source_sync.discard(db, row.id)
            source_sync.sync(db, config.sources, config.digest, host_of, time.time())
            raise
        Writer(db, lookups, config).commit([found])
        state = decode(sources.standing(db, row.id).memory) or found.state
        shown = _listed(db, state.seen.rows, found.changes.arrivals if found.changes else ())
        verdicts = finish(_verdicts(source, shown, fetcher, PAGES_READ_ON_ADD if read_pages else 0))
    matching = [posting.row for posting, verdict in zip(shown, verdicts, strict=True) if verdict]
    note = str(found.error) if found.error else found.note
    return Added(source.name, state.resolved.kind or source.kind, len(shown), matching, verdicts.count(None), note)


def _obstacle(error: SourceError | None) -> str:
    """The usual advice for a shell is to set a key, and this source is in no config to set it in."""
    if not isinstance(error, Shell):
        return str(error)
    remedy = "leave its kind to be worked out, or ask for the browser" if browser_available() else INSTALL
    return f"the page is drawn by JavaScript; {remedy}"


def _listed(db: Database, ids: dict[int, int], arrivals: Iterable[Arrival]) -> list[StoredPosting]:
    """The postings that a source shows, in its order. `ids` gives the posting for each row's hash."""
    known = postings.by_id(db, ids.values())
    # The store keeps neither where a board's detail is read, nor whether a row's text is whole.
    for arrival in arrivals:
        if stored := known.get(ids.get(arrival.row.row_hash, 0)):
            known[stored.id] = replace(stored, row=arrival.row)
    return [known[posting] for posting in dict.fromkeys(ids.values()) if posting in known]


def _verdicts(source: Source, shown: list[StoredPosting], fetcher: Fetcher, pages: int) -> Steps[list[bool | None]]:
    verdicts = []
    for known in shown:
        url = details.wanted(source, known.row)
        verdict, _ = matches(source, searchable(known), unread=bool(url))
        if verdict is None and url and pages:
            pages -= 1
            if isinstance(page := (yield from details.read_details(source, url, fetcher)), Posting):
                verdict, _ = matches(source, searchable(revising.from_page(known, page, retitle=False)[0]))
        verdicts.append(verdict)
    return verdicts
