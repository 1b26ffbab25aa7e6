"""The entries that a page's links do not tell apart, and when they stand in for the linked ones."""

import re
from collections import Counter
from functools import cached_property
from itertools import chain, islice
from typing import NamedTuple

from monitor.documents.html import HEADINGS
from monitor.read import phrases
from monitor.read.areas import flat_text, size_of
from monitor.read.lists import state
from monitor.read.lists.dated_entries import dated_rows, dated_sections
from monitor.read.lists.features import in_a_sentence, is_a_story
from monitor.read.lists.gather import Entry
from monitor.read.lists.groups import MANY, PATTERN
from monitor.read.lists.links import Link, Page
from monitor.read.lists.openings import Openings, title_hash
from monitor.read.lists.pieces import pieces_of
from monitor.read.lists.posting_links import Selection
from monitor.read.lists.rows import Row
from monitor.read.lists.sections import MOST_LINKS, TitledSection, rows_under, sections_of
from monitor.read.lists.state import Learned

HEADLINE_SHARE = 0.3  # of a dated row's text; a shorter link is part of what the row says
# An opening's place in the list and its number of posts change while it stays the same opening.
_COUNTS = re.compile(
    r"^(?:[(（]?(?:\d\d?|[一二三四五六七八九十]{1,2})(?:[)）、]|\.(?!\d)) ?)| ?[(（]?\d+ ?[名人][)）]?$"
)


class Unlinked(NamedTuple):
    row: Row
    title: str | None  # None if it is to be found in the row
    url: str | None
    job: bool = False


class UnlinkedList:
    """`entries` replace the linked rows, and are empty if the links tell as many postings apart."""

    def __init__(self, page: Page, selection: Selection, learned: Learned | None) -> None:
        self._page, self._selection, self._learned = page, selection, learned
        self._chosen = {entry.link.element: entry.link for entry in selection.entries}
        self.title_templates = learned.title_templates if learned else ()
        self.passed_titles = learned.passed_titles if learned else b""
        self.entries = (self._openings() if page.about_jobs else []) or self._dated()

    def _openings(self) -> list[Unlinked]:
        """A careers page's openings, if they are more than its linked jobs and include them."""
        named = (entry.link for entry in self._selection.entries if not _is_only_a_label(entry))
        jobs = [link for link in named if self._selection.settled or _may_be_a_job(link)]
        if not may_have_openings(self._page, jobs):
            return []
        found = self._choose_openings()
        held = list(map(self._links_in, found))
        within = set(chain(*held))
        if len(found) <= len(jobs) or not all(link in within for link in jobs if link.titled):
            return []
        if any(sum(link.titled for link in links) > 1 for links in held):  # a department
            return []
        titled = (len(links) == 1 and s.title in links[0].text for s, links in zip(found, held, strict=True))
        if all(titled) and self._selection.has_jobs:
            return []
        return [self._entry(section, job=True) for section in found]

    @cached_property
    def _sections(self) -> list[TitledSection]:
        return sections_of(self._page)

    def _choose_openings(self) -> list[TitledSection]:
        """The sections that are openings. The next check is to know how they were written, and the other titles."""
        openings = Openings(self._page, self._sections)
        found = openings.chosen(self.title_templates, set(state.unpack(self.passed_titles)))
        templates = dict.fromkeys([*(section.template for section in found), *self.title_templates])
        self.title_templates = tuple(templates)[: state.MOST_LAYOUTS]
        self.passed_titles = state.pack(sorted(map(title_hash, set(openings.sections).difference(found))))
        return found

    def _dated(self) -> list[Unlinked]:
        """The page's dated entries, if the linked list is doubtful, or too short to be all that there is."""
        selection, learned = self._selection, self._learned
        if selection.still_there or (selection.sure and len(self._chosen) >= PATTERN and self._is_one_list()):
            return _partly_linked(self._page, selection.entries)
        found, asides = self._dated_entries()
        others = [entry for entry in selection.entries if entry.link not in asides]
        within = {anchor for entry in found for part in entry.row for anchor in part.iter("a")}
        apart = (entry for entry in others if entry.link.element not in within)
        dated = list(filter(_is_dated, apart))
        if selection.sure and (len(dated) > 1 or any(entry.link.titled for entry in dated)):
            return []
        least = 1 if learned and learned.unlinked else max(PATTERN, len(others) + any(map(is_specific, others)))
        return _without_shared_links(found) if len(found) >= least else []

    def _is_one_list(self) -> bool:
        """Whether the chosen links are a list, and not a few odd ones that were gathered round a good one."""
        choice = self._selection.choice
        return not (choice and choice.lead) or len(choice.lead.links) >= PATTERN or len(self._chosen) >= MANY

    def _dated_entries(self) -> tuple[list[Unlinked], set[Link]]:
        """The entries, and the chosen links that are only their asides: a talk's speaker and its room."""
        links_lost = self._learned and self._learned.sure  # the same rows without their links are a fault to report
        sections, rows = [] if links_lost else dated_sections(self._page, self._sections), dated_rows(self._page)
        if len(sections) >= len(rows):
            several = (links for links in map(self._links_in, sections) if len(links) > 1)
            return list(map(self._entry, sections)), {link for link in chain(*several) if not link.titled}
        found = list(map(self._row_entry, rows))
        all_linked = self._chosen and all(entry.url for entry in found)
        return ([] if all_linked else found), set()

    def _row_entry(self, row: Row) -> Unlinked:
        """A dated row's link is its headline, its document, or one that was chosen."""
        anchors = islice((anchor for part in row for anchor in part.iter("a")), MOST_LINKS)
        links = [link for link in map(self._page.link_of, anchors) if link and link.url]
        size = sum(map(size_of, row))
        for link in links:
            if link.titled and not phrases.invites(link.text) and len(link.text) > size * HEADLINE_SHARE:
                return Unlinked(row, link.text, link.url)
        sure = self._chosen if self._selection.sure else {}
        return Unlinked(row, None, next((link.url for link in links if link.shape.file or link.element in sure), None))

    def _links_in(self, section: TitledSection) -> list[Link]:
        return [self._chosen[anchor] for anchor in dict.fromkeys(section.anchors()) if anchor in self._chosen]

    def _entry(self, section: TitledSection, *, job: bool = False) -> Unlinked:
        chosen = self._links_in(section) if self._selection.sure else []
        link = section.title_link(self._page) or next(iter(chosen), None) or section.own_link(self._page)
        title = (job and _COUNTS.sub("", section.title)) or section.title
        return Unlinked(section.row, title, link.url if link else None, job)


