"""Discovery for the commands and the web page: what a site offers, which boards a name has, and many baselines."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from queue import Queue
from typing import Any, NamedTuple

from msgspec import Struct

from monitor.check.context import CheckContext
from monitor.check.discovery.probe import Probe
from monitor.check.discovery.site_search import SiteSearch
from monitor.check.preview import storeless_fetcher
from monitor.check.source import check, contained
from monitor.commit.writer import Writer
from monitor.config import Config, literal, make_source
from monitor.fetch import Fetcher, host_of
from monitor.fetch.steps import Steps, finish
from monitor.kinds import kind_named
from monitor.model import Document, Source, SourceError
from monitor.read import html
from monitor.read.boards import guessed_urls
from monitor.read.discovery.leads import best_first, leads_on
from monitor.read.discovery.vocabulary import VOCABULARIES, Goal
from monitor.scheduler.config_file import store_sources
from monitor.scheduler.pool import HostThreadPool
from monitor.scrubbing import scrub
from monitor.store import source_sync
from monitor.store.database import Database
from monitor.store.lookups import Lookups

EXAMPLES = 3  # titles shown of each list, by which the user knows it
MAX_NAMES = 500  # in one import; each is tried on a dozen boards, a second apart

Progress = Callable[[], None]  # called as each piece of work ends


class Offer(Struct, frozen=True):
    """An address that is worth watching. What has not been read has no count, and perhaps no kind."""

    url: str
    kind: str | None
    title: str | None
    count: int | None
    find: Goal | None = None  # whether it holds jobs or news
    examples: tuple[str, ...] = ()


class Baseline(Struct, frozen=True):
    """How a new source's first check went."""

    name: str
    url: str | None  # where its postings were found
    kind: str | None
    count: int | None
    problem: str | None  # why it needs the user's help


def discover(source: Source, config: Config) -> list[Offer]:
    """What is worth watching from the source's URL, best first: what `find` names, or else jobs and news."""
    with storeless_fetcher(config) as fetcher, contained():
        return finish(_offers(SiteSearch(_context(source, fetcher))))


def _context(source: Source, fetcher: Fetcher) -> CheckContext:
    return CheckContext(source=source, fetcher=fetcher, now=time.time())


def _offers(search: SiteSearch) -> Steps[list[Offer]]:
    source, start = search.context.source, (yield from search.start())
    goals = [source.find] if source.find else list(VOCABULARIES)
    offers: dict[str, Offer] = {}
    for goal in goals:
        spare = 0 if goal == goals[-1] else search.requests_left // 2
        probes = yield from search.walk(goal, exhaustive=True, spare=spare)
        for probe in search.ranked(probes, goal):
            offers.setdefault(probe.url, _offer(probe, goal, source))
    if start.has_postings and not source.find:
        offers.setdefault(start.url, _offer(start, None, source))
    if start.error and not offers:
        raise start.error
    return sorted(offers.values(), key=lambda offer: not kind_named(offer.kind).has_postings)


def _offer(probe: Probe, goal: Goal | None, source: Source) -> Offer:
    reading = probe.reading
    url = source.shown_url if probe.url == source.url else scrub(probe.url, source.secrets)
    examples = tuple(row.title for row in reading.postings[:EXAMPLES]) if reading else ()
    return Offer(url, probe.resolved.kind, (reading and reading.title) or probe.lead.text, probe.count, goal, examples)


def discover_saved(document: Document, find: Goal | None) -> list[Offer]:
    """The addresses that a search from a saved page would try, best first. No request is made."""
    with contained():
        root = html.parse(document)
        base = html.base_url(root, document)
        goals = {
            lead: goal
            for goal in ([find] if find else VOCABULARIES)
            for lead in leads_on(root, document.url, base, goal)
        }
    goal_of = {lead.url: goal for lead, goal in goals.items()}
    return [Offer(lead.url, lead.kind, lead.text or None, None, goal_of[lead.url]) for lead in best_first(goals, "")]


class NamedBoards(NamedTuple):
    offers: list[Offer]  # those with most openings first; any of them may be a namesake's
    unanswered: int  # boards that failed in a way which says nothing about the name


def boards_named(names: Sequence[str], config: Config, progress: Progress = lambda: None) -> dict[str, NamedBoards]:
    """Try each employer's name on the boards whose addresses are names."""
    guesses = [(name, make_source({"url": literal(url)}, config)) for name in names for url in guessed_urls(name)]
    offers: dict[str, list[Offer]] = {name: [] for name in names}
    left, unanswered = {name: len(guessed_urls(name)) for name in names}, dict.fromkeys(names, 0)
    with storeless_fetcher(config) as fetcher:
        tasks = [(source, SiteSearch(_context(source, fetcher)).start()) for _, source in guesses]
        for index, probe in _together(tasks):
            name, source = guesses[index]
            if isinstance(probe, Probe) and probe.lists("jobs"):
                offers[name].append(_offer(probe, "jobs", source))
            unanswered[name] += not isinstance(probe, Probe) or bool(probe.error and probe.error.transient)
            left[name] -= 1
            if not left[name]:
                progress()
    return {
        name: NamedBoards(sorted(found, key=lambda offer: (-(offer.count or 0), offer.url)), unanswered[name])
        for name, found in offers.items()
    }


def take_baselines(
    db: Database, config: Config, names: Sequence[str], progress: Progress = lambda: None
) -> list[Baseline]:
    """Check the named sources of the config at once, and store what is found. A run may be at work meanwhile."""
    store_sources(db, config)
    ids, wanted = source_sync.ids_by_name(db), set(names)
    chosen = [source for source in config.sources if source.name in wanted]
    results: dict[int, Baseline] = {}
    with closing(Lookups(db)) as lookups, closing(Fetcher(config.folder, lookups.load, lookups.save)) as fetcher:
        writer = Writer(db, lookups, config)
        for index, found in _together([(each, check(each, ids[each.name], fetcher, lookups)) for each in chosen]):
            source = chosen[index]
            if isinstance(found, Exception) and not isinstance(found, SourceError):
                raise found
            if isinstance(found, SourceError) or found.state is None:
                results[index] = Baseline(source.name, None, None, None, str(getattr(found, "error", found)))
            else:
                state, lists = found.state, found.state.resolved.spec.has_postings
                problem = str(found.error) if found.error else "; ".join(state.warnings) or None
                kind, count = found.found_url and state.resolved.kind, len(state.seen.rows) if lists else 0
                results[index] = Baseline(source.name, found.found_url, kind, count if kind else None, problem)
            if not isinstance(found, Exception):
                writer.commit([found])
            progress()
    return [results[index] for index in sorted(results)]


def _together(tasks: Sequence[tuple[Source, Steps[Any]]]) -> Iterator[tuple[int, Any]]:
    """Each task's index with its result or its exception, as they end. Hosts are paced as in a run."""
    ended = Queue[tuple[int, Any]]()
    with closing(HostThreadPool()) as pool:
        for index, (source, steps) in enumerate(tasks):
            pool.submit(host_of(source.url), steps, lambda result, index=index: ended.put((index, result)))  # type: ignore[misc]
        for _ in tasks:
            yield ended.get()
