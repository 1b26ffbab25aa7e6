"""What a search learns of one address."""

from dataclasses import dataclass
from functools import cached_property

from monitor.check.state import ResolvedKind
from monitor.documents import html
from monitor.documents.formats import is_html
from monitor.kinds import FEED, kind_named
from monitor.model import Document, Reading, SourceError
from monitor.read.discovery.leads import hubs_on, is_section_page, leads_on
from monitor.read.discovery.ranking import Address, Lead
from monitor.read.discovery.subject import subject_of
from monitor.read.discovery.vocabulary import VOCABULARIES, Goal, normal
from monitor.read.phrases import says_nothing_is_listed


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
        """Whether the address is of a kind that has postings, although it may have none today."""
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

    def hubs(self) -> list[Lead]:
        if self.root is None or self.document is None:
            return []
        return hubs_on(self.root, self.document.url, html.base_url(self.root, self.document))

    def is_section(self, goal: Goal) -> bool:
        return (
            self.root is not None and self.document is not None and is_section_page(goal, self.root, self.document.url)
        )

    @property
    def says_empty(self) -> bool:
        return self.root is not None and says_nothing_is_listed(html.text_of(self.root))

    def lists(self, goal: Goal) -> bool:
        """Whether the address lists what is wanted: jobs, or news."""
        if not (self.reading and self.has_postings):
            return False
        if self.resolved.spec.only_jobs:
            return goal == "jobs"
        subject = subject_of(self.reading.postings)
        if self.resolved.spec is FEED and not self.resolved.via:
            return goal == subject or (self.lead.kind == FEED.name and subject != "jobs" and self.count > 0)
        # No list of words knows every trade, so the rows of a page that is called "Vacancies" are taken for that.
        address = Address.of(self.url)
        named = any(VOCABULARIES[goal].listing.search(label) for label in (normal(self.lead.text), address.name))
        return goal == subject or (self.is_section(goal) and (named or goal == "news") and self.count > 0)
