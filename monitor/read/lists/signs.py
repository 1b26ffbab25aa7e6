"""The named signs that a row is a posting, and the doubts."""

import re
from typing import NamedTuple

from monitor.read.html import Element
from monitor.read.lists import wording
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import Piece
from monitor.read.lists.places import Zone
from monitor.read.lists.rows import Row
from monitor.read.lists.titles import MAX_WORDS, Title
from monitor.read.lists.wording import HEADLINE_WORDS, length

# A row's quality is its title's worth, plus its signs, times its doubts.
TITLE_BY_WORDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
SIGNS = {
    "heading": 0.4,
    "date": 0.6,
    "id": 0.5,
    "slug": 0.3,
    "job": 0.5,
    "detail": 0.3,
    "linked twice": 0.2,
    "leads its row": 0.15,
}
DOUBTS = {
    "general page": 0.4,
    "in a menu too": 0.5,
    "in a sentence": 0.4,
    "a search": 0.5,
    "a firm": 0.6,
    "borrowed title": 0.85,
}
STRAY = frozenset({"in a sentence", "in a menu too", "a search"})  # doubts that keep a link from joining a list
LEAST_QUALITY = 1.0  # below it a group is a menu of long names, at best
CONVINCING = 1.5  # a headline and at least one firm sign

ROLE_WORDS = 7  # longer is a story: "A day in the life of an engineer at our plant"
DETAIL_SIZE = 15  # a place or a summary, not an arrow
DATED_SIZE = 80  # a longer piece is prose that mentions a date
FIRST_PIECES = 12  # a row's labels come early; the rest may be a whole article

_DATE = re.compile(
    r"\d{4} ?[-/.年] ?\d\d?[-/.月]|\d\d?[-/.]\d\d?[-/.]\d\d|^\W?\d\d[-/]\d\d\W?$|\d月\d+日|\bago\b|\d\w{1,2}前"
    r"|[^\W\d]{3}\.?,? (?:\d\d?\w{0,2},? )?(?:19|20)\d\d\b|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d"
)
_HAS_DATE_CUE = re.compile(r"\d|ago")


class Entry(NamedTuple):
    link: Link
    row: Row
    pieces: list[Piece]
    title: Title
    twins: int  # links in the row that lead to the posting

    @property
    def others(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece not in self.title.pieces]

    @property
    def titles_itself(self) -> bool:
        return any(piece.link is self.link.element for piece in self.title.pieces)


def signs(entry: Entry, page: Page) -> list[str]:
    """The names, from SIGNS and DOUBTS, that hold for a row."""
    link, title, shape = entry.link, entry.title, entry.link.shape
    others = entry.others
    bare = length(title.text) < HEADLINE_WORDS and not title.marked and not others
    headline = entry.titles_itself and length(title.text) > HEADLINE_WORDS and bool(title.marked or others)
    job = is_job(entry, page)
    story = shape.numbered or (title.marked and (shape.slug or headline))  # menus show the latest stories, too
    held = {
        "heading": title.marked,
        "date": any(piece.role == "date" or _is_dated(piece.text) for piece in others),
        "id": shape.numbered,
        "slug": shape.slug and not shape.numbered,
        "job": job,
        "detail": sum(len(p.text) for p in others if p.link is None or p.link is link.element) >= DETAIL_SIZE,
        "linked twice": entry.twins > 1,
        "leads its row": bool(others) and entry.pieces[0] in title.pieces,
        "general page": shape.general and not headline,  # a forum's postings are at /topics/123
        "in a menu too": not story and link.place.zone is not Zone.MENU and link.url in page.in_menus,
        "in a sentence": title.linked and not title.marked and _in_a_sentence(link.element, title.text),
        "a search": wording.names_a_search(title.text) or (bare and shape.home == page.home),
        "a firm": wording.names_a_firm(title.text),
        "borrowed title": not title.linked and not (job and title.marked),
    }
    return [name for name, holds in held.items() if holds]


def quality(entry: Entry, page: Page) -> float:
    held, words = signs(entry, page), length(entry.title.text)
    if words > MAX_WORDS:
        words = HEADLINE_WORDS - 1
    elif "job" in held and (words > 1 or "heading" in held):  # "Night nurse" is as full a title as a job has
        words = max(words, HEADLINE_WORDS)
    total = TITLE_BY_WORDS[min(int(words), len(TITLE_BY_WORDS) - 1)] + sum(SIGNS.get(name, 0) for name in held)
    for name in held:
        total *= DOUBTS.get(name, 1)
    return total


def _is_dated(text: str) -> bool:
    return len(text) < DATED_SIZE and bool(_HAS_DATE_CUE.search(text) and _DATE.search(text))


def is_job(entry: Entry, page: Page) -> bool:
    shape, title = entry.link.shape, entry.title
    if not (shape.job or page.about_jobs):
        return False
    others = entry.others
    if shape.job and shape.numbered and (title.marked or others):  # a filter's link is numbered too, but bare
        return True
    if (shape.job or length(title.text) <= ROLE_WORDS) and wording.names_a_role(title.text):
        return True
    return any(wording.names_job_terms(piece.text) for piece in others[:FIRST_PIECES])


def _in_a_sentence(element: Element, text: str) -> bool:
    while (parent := element.getparent()) is not None:
        previous = element.getprevious()
        before = " ".join(((parent.text if previous is None else previous.tail) or "").split())
        after = (element.tail or "").strip()
        if before or after or previous is not None or parent.tag not in ("span", "b", "strong", "em", "i", "u"):
            prose = length(before) >= HEADLINE_WORDS and not _is_dated(before)
            return prose or (text[0].islower() and bool(before or after))
        element = parent
    return False
