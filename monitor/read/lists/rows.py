"""The stretch of a page that belongs to one posting."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile
from statistics import median_low

from monitor.read.html import Element
from monitor.read.lists.places import HEADINGS, size_of

SAMPLE = 60  # links that settle the height for a list of any length
MAX_HEIGHT = 8  # levels from a link to its row; above that is the page's layout
MAX_SIBLINGS = 4  # a heading, a date, a summary and a rule, side by side with no wrapper
MOST_PARTS = 30  # an element with more children is a section, however little they say
LONE_ROW_SIZE = 600  # with no neighbour to bound it, a row would otherwise grow into the whole page
LONE_ITEM_SIZE = 1500  # or into the <article> in which the link is only cited
BUILD_SIZE = 40  # elements of a row that are compared; the rest may be a whole article
ITEMS = ("li", "tr", "article")

Row = tuple[Element, ...]  # one element, or a few siblings where the list gives its rows no wrapper


def row_height(links: Sequence[Element]) -> int:
    """How far above each of these links, which lead to different pages, its row stands."""
    chains = [[link, *islice(link.iterancestors(), MAX_HEIGHT)] for link in links[:SAMPLE]]
    shared = Counter(element for chain in chains for element in chain)
    heights = sorted(_height(chain, shared) for chain in chains)
    return heights[(len(heights) - 1) // 3]  # a section with a single row would pass for that row


def _height(chain: list[Element], shared: Counter[Element]) -> int:
    for height, (element, parent) in enumerate(pairwise(chain)):
        if shared[parent] > 1 or parent.tag in ("body", "main", "html"):
            return height
        if element.tag in ITEMS and (element.tag != "tr" or size_of(element) > size_of(chain[0]) or len(parent) > 4):
            return height
        if shared[chain[-1]] == 1 and _is_section(parent, element):
            return height
        if len(shared) <= 2 * len(chain) and size_of(parent) > LONE_ITEM_SIZE and not _is_titled_by(parent, chain[0]):
            return height
    return len(chain) - 1


def _is_titled_by(item: Element, link: Element) -> bool:
    heading = next(item.iter(*HEADINGS), None)
    return item.tag in ITEMS and heading is not None and link in heading.iter("a")


def _is_section(parent: Element, child: Element) -> bool:
    if parent.tag in ITEMS:
        return False
    if len(parent) > MOST_PARTS:
        return True
    headings = len(list(islice(parent.iter(*HEADINGS), 3)))
    heading = next(child.iter(*HEADINGS), None)
    inner = heading is not None and size_of(child) > size_of(heading)
    return (inner and headings > 1) or headings > 2 or size_of(parent) > LONE_ROW_SIZE


def above(link: Element, height: int) -> Element:
    return [link, *islice(link.iterancestors(), height)][-1]


def build_of(row: Element) -> tuple[object, ...]:
    return tuple(element.tag for element in islice(row.iter(), BUILD_SIZE))


def rows_of(links: Sequence[Element], height: int) -> list[Row]:
    cores = [above(link, height) for link in links]
    if not cores or (cores[0].tag not in ("a", "p", "dt", "dd", "tr", "span", "b", "strong", *HEADINGS)):
        return [(core,) for core in cores]
    taken = set(cores)

    def is_part(sibling: Element, core: Element) -> bool:
        another = sibling.tag == core.tag != "a" and build_of(sibling) == build_of(core)
        return not another and taken.isdisjoint(islice(sibling.iter(str(core.tag)), 1))

    def beside(core: Element, before: bool) -> Iterator[Element]:
        siblings = islice(core.itersiblings(preceding=before), MAX_SIBLINGS + 1)
        return takewhile(lambda sibling: is_part(sibling, core), siblings)

    after = [list(beside(core, False)) for core in cores]
    count = median_low(map(len, after[:-1] or after))  # one row with no summary says nothing of the rest
    if not count or count > MAX_SIBLINGS or (len(cores) == 1 and cores[0].tag not in ("dt", *HEADINGS)):
        return [(core,) for core in cores]
    between = [sibling.tag for sibling in next(trail for trail in after if len(trail) == count)]
    before = [list(islice(beside(core, True), count))[::-1] for core in cores]
    if [e.tag for e in after[-1][:count]] != between and [e.tag for e in before[0]] == between:
        return [(*lead, core) for lead, core in zip(before, cores, strict=True)]
    return [
        (core, *(sibling for sibling, tag in zip(trail, between, strict=False) if sibling.tag == tag))
        for core, trail in zip(cores, after, strict=True)
    ]