def _without_shared_links(entries: list[Unlinked]) -> list[Unlinked]:
    """Talks may all link to one room, which would pass for their identity."""
    uses = Counter(entry.url for entry in entries)
    return [entry if uses[entry.url] == 1 else entry._replace(url=None) for entry in entries]


def is_specific(entry: Entry) -> bool:
    """Whether a row has an id, a slug or a date. The cards that lead to a site's standing pages have none."""
    return entry.link.shape.specific or _is_dated(entry)


def _is_dated(entry: Entry) -> bool:
    return any(phrases.has_a_date(flat_text(part)) for part in entry.row)


def _may_be_a_job(link: Link) -> bool:
    return phrases.names_a_role(link.text) or (link.shape.job and link.shape.specific and not is_a_story(link))


def may_have_openings(page: Page, jobs: list[Link]) -> bool:
    """Whether a careers page has so few linked jobs that its openings may be told apart by their titles alone."""
    return page.about_jobs and sum(link.titled or link.shape.specific for link in jobs) < PATTERN


def _is_only_a_label(entry: Entry) -> bool:
    """Whether a row is no more than "Apply" or a sentence, so that its opening's title must be somewhere else."""
    if in_a_sentence(entry.link) and not phrases.names_a_role(entry.link.text):
        return True
    return phrases.is_label(entry.link.text) and all(phrases.is_label(piece.text) for piece in pieces_of(entry.row))


def _partly_linked(page: Page, entries: list[Entry]) -> list[Unlinked]:
    """A changelog's entries, if only some of their dated headings have a link."""
    urls = {entry.row[0]: entry.link.url for entry in entries}
    if not urls or (first := entries[0].row[0]).tag not in HEADINGS or (parent := first.getparent()) is None:
        return []
    dated = [heading for heading in parent.iterchildren(first.tag) if phrases.has_a_date(flat_text(heading))]
    if not urls.keys() < set(dated):
        return []
    return [Unlinked(row, None, urls.get(row[0])) for row in rows_under(dated)]
