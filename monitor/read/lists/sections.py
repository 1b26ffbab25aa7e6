"""A page's content cut into sections, each under a heading, a toggle, a bold line or another short title."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile

from monitor.documents.html import HEADINGS, INLINE_TAGS, UNSEEN_TAGS, Element, text_of
from monitor.read import phrases
from monitor.read.areas import Area, flat_text, size_of
from monitor.read.lists.features import runs_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import pieces_of, role_captioned, role_of
from monitor.read.lists.rows import MAX_HEIGHT, Row
from monitor.read.script_links import is_plain

TITLE_SIZE = 100  # in letters; longer is a sentence, unless it is marked as a heading
TITLE_PARTS = 20  # elements; rows left unclosed each hold the rest of the page
MOST_PARTS = 40  # paragraphs and lists under a title
CAPTION_SIZE = 16  # letters
MOST_LINKS = 20  # of a section's links, those that may be its own

_BOLD = ("b", "strong")
_KINDS = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("summary", "dt", "button", "label", "a"), "toggle"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(_BOLD, "bold"),
    "li": "bullet",
}
_TOGGLE = re.compile(r"(?:accordion|collapse|toggle)[\w-]*?[-_](?:head(?:er)?|trigger)\b")
_NAME = re.compile(r"(?<![a-z])name(?![\w-])")
_BESIDE_A_TITLE = ("unseen", "kicker", "location", "date", "department", "salary", "deadline")


class Section:
    def __init__(self, element: Element, kind: str, before: "Section | None") -> None:
        self.element, self.kind, self.before = element, kind, before
        self.title = _title_in(element)
        self.row: Row = (element,)
        self.template = ""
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


def sections_of(page: Page) -> list[Section]:
    """The sections in page order. One may hold others, which a different piece of the site's template wrote."""
    sections: list[Section] = []
    for element in (element for region in page.regions or [page.root] for element in region.iter()):
        if (kind := _kind_of(element, page)) and _is_brief(element) and in_content(page, element):
            last = sections[-1] if sections else None
            if last and last.element in islice(element.iterancestors(), MAX_HEIGHT):
                if last.kind != "bullet" and size_of(last.element) == size_of(element):
                    continue
                if last.kind in ("bullet", "cell") and flat_text(last.element).startswith(flat_text(element)):
                    last = sections.pop().before  # the title is marked within the item
            if (section := Section(element, kind, last)).title:
                section.template = page.places.of(element).template
                sections.append(section)
    for alike in by_template(sections):
        for section, row in zip(alike, rows_under([section.element for section in alike]), strict=True):
            section.row = (*row, *_panel_of(section, row, page))
    return sections


def _panel_of(section: Section, row: Row, page: Page) -> Row:
    """The panel that a tab shows, which stands apart from the row of tabs."""
    if section.kind != "toggle" or sum(map(size_of, row)) > size_of(section.element):
        return ()
    names = (section.element.get(key, "") for key in ("aria-controls", "data-bs-target", "data-target", "href"))
    panel = next((page.by_id[key] for name in names if (key := name.rpartition("#")[2]) in page.by_id), None)
    return () if panel is None or panel in (section.element, *section.element.iterancestors()) else (panel,)


def texts_of(row: Row) -> list[str]:
    """A section's texts. Those of a bold line stand loose between the line breaks that follow it."""
    loose = (" ".join(part.tail.split()) for part in row if part.tail and part.tag in ("br", *_BOLD))
    return [*runs_of(row), *filter(None, loose)]


def by_template(sections: Iterable[Section]) -> list[list[Section]]:
    templates: dict[str, list[Section]] = {}
    for section in sections:
        templates.setdefault(section.template, []).append(section)
    return list(templates.values())


def in_content(page: Page, element: Element) -> bool:
    """Whether an element is shown, and in no sidebar or menu. A box of notices may stand outside <main>."""
    tab = element.get("role") == "tab" or "tab" in (element.get("data-toggle"), element.get("data-bs-toggle"))
    return (tab or page.places.of(element).area is Area.CONTENT) and next(
        element.iterancestors(*UNSEEN_TAGS), None
    ) is None


def _kind_of(element: Element, page: Page) -> str:
    """What kind of title an element is, if any."""
    tag = str(element.tag)
    if tag in ("td", "th"):
        return "captioned" if _follows_its_caption(element) else "cell" if _opens_a_record(element) else ""
    if tag in _BOLD:
        return "bold" if opens_a_line(element) else ""
    if tag == "a" and not _is_a_toggle(element, page):
        return _kind_named(element.get("class", ""))
    if tag == "label" and element.getparent() is not None and next(element.iterancestors("form"), None) is not None:
        return ""
    return _KINDS.get(tag) or _kind_named(element.get("class", ""))


