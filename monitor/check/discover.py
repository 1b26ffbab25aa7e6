"""Walking a site's likeliest links, from any starting page, to where its openings or its news are listed."""

import dataclasses
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from urllib.parse import urljoin

from msgspec.structs import replace

from monitor.check import detect
from monitor.check.context import CheckContext
from monitor.check.state import ResolvedKind, SourceState
from monitor.fetch.steps import Steps
from monitor.kinds import BOARD, FEED, PAGE, SITEMAP, kind_named
from monitor.model import Document, Reading, Request, SourceError
from monitor.read import html
from monitor.read.discovery.leads import (
    STRONG,
    WORTH_TRYING,
    Address,
    Lead,
    is_section_page,
    key_of,
    leads_among,
    leads_on,
    names_section,
)
from monitor.read.discovery.subject import subject_of
from monitor.read.discovery.vocabulary import VOCABULARIES, Goal, normal
from monitor.read.formats import is_html
from monitor.read.lists.wording import says_nothing_is_listed

MAX_REQUESTS = 18  # robots.txt and redirects bring a search to about 20
MAX_DEPTH = 3  # links from the starting page
LEADS_PER_PAGE = 5
SECOND_OPINIONS = 2  # strong leads tried after a list is found, since that may be only a few featured openings
FRONT_PAGE = 12  # stories; a home page with fewer has only a box of the latest
SITEMAPS_READ = 3


@dataclass(frozen=True)
class Probe:
    """What one address turned out to be. It has a reading or an error."""

    lead: Lead
    resolved: ResolvedKind
    document: Document | None = None  # at the address itself, even if the postings were read through another
    reading: Reading | None = None
    error: SourceError | None = None

    @property
    def url(self) -> str:
        return self.lead.url

    @property
    def has_postings(self) -> bool:
        """Whether it is of a kind that has postings, although it may have none today."""
        return bool(self.reading and kind_named(self.reading.kind).has_postings)

    @property
    def count(self) -> int:
        return len(self.reading.row_hashes) if self.reading else 0

    @cached_property
    def root(self) -> html.Element | None:
        is_feed_or_sitemap = self.resolved.spec.detector and not self.resolved.via
        if self.document is None or is_feed_or_sitemap or not is_html(self.document):
            return None
        try:
            return html.parse(self.document)
        except SourceError:
            return None

    def leads(self, goal: Goal) -> list[Lead]:
        if self.root is None or self.document is None:
            return []
        return leads_on(self.root, self.document.url, html.base_url(self.root, self.document), goal)

    def is_section(self, goal: Goal) -> bool:
        return (
            self.root is not None and self.document is not None and is_section_page(goal, self.root, self.document.url)
        )

    @property
    def says_empty(self) -> bool:
        return self.root is not None and says_nothing_is_listed(html.text_of(self.root))

    def lists(self, goal: Goal) -> bool:
        """Whether its postings are what is wanted."""
        if not (self.reading and self.has_postings):
            return False
        if self.resolved.spec is BOARD:
            return goal == "jobs"
        subject = subject_of(self.reading.postings)
        if self.resolved.spec is FEED and not self.resolved.via:
            return goal == subject or (self.lead.kind == FEED.name and subject != "jobs" and self.count > 0)
        # No list of words knows every trade, so the rows of a page that is called "Vacancies" are taken for that.
        address = Address.of(self.url)
        named = any(VOCABULARIES[goal].listing.search(label) for label in (normal(self.lead.text), address.name))
        return goal == subject or (self.is_section(goal) and (named or goal == "news") and self.count > 0)


