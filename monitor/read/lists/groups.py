"""Links that one template wrote, and how much each such group looks like a list of postings."""

import re
from collections import Counter
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from monitor.read.html import Element
from monitor.read.lists.facts import columns_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import Piece, pieces_of
from monitor.read.lists.places import HEADINGS, Zone, size_of
from monitor.read.lists.rows import Row, row_height, rows_of
from monitor.read.lists.titles import MAX_WORDS, Title, title_of
from monitor.read.lists.wording import (
    HEADLINE_WORDS,
    length,
    names_a_firm,
    names_a_role,
    names_a_search,
    names_job_terms,
)
from monitor.text import digest

SAMPLE = 5  # rows that speak for their group
SIZE_POWER = 0.6  # under 1, so that two hundred filters do not outweigh ten postings
ZONE_WEIGHTS = {Zone.CONTENT: 1.0, Zone.ASIDE: 0.3, Zone.MENU: 0.1, Zone.ADVERT: 0.05}
OUTSIDE_MAIN = 0.5
TITLE_BY_WORDS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9, 1.0)
# What each sign adds to a row's quality, beside the title's 0 to 1.
SIGNS = {"heading": 0.4, "date": 0.6, "id": 0.5, "slug": 0.3, "job": 0.5, "detail": 0.3, "linked twice": 0.2}
SIGNS |= {"leads its row": 0.15}
# What each doubt multiplies it by.
DOUBTS = {"index page": 0.4, "in a menu too": 0.5, "in a sentence": 0.4, "borrowed title": 0.85, "a firm": 0.6}
DOUBTS |= {"a search": 0.5}
ROLE_WORDS = 7  # longer is a story: "A day in the life of an engineer at our plant"
TIE_BREAK = 0.001  # of a row's links to its posting, the one on the title stands for it
DETAIL_SIZE = 15  # a place or a summary, not an arrow
LINKS_IN_A_LINE = 3  # more are a list of their own

_LINES = ("li", "td", "dd", "p", *HEADINGS)
_DATE = re.compile(
    r"\d{4} ?[-/.年] ?\d\d?[-/.月]|\d\d?[-/.]\d\d?[-/.]\d\d|^\W?\d\d[-/]\d\d\W?$|\d月\d+日|\bago\b|\d\w{1,2}前"
    r"|[^\W\d]{3}\.?,? (?:\d\d?\w{0,2},? )?(?:19|20)\d\d\b|\b(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\w* \d"
)


class Entry(NamedTuple):
    link: Link
    row: Row
    pieces: list[Piece]
    title: Title
    twins: int  # links in the row that lead to the posting


