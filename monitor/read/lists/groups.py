"""Links that one template wrote, and how much each such group looks like a list of postings."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import groupby
from statistics import fmean

from monitor.model import SourceError
from monitor.read.lists.facts import columns_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import Piece, pieces_of
from monitor.read.lists.places import HEADINGS, Place, Zone, size_of
from monitor.read.lists.rows import Row, row_height, rows_of
from monitor.read.lists.signs import DOUBTS, SIGNS, Entry, quality, signs
from monitor.read.lists.titles import title_of
from monitor.read.lists.wording import HEADLINE_WORDS, length, names_a_role
from monitor.text import digest

MAX_GROUPS = 1000  # ten times a busy front page's; each may cost a look at the page around it
SAMPLE = 5  # rows that speak for their group
MOST_TWINS = 20  # links to one URL that are looked for in a row
SIZE_POWER = 0.6  # under 1, so that two hundred filters do not outweigh ten postings
QUALITY_POWER = 3  # nor twenty bare links three full rows
ZONE_WEIGHTS = {Zone.CONTENT: 1.0, Zone.ASIDE: 0.3, Zone.MENU: 0.1, Zone.ADVERT: 0.05}
OUTSIDE_MAIN = 0.5
TIE_BREAK = 0.001  # of a row's links to its posting, the one on the title stands for it
LINKS_IN_A_LINE = 3  # more are a list of their own
SETTLING = 3  # rows that show where a row ends; fewer may be all that their section has
HEADLINE_SIZE = 30  # in letters, for the rough score

_LINES = ("li", "td", "dd", "p", *HEADINGS)


class Group:
    def __init__(self, page: Page, key: int, links: list[Link], cut: dict[Row, list[Piece]]) -> None:
        """`cut` holds the rows already read: a card's picture, title and "More" are three groups with one row."""
        self.page, self.key, self.place = page, key, links[0].place
        firsts: dict[str, Link] = {}
        for before, link in zip([None, *links], links, strict=False):
            if not (before and _is_variant(link, before)):
                firsts.setdefault(link.url, link)
        self.links = list(firsts.values())
        self.cousins: list[Group] = []  # the groups that differ from this only in their classes, and this
        self.known_height: int | None = None
        self._cut = cut
        self._entries: dict[int, Entry | None] = {}

    @cached_property
    def height(self) -> int:
        if len(self.links) >= SETTLING:
            return row_height([link.element for link in self.links])
        if self.known_height is not None:
            return self.known_height
        links = {link.url: link for group in (*self.cousins[:SAMPLE], self) for link in group.links[:SAMPLE]}
        return row_height([link.element for link in links.values()])

    @cached_property
    def rows(self) -> list[Row]:
        return rows_of([link.element for link in self.links], self.height)

    @cached_property
    def _columns(self) -> tuple[str, ...]:
        return columns_of(self.rows[0][0])

    @cached_property
    def _labels(self) -> set[str]:
        """Words on every row's link are "Read more" in some language, unless they are one job in several places."""
        texts = Counter(" ".join((link.element.text or "").split()) for link in self.links[:SAMPLE])
        repeated = (text for text, count in texts.items() if count >= max(SETTLING, texts.total() - 1))
        labels = {text for text in repeated if length(text) <= HEADLINE_WORDS and not names_a_role(text)}
        return set() if self.place.in_heading else labels

    def entry(self, index: int) -> Entry | None:
        """None for a row with no title."""
        if index not in self._entries:
            link, row = self.links[index], self.rows[index]
            same = {link.element, *(twin.element for twin in self.page.by_url[link.url][:MOST_TWINS])}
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
    def _sample(self) -> list[Entry | None]:
        count = min(SAMPLE, len(self.links))
        return [self.entry(n * len(self.links) // count) for n in range(count)]

    @cached_property
    def quality(self) -> float:
        return fmean([quality(entry, self.page) if entry else 0 for entry in self._sample])

    @cached_property
    def jobs(self) -> bool:
        return sum(bool(entry and "job" in signs(entry, self.page)) for entry in self._sample) * 2 >= len(self._sample)

    @property
    def _weight(self) -> float:
        outside = self.page.has_main and not self.place.in_main
        return ZONE_WEIGHTS[self.place.zone] * (OUTSIDE_MAIN if outside else 1) * float(len(self.links) ** SIZE_POWER)

    @cached_property
    def score(self) -> float:
        first = self._sample[0]
        return self.quality**QUALITY_POWER * self._weight + TIE_BREAK * bool(first and first.titles_itself)

    @cached_property
    def promise(self) -> float:
        """A rough score that reads no rows, so that most groups need never be read."""
        return self._weight * fmean([_promise(link) for link in self.links[:: len(self.links) // 3 + 1]]) ** 2


def groups_of(page: Page, heights: dict[int, int]) -> list[Group]:
    """`heights` says, by key, where the rows stood at an earlier check, when there may have been more of them."""
    members = _members(page, lambda place: place.template)
    if len(members) > MAX_GROUPS:  # each row has a class of its own
        members = _members(page, _tags)
    if len(members) > MAX_GROUPS:
        raise SourceError(f"the page has more than {MAX_GROUPS:,} kinds of link; name the part to read with `select`")
    cut: dict[Row, list[Piece]] = {}
    cousins: dict[object, list[Group]] = {}
    groups = []
    for (template, zone, lesser), links in members.items():
        group = Group(page, (digest(f"{template} {lesser}") >> 33) * len(Zone) + zone, links, cut)
        group.known_height = heights.get(group.key)
        group.cousins = cousins.setdefault((_tags(group.place), zone, links[0].shape.home), [])
        group.cousins.append(group)
        groups.append(group)
    return groups


def template_of(key: int) -> int:
    """The part of a group's key that does not depend on its zone."""
    return key // len(Zone)


def _members(page: Page, template: Callable[[Place], str]) -> dict[tuple[str, Zone, bool], list[Link]]:
    members: dict[tuple[str, Zone, bool], list[Link]] = {}
    for parent, siblings in groupby(page.links, key=lambda link: link.element.getparent()):
        links, lead = list(siblings), None
        if 1 < len(links) <= LINKS_IN_A_LINE and parent is not None and parent.tag in _LINES:
            lead = max(links, key=lambda link: size_of(link.element))
        for link in links:
            lesser = link.shape.general or (lead is not None and _is_beside(link, lead))
            members.setdefault((template(link.place), link.place.zone, lesser), []).append(link)
    return members


def _tags(place: Place) -> str:
    return re.sub(r"\.\S*", "", " ".join(place.steps))


def _is_beside(link: Link, lead: Link) -> bool:
    """In "[Notices] Term starts on Monday", both links have the same markup, and the first names a section."""
    text = " ".join((link.element.text or "").split())
    return link.shape.home != lead.shape.home and length(text) < HEADLINE_WORDS and not names_a_role(text)


def _is_variant(link: Link, before: Link) -> bool:
    """One link for phones and one for desktops, side by side, differing in their tracking."""
    if link.element.getprevious() is not before.element or link.shape.naming == "query":
        return False
    return link.url.partition("?")[0] == before.url.partition("?")[0] and link.element.text == before.element.text


def _promise(link: Link) -> float:
    shape = link.shape
    title = 0.4 + 0.6 * min(size_of(link.element) / HEADLINE_SIZE, 1)  # a bare link's row may yet have a title
    held = {"heading": link.place.in_heading, "id": shape.numbered or shape.slug, "job": shape.job}
    return (title + sum(SIGNS[name] for name in held if held[name])) * (DOUBTS["general page"] if shape.general else 1)