@dataclass
class Search:
    """One search from a source's own URL. It asks for no address twice, whatever the number of goals."""

    context: CheckContext
    budget: int = MAX_REQUESTS
    probes: dict[str, Probe] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.context.searching = True
        self._limit = len(self.context.documents) + self.budget
        self._failed = 0

    @property
    def requests_left(self) -> int:
        return self._limit - len(self.context.documents) - self._failed

    @property
    def errors(self) -> list[Probe]:
        return [probe for probe in self.probes.values() if probe.error]

    def start(self) -> Steps[Probe]:
        return self.probe(Lead(self.context.source.url, 0.0))

    def probe(self, lead: Lead) -> Steps[Probe]:
        """Read an address as a new source would be read, without the selectors that are for the postings' page."""
        if known := self.probes.get(key_of(lead.url)):
            return known
        source = replace(self.context.source, kind="auto", select=None, items=None, ignore=(), fields={})
        resolved = detect.at_address(ResolvedKind(lead.kind, found_url=lead.url), source)
        context = dataclasses.replace(self.context, source=source, state=SourceState(), resolved=resolved, learned=b"")
        request, document = resolved.via or Request(lead.url), None
        try:
            document = yield from context.fetch(request)
            found = yield from detect.from_first_page(context, request, document)
            probe = Probe(lead, found.resolved, found.document if found.resolved.render else document, found.reading)
        except SourceError as error:
            self._failed += document is None
            probe = Probe(lead, resolved, document, error=error)
        self.context.size, self.context.seconds = context.size, context.seconds
        self.context.status = self.context.status or context.status
        self.probes[key_of(lead.url)] = probe
        if document:
            self.probes.setdefault(key_of(document.url), probe)
        return probe

    def best(self, goal: Goal, guess: bool = True) -> Steps[Probe | None]:
        """The address to watch: the best list that can be found, or else the page where one is likeliest to appear."""
        return next(iter(self.ranked((yield from self.walk(goal, guess=guess)), goal)), None)

    def ranked(self, probes: list[Probe], goal: Goal) -> list[Probe]:
        """The lists among them, best first. With no list, the one page where it is likeliest to appear."""
        lists = [probe for probe in probes if probe.lists(goal)]
        if lists:
            return sorted(lists, key=lambda probe: self._worth(probe, goal), reverse=True)
        pages = [probe for probe in probes if probe.reading and probe.is_section(goal)]
        return sorted(pages, key=lambda probe: (probe.says_empty, probe.lead.score), reverse=True)[:1]

    def _worth(self, probe: Probe, goal: Goal) -> tuple[float, ...]:
        """For ranking lists. The one that is watched already keeps its place for as long as the site leads to it."""
        watched = probe.url == self.context.state.resolved.found_url and probe.count > 0
        if goal == "news":
            return watched, probe.lead.score or (STRONG if self._suffices(probe, goal) else 0.0)
        more = bool(probe.reading and probe.reading.next)
        board = probe.resolved.spec is BOARD
        return watched, probe.count * (3 if more else 1) * (1.5 if board else 1), probe.lead.score

    def walk(self, goal: Goal, *, guess: bool = True, exhaustive: bool = False, spare: int = 0) -> Steps[list[Probe]]:
        """Try leads, best first, until the list is found or only `spare` requests are left."""
        start = yield from self.start()
        tried = [start]
        if exhaustive or not self._suffices(start, goal):
            yield from self._try(self._onward(start, goal), tried, goal, exhaustive, spare)
        if guess and start.root is not None and not any(probe.lists(goal) or probe.says_empty for probe in tried):
            yield from self._try((yield from self._unlinked(start, goal, spare)), tried, goal, exhaustive, spare)
        return tried

    def _try(self, leads: list[Lead], tried: list[Probe], goal: Goal, exhaustive: bool, spare: int) -> Steps[None]:
        queue, opinions = [(lead, 1) for lead in leads], SECOND_OPINIONS
        while queue and self.requests_left > spare:
            lead, depth = queue.pop(max(range(len(queue)), key=lambda index: queue[index][0].score))
            # A home page's box of the latest news is no reason to stop looking for the news room.
            found = not exhaustive and any(probe.count and probe.lists(goal) for probe in tried[goal == "news" :])
            if found and (lead.score < STRONG or not opinions):
                return
            probe = yield from self.probe(lead)
            if any(probe is other for other in tried):
                continue
            tried.append(probe)
            opinions -= found
            if not exhaustive and self._suffices(probe, goal):
                return
            if depth < MAX_DEPTH:
                queue += [(onward, depth + 1) for onward in self._onward(probe, goal)]

    def _suffices(self, probe: Probe, goal: Goal) -> bool:
        """Whether it is so surely the whole list that no other lead need be tried."""
        if not (probe.count and probe.lists(goal)):
            return False
        own = probe.url == self.context.source.url
        if goal == "news":
            return not own or probe.count >= FRONT_PAGE or probe.root is None or probe.is_section(goal)
        # A query in the user's own address is a filter that they chose.
        return probe.resolved.spec is BOARD or probe.root is None or (own and "?" in probe.url)

    def _onward(self, probe: Probe, goal: Goal) -> list[Lead]:
        """A page's best leads. A wrong turn, or another site's home page, leads to someone else's postings."""
        own = probe.url == self.context.source.url
        foreign = Address.of(probe.url).owner != Address.of(self.context.source.url).owner
        if not (own or probe.is_section(goal) or probe.lead.score >= (STRONG if foreign else 2 * WORTH_TRYING)):
            return []
        rows = (
            {key_of(row.url) for row in probe.reading.postings if row.url}
            if probe.reading and probe.lists(goal)
            else ()
        )
        leads = (lead for lead in probe.leads(goal) if key_of(lead.url) not in rows)
        return list(islice(leads, LEADS_PER_PAGE))

    def _unlinked(self, start: Probe, goal: Goal, spare: int) -> Steps[list[Lead]]:
        """Where the links lead to no list: the site's sitemap, and the addresses that most sites use."""
        home = start.document.url if start.document else start.url
        leads = [Lead(urljoin(home, path), WORTH_TRYING) for path in VOCABULARIES[goal].usual_paths]
        sitemaps = [urljoin(home, "/sitemap.xml")]
        for _ in range(SITEMAPS_READ):
            if not sitemaps or self.requests_left < spare + 2:
                break
            probe = yield from self.probe(Lead(sitemaps.pop(0), 0.0, kind=SITEMAP.name))
            if probe.reading and probe.resolved.spec is not PAGE:
                children = [url for url, _ in probe.reading.children]
                sitemaps += sorted(children, key=lambda url: (not names_section(goal, _file(url)), "page" not in url))
                leads += leads_among((row.url for row in probe.reading.postings if row.url), home, goal)[
                    :LEADS_PER_PAGE
                ]
        return leads


def _file(url: str) -> str:
    return normal(url.rpartition("/")[2])
