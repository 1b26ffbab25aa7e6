"""Sorting a page's links into groups, each written by one piece of the site's template."""

import re
from collections import Counter
from functools import cached_property, lru_cache
from itertools import groupby, islice

from monitor.documents.html import HEADINGS, INLINE_TAGS, Element
from monitor.model import SourceError
from monitor.read.areas import Area, Placement
from monitor.read.lists.links import Link
from monitor.read.lists.rows import ITEMS, Row, row_height, rows_of
from monitor.read.phrases import is_label
from monitor.read.url_shapes import Home
from monitor.text import digest

MAX_TEMPLATES = 1000  # ten times a busy front page's; each may cost a look at the page around it
LINKS_IN_A_LINE = 3  # more links than this in one line are a list of their own
PATTERN = 3  # fewer links may fall into a pattern by chance
STRAND_SHARE = 0.3  # a kind of URL with a smaller share of the links may be chance
MANY = 8  # rows; a box of teasers or of downloads has fewer
SAMPLE = 4  # rows that speak for their group
MODELS = 12  # links that show where a group's rows end
LONG_CELL = 7  # elements; a cell with more, in lines, is a list and not one row's links
CELL_HEIGHT = 6  # levels from a document's link up to its table row

_LINES = ("li", "td", "dd", "dt", "p", *HEADINGS)


class Group:
    def __init__(self, links: list[Link], home: Home | None = None) -> None:
        self.links, self.place = links, links[0].place
        self.home = home  # the kind of URL that tells these links from others in the same markup, if only that does

    @cached_property
    def height(self) -> int:
        return row_height([link.element for link in self.links[:MODELS]])

    @cached_property
    def sample(self) -> list[tuple[Link, Row]]:
        """A few neighbouring rows. The first of a long list is often pinned or featured."""
        start = len(self.links) > SAMPLE
        links = self.links[start : start + SAMPLE]
        return list(zip(links, rows_of([link.element for link in links], self.height), strict=True))


@lru_cache(maxsize=1024)
def key_of(place: Placement) -> int:
    """Names a link's template, from one check to the next."""
    return digest(place.template) >> 31


@lru_cache(maxsize=1024)
def tags_of(place: Placement) -> str:
    return re.sub(r"\.\S*", "", " ".join(place.steps))


def groups_of(links: list[Link]) -> list[Group]:
    counts = Counter[object]((key_of(link.place), link.place.area) for link in links)
    templates: dict[object, list[Link]] = {}
    for link in links:
        key: object = (key_of(link.place), link.place.area)
        if (counts[key] == 1 and link.titled) or len(counts) > MAX_TEMPLATES:  # each row may have a class of its own
            key = (tags_of(link.place), link.place.area, link.place.in_main, link.shape.specific and link.shape.form)
        templates.setdefault(key, []).append(link)
    if len(templates) > MAX_TEMPLATES:
        raise SourceError(
            f"the page has more than {MAX_TEMPLATES:,} kinds of link; name the part to read with `select`"
        )
    strands = (_strands(alike if len(alike) == 1 else one_per_row(alike)) for alike in templates.values())
    return [Group(own, home if isinstance(home, tuple) else None) for each in strands for home, own in each.items()]


def one_per_row(links: list[Link]) -> list[Link]:
    """Of links in the same markup, those that stand for a posting each."""
    lines = [list(line) for _, line in groupby(links, key=_line_of)]
    kept: list[Link] = []
    for line in lines:
        titled = [link for link in line if link.titled]
        if len(line) == 1 or (len(line) > LINKS_IN_A_LINE and len(lines) < PATTERN):
            kept += line
        else:  # "[Notices] Term starts on Monday", or "Agenda, Minutes, Video"
            kept += titled or [max(line, key=lambda link: (link.shape.specific, link.text[:1] != "["))]
    return _distinct(kept)


def _line_of(link: Link) -> Element:
    """The element that a link shares with others about the same posting, or else the link itself."""
    listed = link.shape.numbered and "li" in tags_of(link.place).split() and is_label(link.text)
    if (link.shape.file or listed) and not link.titled:
        for ancestor in islice(link.element.iterancestors(), CELL_HEIGHT):
            if ancestor.tag == "tr" and len(ancestor) > 1:
                return ancestor
    part, line = link.element, link.element.getparent()
    while line is not None and line.tag in INLINE_TAGS:
        part, line = line, line.getparent()
    if line is None or line.tag not in _LINES:
        return link.element
    if line.tag == "p" or (line.tag == "td" and next(islice(line, LONG_CELL, None), None) is not None):
        return next((each for each in islice(part.itersiblings(), LONG_CELL) if each.tag == "br"), line)
    return line


def _distinct(links: list[Link]) -> list[Link]:
    """One link for each URL, unless two rows give it different titles: openings may share a careers page."""
    firsts: dict[str, Link] = {}
    kept: dict[tuple[str, str], Link] = {}
    for link in links:
        first = firsts.setdefault(link.key, link)
        headline = link.titled or link.place.in_heading
        if link is first or (headline and not _shows_again(link, first) and _are_neighbours(link, first)):
            kept.setdefault((link.key, link.text), link)
    return list(kept.values())


def _shows_again(link: Link, first: Link) -> bool:
    """A pinned notice stands in its own place too, perhaps with a badge."""
    return link.shape.numbered and (link.text.startswith(first.text) or first.text.startswith(link.text))


def _are_neighbours(link: Link, other: Link) -> bool:
    row, other_row = (next(each.element.iterancestors(*ITEMS), None) for each in (link, other))
    if row is None or other_row is None or row is other_row:
        return False
    return row.getparent() is other_row.getparent()


def _strands(links: list[Link]) -> dict[Home | bool, list[Link]]:
    """Where no class tells postings' links from others, their URLs do.

    A job and its company take turns. Menus and tags have short words, and lead where no headline does.
    """
    place = links[0].place
    if len(links) < 2 * PATTERN or place.in_heading or place.area is Area.MENU or "." in place.steps[-1]:
        return {True: links}
    homes = [link.shape.home for link in links]
    runs, counts = Counter(home for home, _ in groupby(homes)), Counter(homes)
    in_turn = {home for home, count in counts.items() if count == runs[home] >= max(PATTERN, len(homes) * STRAND_SHARE)}
    titles = Counter(link.shape.home for link in links if link.titled)
    strands: dict[Home | bool, list[Link]] = {}
    for link, home in zip(links, homes, strict=True):
        story = link.shape.slug and counts[home] == 1  # a round-up's one link to some site, under a short title
        titled = titles.total() < PATTERN or titles[home] >= counts[home] * STRAND_SHARE or story
        strands.setdefault(home if home in in_turn else titled, []).append(link)
    return strands
