"""Finding the rows of known layouts on a page, and the postings that have appeared outside them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from monitor import urls
from monitor.documents.html import Element
from monitor.read import phrases
from monitor.read.areas import Area, step_of
from monitor.read.lists.choice import could_be_a_posting
from monitor.read.lists.features import in_a_sentence
from monitor.read.lists.groups import MODELS, PATTERN, Group, key_of, one_per_row
from monitor.read.lists.links import Link, Page
from monitor.read.lists.new_links import PassedOver
from monitor.read.lists.rows import MAX_HEIGHT, Row, above, build_of, likeness, row_height, rows_of
from monitor.read.lists.state import Layout, Learned, short_hash
from monitor.read.url_shapes import Family

LABEL_SHARE = 0.5  # words on more of a list's links than this are "Read more" in some language
LONE_ROW_LINKS = 10  # a card has fewer
MOST_BUILDS = 100  # rows that show every way in which a list builds them
MOST_NEIGHBOURS = 8  # a row's links that are weighed as its own
LIKENESS = 0.75  # of its tags, what a row shares with another; a pager or a date between rows has less
PLAIN_BUILD_SIZE = 30  # tags; fewer than `build_of` gives, so that a few may be left out

_EMPHASIS = frozenset({"b", "strong", "em", "i", "u", "font", "span", "mark", "sup", "img", "br"})

Build = tuple[object, ...]  # the tags within a row
Kind = tuple[Element | None, object]  # a row's parent and tag


class Entry(NamedTuple):
    link: Link
    row: Row
    layout: Layout


def layout_of(group: Group, page: Page, wanted: Collection[Link]) -> Layout:
    """The layout of a group's rows. `wanted` are its links, and any in the same markup, that are postings."""
    links, keys = group.links, frozenset(key_of(link.place) for link in group.links)
    taken = {link.key for link in wanted}
    others = (link for link in page.links if link.key not in taken and key_of(link.place) in keys)
    texts = Counter(link.text for link in links)
    least = 2 if len(texts) == 1 else PATTERN
    repeated = (text for text, count in texts.items() if count >= least and count > len(links) * LABEL_SHARE)
    labels = (text for text in repeated if not phrases.reads_as_a_title(text) or len(texts) == 1)
    return Layout(
        keys=keys,
        area=group.place.area,
        height=group.height,
        settled=len(links) >= PATTERN,
        home=group.home,
        labels=frozenset(() if group.place.in_heading else (t for t in labels if not phrases.names_a_role(t))),
        skipped=frozenset(_address_hash(link) for link in others if link.place.area is group.place.area),
        in_main=group.place.in_main,
    )


def _address_hash(link: Link) -> int:
    return short_hash(urls.tidy(link.key))


