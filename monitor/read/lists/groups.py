"""Links that one template wrote, and how much each such group looks like a list of postings."""

from collections import Counter
from functools import cached_property
from statistics import fmean

from monitor.read.lists.facts import columns_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import Piece, pieces_of
from monitor.read.lists.places import Zone, size_of
from monitor.read.lists.rows import Row, row_height, rows_of
from monitor.read.lists.signs import DOUBTS, SIGNS, Entry, is_job, quality
from monitor.read.lists.sorting import sorted_links, tags_of
from monitor.read.lists.titles import title_of
from monitor.read.lists.wording import HEADLINE_WORDS, length, names_a_role

SAMPLE = 5  # rows that speak for their group
MOST_TWINS = 20  # links to one URL that are looked for in a row
SIZE_POWER = 0.6  # under 1, so that two hundred filters do not outweigh ten postings
QUALITY_POWER = 3  # nor twenty bare links three full rows
ZONE_WEIGHTS = {Zone.CONTENT: 1.0, Zone.ASIDE: 0.3, Zone.MENU: 0.1, Zone.ADVERT: 0.05}
OUTSIDE_MAIN = 0.5
TIE_BREAK = 0.001  # of a row's links to its posting, the one on the title stands for it
SETTLING = 3  # rows that show where a row ends; fewer may be all that their section has
HEADLINE_SIZE = 30  # in letters, for the rough score


class Group:
    def __init__(self, page: Page, key: int, links: list[Link], cut: dict[Row, list[Piece]]) -> None:
        """`cut` holds the rows already read: a card's picture, title and "More" are three groups with one row."""
        self.page, self.key, self.place = page, key, links[0].place
        self.links = links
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
            self._entries[index] = self._read(self.links[index], self.rows[index])
        return self._entries[index]

    def entry_of(self, link: Link) -> Entry | None:
        """A link that may be another group's, read as one of these."""
        models = [other.element for other in self.links[:SAMPLE] if other is not link]
        return self._read(link, rows_of([*models, link.element], self.height)[-1])

    def _read(self, link: Link, row: Row) -> Entry | None:
        same = {link.element, *(twin.element for twin in self.page.by_url[link.url][:MOST_TWINS])}
        anchors = [anchor for part in row for anchor in part.iter("a") if anchor in same]
        pieces = self._cut[row] = self._cut.get(row) or pieces_of(row, self._columns)
        title = title_of(pieces, anchors, self._labels)
        if title and link.place.in_heading and title.linked and not title.marked:
            title = title._replace(marked=True)
        return title and Entry(link, row, pieces, title, len(anchors))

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
        return sum(bool(entry and is_job(entry, self.page)) for entry in self._sample) * 2 >= len(self._sample)

    @property
    def headlines(self) -> bool:
        long = (entry and entry.title.linked and length(entry.title.text) > HEADLINE_WORDS for entry in self._sample)
        return sum(map(bool, long)) * 2 > len(self._sample)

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
    cut: dict[Row, list[Piece]] = {}
    cousins: dict[object, list[Group]] = {}
    groups = [Group(page, key, links, cut) for key, links in sorted_links(page)]
    for group in groups:
        group.known_height = heights.get(group.key)
        group.cousins = cousins.setdefault((tags_of(group.place), group.place.zone, group.links[0].shape.home), [])
        group.cousins.append(group)
    return groups


def _promise(link: Link) -> float:
    shape = link.shape
    title = 0.4 + 0.6 * min(size_of(link.element) / HEADLINE_SIZE, 1)  # a bare link's row may yet have a title
    held = {"heading": link.place.in_heading, "id": shape.numbered or shape.slug, "job": shape.job}
    return (title + sum(SIGNS[name] for name in held if held[name])) * (DOUBTS["general page"] if shape.general else 1)
