"""Openings that no link tells apart: headings, accordions and table rows, with one "Apply" link or none."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice, takewhile
from typing import NamedTuple

from monitor.read.html import UNSEEN_TAGS, Element, absolute, text_of
from monitor.read.lists import wording
from monitor.read.lists.addresses import address
from monitor.read.lists.choice import FEW, Choice
from monitor.read.lists.facts import columns_of
from monitor.read.lists.links import Page, href_of
from monitor.read.lists.pieces import Piece, pieces_of, role_of
from monitor.read.lists.places import HEADINGS, Zone, size_of
from monitor.read.lists.rows import MAX_HEIGHT, Row
from monitor.read.lists.titles import Title
from monitor.read.lists.wording import length

TITLE_SIZE = 100  # in letters; longer is a sentence
TITLE_PARTS = 20  # elements; rows left unclosed each hold the rest of the page
TITLE_WORDS = 10  # "Senior data engineer (m/f/d), full time, in Leeds or remote"
MOST_PARTS = 40  # paragraphs and lists under an opening's heading
LEAST_SIGNS = 2  # a role alone is as often a colleague's in a testimonial

_TITLE_TAGS = frozenset({*HEADINGS[1:], "summary", "dt", "button", "td", "li", "p"})
_FACTS = ("location", "salary", "deadline")


class Opening(NamedTuple):
    row: Row
    pieces: list[Piece]
    title: Title
    url: str | None


class _Label(NamedTuple):
    """A few words that could be an opening's title."""

    element: Element
    text: str
    announced: bool  # it comes under a heading such as "Open positions"


def openings_of(page: Page, choice: Choice, scope: list[Element]) -> list[Opening]:
    """Those within `scope`, if the page is about jobs and its links tell fewer of them apart."""
    linked = [entry for group in choice.entries if group.jobs for entry in choice.entries[group]]
    if not page.about_jobs or sum(entry.title.linked for entry in linked) >= FEW:
        return []
    kinds: dict[str, list[_Label]] = {}
    for label in _labels(page, scope):
        kinds.setdefault(page.place(label.element).template, []).append(label)
    found = _outermost([_openings(page, labels) for labels in kinds.values()])
    within = {element for opening in found for part in opening.row for element in part.iter("a")}
    apart = any(entry.title.linked and entry.link.element not in within for entry in linked)
    return [] if apart or len(found) <= len(linked) else found


def _outermost(kinds: list[list[Opening]]) -> list[Opening]:
    """Not the duties listed within an opening, which may name roles too, nor the departments that hold openings."""
    named = [kind for kind in kinds if any(wording.names_a_role(opening.title.text) for opening in kind)]
    found: list[Opening] = []
    taken: set[Element] = set()
    for opening in chain(*(named or kinds)):
        elements = {element for part in opening.row for element in part.iter()}
        if taken.isdisjoint(elements):
            found.append(opening)
            taken |= elements
    return found


def _labels(page: Page, scope: list[Element]) -> Iterator[_Label]:
    announcer = ""  # the tag of the heading that announced openings, until another of its rank ends them
    for element in (element for region in scope for element in region.iter()):
        tag = str(element.tag)
        if not (tag == "h1" or _could_be_a_title(element)) or not _is_brief(element):
            continue
        if page.place(element).zone is not Zone.CONTENT or next(element.iterancestors(*UNSEEN_TAGS), None) is not None:
            continue
        text = text_of(element).partition("\n")[0]
        if wording.announces_openings(text):
            announcer = announcer if tag in ("li", "button") else _rank(element)
            continue
        if tag in HEADINGS and (tag <= announcer or (tag == "h2" and wording.names_a_section(text))):
            announcer = announcer if wording.names_a_role(text) else ""
        if tag != "h1" and _reads_as_a_title(text):
            yield _Label(element, text, bool(announcer))


def _is_brief(element: Element) -> bool:
    return next(islice(element.iter(), TITLE_PARTS, None), None) is None and 0 < size_of(element) <= TITLE_SIZE


def _rank(title: Element) -> str:
    return str(title.tag) if title.tag in HEADINGS else "h3"


def _could_be_a_title(element: Element) -> bool:
    if element.tag == "td":
        return element.getprevious() is None
    if element.tag == "p":  # a paragraph all in bold
        return not (element.text or "").strip() and len(element) > 0 and element[0].tag in ("b", "strong")
    return element.tag in _TITLE_TAGS or role_of(element.get("class", "")) == "title"


def _reads_as_a_title(text: str) -> bool:
    sentence = length(text) > TITLE_WORDS or text.endswith(tuple(".?!:。？！："))
    return not (sentence or wording.is_label(text) or wording.names_a_section(text))


def _openings(page: Page, labels: list[_Label]) -> list[Opening]:
    """Of labels that one piece of the template wrote, those with enough signs, and their like in the same box."""
    if not any(label.announced or wording.names_a_role(label.text) for label in labels):
        return []
    found = []
    for label, row in zip(labels, _rows([label.element for label in labels]), strict=True):
        pieces = pieces_of(row, columns_of(row[0]))
        own = tuple(piece for piece in pieces if piece.text in label.text)
        terms = any(piece.role in _FACTS or wording.describes_a_job(piece.text) for piece in pieces)
        signs = wording.names_a_role(label.text) + terms + label.announced
        box = row[0].getparent(), label.announced
        found.append((signs, box, Opening(row, pieces, Title(label.text, own, marked=True), _link(page, row))))
    boxes = {box for signs, box, _ in found if signs >= LEAST_SIGNS}
    return [opening for signs, box, opening in found if signs and box in boxes]


def _rows(titles: list[Element]) -> Iterator[Row]:
    """Each title's own wrapper or, where it has none, the title and what follows it up to the next."""
    holding = Counter(element for title in titles for element in (title, *islice(title.iterancestors(), MAX_HEIGHT)))
    for title in titles:
        core, rank = title, _rank(title)
        for parent in islice(title.iterancestors(), MAX_HEIGHT):
            if holding[parent] > 1 or core.tag in ("li", "tr") or parent.tag in ("body", "main"):
                break
            if any(heading not in holding for heading in islice(parent.iter(*HEADINGS[: int(rank[1])]), 2)):
                break
            core = parent
        yield (core, *_following(core, rank, holding)) if size_of(core) == size_of(title) else (core,)


def _following(core: Element, rank: str, holding: Counter[Element]) -> Iterator[Element]:
    def belongs(sibling: Element) -> bool:
        return sibling not in holding and not (sibling.tag in HEADINGS and str(sibling.tag) <= rank)

    return takewhile(belongs, islice(core.itersiblings(), MOST_PARTS))


def _link(page: Page, row: Row) -> str | None:
    """Where "Apply" or "Details" leads. Any other link in a description is to the firm's benefits or its product."""
    for anchor in (anchor for part in row for anchor in part.iter("a")):
        text = text_of(anchor)
        own = wording.is_label(text) or wording.names_job_terms(text) or wording.names_a_role(text)
        if own and (href := href_of(anchor)) and (url := absolute(page.base, href)):
            return address(url)
    return None
