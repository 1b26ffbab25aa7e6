"""A page's content cut into sections, each under a short title."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice, takewhile

from monitor.documents.html import HEADINGS, Element
from monitor.read import phrases
from monitor.read.areas import flat_text, size_of
from monitor.read.lists.features import runs_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.rows import MAX_HEIGHT, Row
from monitor.read.lists.section_titles import BOLD, follows_its_caption, opens_a_line, titles_in, words_of

MOST_PARTS = 40  # paragraphs and lists under a title
MOST_WITHIN = 80  # titles and bullets within one section
MOST_LINKS = 20  # of a section's links, those that may be its own

_TERMS = re.compile(r"(?<=\S\S)(?:：|: | [–—] ).+")


class TitledSection:
    def __init__(self, element: Element, kind: str, before: "TitledSection | None") -> None:
        self.element, self.kind, self.before = element, kind, before
        self.title = words_of(element)
        if kind == "bullet":  # its terms change while it stays the same
            self.title = _TERMS.sub("", self.title)
        self.row: Row = (element,)
        self.template = ""
        self.opener: TitledSection | None = None  # the title before the run of like sections that this one is in
        self.over = before  # the section whose heading this one comes under
        while self.over and not (self.over.kind == "heading" and self.over.rank < self.rank):
            self.over = self.over.over

    @property
    def rank(self) -> str:
        return str(self.element.tag) if self.kind == "heading" else "h7"

    @cached_property
    def runs(self) -> list[str]:
        return texts_of(self.row)

    def anchors(self) -> Iterator[Element]:
        inner = (anchor for part in self.row for anchor in part.iter("a"))
        return islice(chain(self.element.iterancestors("a"), self.element.iter("a"), inner), MOST_LINKS)

    def title_link(self, page: Page) -> Link | None:
        link = next(map(page.link_of, self.anchors()), None)
        return link if link and link.url and self.title in link.text else None

    def own_link(self, page: Page) -> Link | None:
        """The link on the title, a button such as "Apply", or a document. Any other within a line is an aside."""
        for link in filter(None, map(page.link_of, self.anchors())):
            last_word = link.text.rpartition(" ")[2]  # "can be found here"
            named = phrases.is_label(last_word) or phrases.names_job_terms(link.text) or self.title in link.text
            if link.url and (named or link.shape.file or opens_a_line(link.element)):
                return link
        return None


def sections_of(page: Page) -> list[TitledSection]:
    """The sections in page order. One may hold others, which a different piece of the site's template wrote."""
    sections: list[TitledSection] = []
    for element, kind in titles_in(page):
        last = sections[-1] if sections else None
        if last and last.element in islice(element.iterancestors(), MAX_HEIGHT):
            if last.kind != "bullet" and size_of(last.element) == size_of(element):
                continue
            if last.kind in ("bullet", "cell") and flat_text(last.element).startswith(flat_text(element)):
                last = sections.pop().before  # the title is marked within the item
        if (section := TitledSection(element, kind, last)).title:
            section.template = page.places.of(element).template
            sections.append(section)
    for alike in by_template(sections):
        for section, row in zip(alike, rows_under([section.element for section in alike]), strict=True):
            section.row = (*row, *_panel_of(section, row, page))
        _introduce(alike)
    return sections


def _introduce(alike: list[TitledSection]) -> None:
    """Give sections of one template the title that opens their run: "We are looking for:", and later "We offer:"."""
    for earlier, section in zip([None, *alike], alike, strict=False):
        rows = {*section.row, *(earlier.row if earlier else ())}
        before = section.before
        for _ in range(MOST_WITHIN):
            if not before or before is earlier or rows.isdisjoint((before.element, *before.element.iterancestors())):
                break
            before = before.before
        else:
            before = earlier
        section.opener = earlier.opener if earlier and before is earlier else before


def _panel_of(section: TitledSection, row: Row, page: Page) -> Row:
    """The panel that a tab shows, which stands apart from the row of tabs."""
    if section.kind != "toggle" or sum(map(size_of, row)) > size_of(section.element):
        return ()
    names = (section.element.get(key, "") for key in ("aria-controls", "data-bs-target", "data-target", "href"))
    panel = next((page.by_id[key] for name in names if (key := name.rpartition("#")[2]) in page.by_id), None)
    return () if panel is None or panel in (section.element, *section.element.iterancestors()) else (panel,)


def texts_of(row: Row) -> list[str]:
    """A section's texts. Those of a bold line stand loose between the line breaks that follow it."""
    loose = (" ".join(part.tail.split()) for part in row if part.tail and part.tag in ("br", *BOLD))
    return [*runs_of(row), *filter(None, loose)]


def by_template(sections: Iterable[TitledSection]) -> list[list[TitledSection]]:
    templates: dict[str, list[TitledSection]] = {}
    for section in sections:
        templates.setdefault(section.template, []).append(section)
    return list(templates.values())


def rows_under(titles: list[Element]) -> Iterator[Row]:
    """Each title's own wrapper or, where it has none, the title and what follows it up to the next."""
    holding = Counter(element for title in titles for element in (title, *islice(title.iterancestors(), MAX_HEIGHT)))
    for title in titles:
        core, rank = title, str(title.tag) if title.tag in HEADINGS else "h3"
        items = ("table",) if title.tag == "td" and follows_its_caption(title) else ("li", "tr", "details")
        for parent in islice(title.iterancestors(), MAX_HEIGHT):
            whole = core.tag in items or (core.tag == "p" and size_of(core) > size_of(title))
            if whole or holding[parent] > 1 or parent.tag in ("body", "main"):
                break
            headings = islice(parent.iter(*HEADINGS[: int(rank[1])]), 2)
            if any(heading not in holding and title not in heading.iterancestors() for heading in headings):
                break
            core = parent
        bare = size_of(core) == size_of(title) and core.tag != "li"
        yield (core, *_following(core, rank, holding)) if bare else (core,)


def _following(core: Element, rank: str, holding: Counter[Element]) -> Iterator[Element]:
    def belongs(sibling: Element) -> bool:
        ends = sibling.tag in HEADINGS and str(sibling.tag) <= rank and core.tag != "dt"
        return sibling not in holding and not ends

    return takewhile(belongs, islice(core.itersiblings(), MOST_PARTS))