class Group:
    def __init__(
        self, page: Page, key: int, links: list[Link], height: int | None, cut: dict[Row, list[Piece]]
    ) -> None:
        """`height` is where the rows stood at an earlier check, when there may have been more to tell it by.

        `cut` holds the pieces of rows already read: a card's picture, title and "More" are three groups with one row.
        """
        self.page, self.key, self.place = page, key, links[0].place
        firsts: dict[str, Link] = {}
        for before, link in zip([None, *links], links, strict=False):
            if not (before and _is_variant(link, before)):
                firsts.setdefault(link.url, link)
        self.links = list(firsts.values())
        self._height, self._cut = height, cut
        self._entries: dict[int, Entry | None] = {}

    @cached_property
    def height(self) -> int:
        if self._height is not None and len(self.links) < 3:
            return self._height
        return row_height([link.element for link in self.links])

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of([link.element for link in self.links], self.height)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        return columns_of(self.rows[0][0])

    @cached_property
    def _labels(self) -> set[str]:
        """Words on most rows' links are "Read more" in some language, unless they are a job in several places."""
        texts = Counter(
            " ".join((link.element.text or "").split()) for link in self.links[:20] if not link.place.in_heading
        )
        return {
            text
            for text, n in texts.items()
            if n >= max(3, texts.total() * 0.8) and length(text) <= 4 and not names_a_role(text)
        }

    def entry(self, index: int) -> Entry | None:
        if index not in self._entries:
            link, row = self.links[index], self.rows[index]
            same = {twin.element for twin in self.page.by_url[link.url][:20]} | {link.element}
            anchors = [anchor for part in row for anchor in part.iter("a") if anchor in same]
            pieces = self._cut[row] = self._cut.get(row) or pieces_of(row, self._columns)
            title = title_of(pieces, anchors, self._labels)
            if title and link.place.in_heading and title.linked:
                title = title._replace(marked=True)
            self._entries[index] = title and Entry(link, row, pieces, title, len(anchors))
        return self._entries[index]

    def entries(self) -> list[Entry]:
        return [entry for index in range(len(self.links)) if (entry := self.entry(index))]

    @cached_property
    def sample(self) -> list[Entry | None]:
        count = min(SAMPLE, len(self.links))
        return [self.entry(n * len(self.links) // count) for n in range(count)]

    @cached_property
    def quality(self) -> float:
        return fmean(quality(entry, self.page) if entry else 0 for entry in self.sample)

    @cached_property
    def weight(self) -> float:
        outside = self.page.has_main and not self.place.in_main
        return ZONE_WEIGHTS[self.place.zone] * (OUTSIDE_MAIN if outside else 1) * float(len(self.links) ** SIZE_POWER)

    @cached_property
    def score(self) -> float:
        first = self.sample[0]
        titled = bool(first and any(piece.link is first.link.element for piece in first.title.pieces))
        return self.quality**2 * self.weight + TIE_BREAK * titled

    @cached_property
    def promise(self) -> float:
        """A rough score that reads no rows, so that most groups need never be read."""
        links = self.links[:: len(self.links) // 3 + 1]
        return self.weight * fmean(_promise(link) for link in links) ** 2

    @cached_property
    def jobs(self) -> bool:
        return sum(bool(entry and "job" in signs(entry, self.page)) for entry in self.sample) * 2 >= len(self.sample)


def template_of(key: int) -> int:
    """The part of a group's key that does not depend on its zone."""
    return key // len(Zone)


def groups_of(page: Page, heights: dict[int, int]) -> list[Group]:
    members: dict[tuple[str, Zone, bool], list[Link]] = {}
    for parent, siblings in groupby(page.links, key=lambda link: link.element.getparent()):
        links = list(siblings)
        lead = None
        if parent is not None and parent.tag in _LINES and 1 < len(links) <= LINKS_IN_A_LINE:
            lead = max(links, key=lambda link: size_of(link.element))
        for link in links:
            lesser = link.shape.index or (lead is not None and _is_beside(link, lead))
            members.setdefault((link.place.template, link.place.zone, lesser), []).append(link)
    keyed = {
        (digest(f"{name} {lesser}") >> 33) * len(Zone) + zone: links for (name, zone, lesser), links in members.items()
    }
    cut: dict[Row, list[Piece]] = {}
    return [Group(page, key, links, heights.get(key), cut) for key, links in keyed.items()]


def _is_beside(link: Link, lead: Link) -> bool:
    """In "[Notices] Term starts on Monday", both links have the same markup, and the first names a section."""
    text = " ".join((link.element.text or "").split())
    return link.shape[:2] != lead.shape[:2] and length(text) < HEADLINE_WORDS and not names_a_role(text)


def _is_variant(link: Link, before: Link) -> bool:
    """One link for phones and one for desktops, side by side, differing in their tracking."""
    if link.element.getprevious() is not before.element or " query " in link.shape.form:
        return False
    return link.url.partition("?")[0] == before.url.partition("?")[0] and link.element.text == before.element.text


def _promise(link: Link) -> float:
    shape = link.shape
    named = 0.4 + 0.6 * min(size_of(link.element) / 30, 1) + 0.4 * (link.place.in_heading)
    return (named + 0.5 * (shape.numbered or shape.slug) + 0.4 * shape.job) * (0.4 if shape.index else 1)


def signs(entry: Entry, page: Page) -> list[str]:
    """The names, from SIGNS and DOUBTS, that hold for a row."""
    link, title, shape = entry.link, entry.title, entry.link.shape
    others = [piece for piece in entry.pieces if piece not in title.pieces]
    short = length(title.text) < HEADLINE_WORDS and not title.marked
    job = _is_job(entry, page, others)
    held = {
        "heading": title.marked,
        "date": any(p.role == "date" or (len(p.text) < 80 and _DATE.search(p.text)) for p in others),
        "id": shape.numbered,
        "slug": shape.slug and not shape.numbered,
        "job": job,
        "leads its row": bool(others) and entry.pieces[0] in title.pieces,
        "a search": names_a_search(title.text) or (short and not others and shape[:2] == page.home),
        "a firm": names_a_firm(title.text),
        "detail": sum(len(p.text) for p in others if p.link is None or p.link is link.element) >= DETAIL_SIZE,
        "linked twice": entry.twins > 1,
        "index page": shape.index,
        "in a menu too": link.url in page.in_menus and link.place.zone is not Zone.MENU and not shape.numbered,
        "in a sentence": title.linked and not title.marked and _in_a_sentence(link.element, title.text),
        "borrowed title": not title.linked and not (job and title.marked),
    }
    return [name for name, holds in held.items() if holds]


def _is_job(entry: Entry, page: Page, others: list[Piece]) -> bool:
    shape, title = entry.link.shape, entry.title
    if not (shape.job or page.about_jobs):
        return False
    if names_a_role(title.text) and (shape.job or length(title.text) <= ROLE_WORDS):
        return True
    if shape.job and shape.numbered and (title.marked or others):  # a filter's link is numbered too, but bare
        return True
    return any(names_job_terms(piece.text) for piece in others[:12])


def _in_a_sentence(element: Element, text: str) -> bool:
    while (parent := element.getparent()) is not None:
        previous = element.getprevious()
        before = " ".join(((parent.text if previous is None else previous.tail) or "").split())
        after = (element.tail or "").strip()
        if before or after or previous is not None or parent.tag not in ("span", "b", "strong", "em", "i", "u"):
            prose = length(before) > 3 and not _DATE.search(before)
            return prose or (text[0].islower() and bool(before or after))
        element = parent
    return False


def quality(entry: Entry, page: Page) -> float:
    held, words = signs(entry, page), length(entry.title.text)
    total = TITLE_BY_WORDS[min(int(words), len(TITLE_BY_WORDS) - 1)] if words <= MAX_WORDS else 0.5
    total = (max(total, 0.7) if "job" in held and (words > 1 or "heading" in held) else total) + sum(
        SIGNS.get(name, 0) for name in held
    )
    for name in held:
        total *= DOUBTS.get(name, 1)
    return total