class Gathering:
    """One entry for each URL, and none for the lesser links in another entry's row."""

    def __init__(self, page: Page, links: list[Link], family: Family, learned: Learned | None = None) -> None:
        self.entries: list[Entry] = []
        self.family = family
        self._page, self._links, self._learned = page, links, learned
        self._passed = PassedOver(page, learned)
        self._taken: set[str] = set()
        self._rows: dict[Element, Link] = {}
        self._templates = [(link, key_of(link.place)) for link in links]

    def take(self, layouts: Sequence[Layout]) -> None:
        """The rows of these layouts. The first that is ever taken is the main list's."""
        for layout in layouts:
            links = one_per_row(self._members(layout))
            if not links:
                continue
            elements = [link.element for link in links]
            height = layout.height if layout.settled or len(links) < PATTERN else row_height(elements[:MODELS])
            while len(links) < PATTERN and height and _is_a_section(above(elements[0], height)):
                height -= 1
            entries = [Entry(link, row, layout) for link, row in zip(links, rows_of(elements, height), strict=True)]
            self._keep([entry for entry in entries if self._is_apart(entry.link)])
        for layout in layouts:
            self._keep(list(self._odd_rows(layout)))

    def leftovers(self) -> list[Link]:
        """The links that are no row's. Known words in a row are a label, such as "Last post by", at any address."""
        free = (link for link in self._links if link.key not in self._taken and self._is_apart(link))
        return [link for link in free if not (self._owner(link) and self._passed.has_any([link.element]))]

    def is_lesser(self, link: Link) -> bool:
        """Whether a new link came with a posting, as its firm, its tags and its comments do."""
        card = set(self._passed.card_of(link).iter("a"))
        owners = [entry.link for entry in self.entries if entry.link.element in card]
        marked = (
            link.place.in_heading or self.family.holds(link.shape) or phrases.length(link.text) > phrases.FIRM_WORDS
        )
        return len(owners) == 1 and not (link.titled and marked and link.text != owners[0].text)

    def _members(self, layout: Layout) -> list[Link]:
        alike = [link for link, key in self._templates if key in layout.keys and link.key not in self._taken]
        alike = [link for link in alike if layout.home in (None, link.shape.home)]
        if layout.skipped:
            alike = [link for link in alike if _address_hash(link) not in layout.skipped]
        own = [link for link in alike if link.place.area is layout.area or self._is_misnamed(link, Area.MENU)]
        return own or [link for link in alike if link.titled and link.place.in_main]

    def _is_misnamed(self, link: Link, area: Area | None = None) -> bool:
        """A short list in <ol class="menu"> passes for a menu, and a job that was paid for is still a job."""
        return link.titled and (link.place.area is area or (link.place.area is Area.ADVERT and self._page.about_jobs))

    def _keep(self, entries: list[Entry]) -> None:
        self.entries += entries
        for entry in entries:
            self._taken.add(entry.link.key)
            self._rows.update(dict.fromkeys(entry.row, entry.link))

    def _owner(self, link: Link) -> Link | None:
        """The posting's link in the row that holds `link`."""
        around = (link.element, *islice(link.element.iterancestors(), 2 * MAX_HEIGHT)) if self._rows else ()
        return next((self._rows[element] for element in around if element in self._rows), None)

    def _is_apart(self, link: Link) -> bool:
        """Whether a link is in no row, or is a story listed under another and not that one's company or comments."""
        if not (owner := self._owner(link)):
            return True
        beneath = link.key.startswith(owner.key.partition("?")[0]) and link.shape.naming != "query"
        if beneath or not link.titled or link.text == owner.text or in_a_sentence(link):
            return False
        if short_hash(owner.key) in self._passed.listed and not self._passed.has_any([link.element]):
            return not link.shape.general  # an old row has gained it, and a row's extent is only a guess
        related = link.shape.home == owner.shape.home and not link.shape.file
        return owner.titled and related and phrases.length(link.text) > phrases.HEADLINE_WORDS

    def _odd_rows(self, layout: Layout) -> Iterator[Entry]:
        """Rows among a list's own that have a class, a wrapper or a URL of their own: a featured or off-site job."""
        known = [entry.row[0] for entry in self.entries if entry.layout is layout]
        beside = Counter(map(_kind, known))
        rows = self._siblings(beside) if known else {}
        builds = {_plain_build(row) for row in known[:MOST_BUILDS]} if rows else ()
        for (row, kind), links in rows.items():
            link = max(links[:MOST_NEIGHBOURS], key=lambda each: (self.family.holds(each.shape), each.titled))
            if self._is_astray(link, layout) or self._repeats(row, link):
                continue
            related = beside[kind] > 1 and len(links) <= MOST_NEIGHBOURS and self._is_related(link)
            # At first sight a row with no headline must be a rare one, with the others' class. An arrival need not.
            own, rare = _plain_build(row), 2 * len(rows) <= len(known) + 1 and _step(row) == _step(known[-1])
            plausible = link.titled or (len(own) > 1 and len(known) > 1 and (self._learned or rare))
            if related or (plausible and (_has_template(row, link, layout) or self._is_built_alike(own, builds))):
                yield Entry(link, (row,), layout)

    def _is_astray(self, link: Link, layout: Layout) -> bool:
        return link.place.area > layout.area and not self._is_misnamed(link)

    def _is_related(self, link: Link) -> bool:
        return self.family.holds(link.shape) and could_be_a_posting(link, self.family) and not in_a_sentence(link)

    def _is_built_alike(self, own: Build, builds: Collection[Build]) -> bool:
        """At first sight a row must have the very tags of another. An arrival may have gained or lost a few."""
        return any(likeness(own, build) >= LIKENESS for build in builds) if self._learned else own in builds

    def _siblings(self, beside: Collection[Kind]) -> dict[tuple[Element, Kind], list[Link]]:
        """The elements of these kinds that are no rows yet, and their links. One may have a wrapper to itself."""
        rows: dict[tuple[Element, Kind], list[Link]] = {}
        parents = {parent for parent, _ in beside}
        for link in self._links:
            path = () if link.key in self._taken else (link.element, *islice(link.element.iterancestors(), MAX_HEIGHT))
            if (outer := next((element for element in path if element.getparent() in parents), None)) is None:
                continue
            inner = outer[0] if len(outer) == 1 and outer[0] in path else outer
            row = next((each for each in (outer, inner) if (outer.getparent(), _kind(each)[1]) in beside), None)
            if row is not None and row not in self._rows:
                rows.setdefault((row, (outer.getparent(), _kind(row)[1])), []).append(link)
        if self._learned:  # a link that an earlier check passed over is still no posting
            return {row: new for row, links in rows.items() if (new := list(filter(self._passed.is_new, links)))}
        return rows

    def _repeats(self, row: Element, link: Link) -> bool:
        """Whether a row is within a posting's row, or shows one of the postings again."""
        urls = (self._page.url_of(anchor) for anchor in islice(row.iter("a"), MOST_NEIGHBOURS))
        return bool(self._owner(link)) or not self._taken.isdisjoint(urls)


def _has_template(row: Element, link: Link, layout: Layout) -> bool:
    return layout.settled and len(row) > 0 and key_of(link.place) in layout.keys


def _plain_build(row: Element) -> Build:
    """A row's tags, without those that an editor adds to make it stand out."""
    return tuple(tag for tag in build_of(row) if tag not in _EMPHASIS)[:PLAIN_BUILD_SIZE]


def _kind(row: Element) -> Kind:
    """A bare link is still one when it is set in bold."""
    return row.getparent(), "a" if row.tag in _EMPHASIS else row.tag


def _is_a_section(row: Element) -> bool:
    """Whether a row with no neighbour to bound it has grown around links that will be postings."""
    return next(islice(row.iter("a"), LONE_ROW_LINKS, None), None) is not None


def _step(row: Element) -> str:
    return step_of(str(row.tag), row.get("class"))