@lru_cache(maxsize=1024)
def _kind_named(classes: str) -> str:
    if _TOGGLE.search(classes):
        return "toggle"
    role = role_of(classes)
    return "named" if role == "title" or (not role and _NAME.search(classes)) else ""


def _follows_its_caption(cell: Element) -> bool:
    """Whether a cell comes after "Position:", in a table that is all about one posting."""
    before = cell.getprevious()
    if before is None or cell.tag == "th" or size_of(before) > CAPTION_SIZE:
        return False
    caption, own = (flat_text(each).rstrip(":： ") for each in (before, cell))
    return not role_captioned(own) and (role_captioned(caption) == "title" or phrases.announces_openings(caption))


def _is_a_toggle(anchor: Element, page: Page) -> bool:
    """Whether a link only unfolds a part of its own page."""
    href = anchor.get("href", "")
    return (not is_plain(href) or ("#" in href and not page.link_of(anchor))) and opens_a_line(anchor)


def _opens_a_record(cell: Element) -> bool:
    """Whether a cell is the first with words in its row, and that row is not the table's headings."""
    after = cell.getnext()
    if after is None or after.tag == "th" or (_is_bold(cell) and _is_bold(after)):
        return False
    before = cell.getprevious()
    return before is None or (before.getprevious() is None and phrases.is_label(flat_text(before)))


def _is_bold(block: Element) -> bool:
    return not (block.text or "").strip() and len(block) > 0 and block[0].tag in _BOLD


def opens_a_line(element: Element) -> bool:
    """Whether nothing stands before an inline element on its line, and no sentence goes on after it."""
    if (element.tail or "").strip()[:1].isalpha():
        return False
    for inline in (element, *islice(element.iterancestors(), MAX_HEIGHT)):
        before, parent = inline.getprevious(), inline.getparent()
        if inline.tag not in INLINE_TAGS or parent is None:
            break
        if before is not None:
            return before.tag not in INLINE_TAGS - {"br"} and not (before.tail or "").strip()
        if (parent.text or "").strip():
            return False
    return True


def _is_brief(element: Element) -> bool:
    most = TITLE_SIZE * (2 if element.tag in HEADINGS else 1)
    return next(islice(element.iter(), TITLE_PARTS, None), None) is None and 0 < size_of(element) <= most


def _title_in(element: Element) -> str:
    """A title's first line, without the badges and facts that are set beside it."""
    if len(element) and element.find(".//button") is None:
        pieces = [p for p in pieces_of((element,)) if p.role not in _BESIDE_A_TITLE and any(map(str.isalnum, p.text))]
        line = [*pieces[:1], *takewhile(lambda piece: piece.inline and element.tag in HEADINGS, pieces[1:])]
        if line:
            return " ".join(piece.text for piece in line)
    return text_of(element).partition("\n")[0]


def rows_under(titles: list[Element]) -> Iterator[Row]:
    """Each title's own wrapper or, where it has none, the title and what follows it up to the next."""
    holding = Counter(element for title in titles for element in (title, *islice(title.iterancestors(), MAX_HEIGHT)))
    for title in titles:
        core, rank = title, str(title.tag) if title.tag in HEADINGS else "h3"
        items = ("table",) if title.tag == "td" and _follows_its_caption(title) else ("li", "tr", "details")
        for parent in islice(title.iterancestors(), MAX_HEIGHT):
            whole = core.tag in items or (core.tag == "p" and size_of(core) > size_of(title))
            if whole or holding[parent] > 1 or parent.tag in ("body", "main"):
                break
            if any(
                _is_a_rival(heading, title, holding) for heading in islice(parent.iter(*HEADINGS[: int(rank[1])]), 2)
            ):
                break
            core = parent
        bare = size_of(core) == size_of(title) and core.tag != "li"
        yield (core, *_following(core, rank, holding)) if bare else (core,)


def _is_a_rival(heading: Element, title: Element, holding: Counter[Element]) -> bool:
    return heading not in holding and title not in heading.iterancestors()


def _following(core: Element, rank: str, holding: Counter[Element]) -> Iterator[Element]:
    def belongs(sibling: Element) -> bool:
        ends = sibling.tag in HEADINGS and str(sibling.tag) <= rank and core.tag != "dt"
        return sibling not in holding and not ends

    return takewhile(belongs, islice(core.itersiblings(), MOST_PARTS))
