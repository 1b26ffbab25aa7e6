"""The stretch of a page that belongs to one posting."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import chain, islice, pairwise, takewhile
from statistics import median_low

from monitor.documents.html import HEADINGS, Element
from monitor.read.areas import flat_text, size_of
from monitor.read.phrases import EDGES, invites, is_label

FEW = 3  # links; more than these bound their own rows, even where a list item is only a part of one
SAMPLE = 30  # links that settle the height for a list of any length
MAX_HEIGHT = 12  # levels from a link to its row; above that is the page's layout
MAX_SIBLINGS = 4  # a heading, a date, a summary and a rule, side by side with no wrapper
MOST_PARTS = 30  # an element with more children is a section, however little they say
LONE_ROW_SIZE = 600  # with no neighbour to bound it, a row would otherwise grow into the whole page
CARD_SIZE = 40  # letters; a cell with a picture and fewer is an icon for one of its row's documents
BUILD_SIZE = 40  # elements of a row that are compared; the rest may be a whole article
HEADED = 0.7  # the share of rows with a heading each; where fewer have one, the headings name sections
ITEMS = ("li", "tr", "article")

_UNWRAPPED = ("a", "p", "dt", "dd", "tr", "span", "b", "strong", *HEADINGS)  # may be only a part of a row

Row = tuple[Element, ...]  # one element, or a few siblings where the list gives its rows no wrapper


def row_height(links: Sequence[Element]) -> int:
    """How far above each of these links, which lead to different pages, its row stands."""
    paths = [[link, *islice(link.iterancestors(), MAX_HEIGHT)] for link in links[:SAMPLE]]
    shared = Counter(element for path in paths for element in path)
    heights = sorted(_height(path, shared, len(paths) > FEW) for path in paths)
    return heights[(len(heights) - 1) // 3]  # a section with a single row would pass for that row


def _height(path: list[Element], shared: Counter[Element], many: bool) -> int:
    for height, (element, parent) in enumerate(pairwise(path)):
        if shared[parent] > 1 or parent.tag in ("body", "main", "html"):
            return height
        if element.tag == "td" and _is_a_card(element):
            return height
        if element.tag in ITEMS and not many:
            return height
        if shared[path[-1]] == 1 and _is_section(parent, element):
            return height
    return len(path) - 1


def _is_a_card(cell: Element) -> bool:
    """Whether a cell is one of a grid's, each with a picture and words for a posting of its own."""
    if cell.find(".//img") is None or size_of(cell) < CARD_SIZE:
        return False
    others = islice(chain(cell.itersiblings(), cell.itersiblings(preceding=True)), MAX_SIBLINGS)
    return build_of(cell) in map(build_of, others)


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
    for _ in range(height):
        if (parent := link.getparent()) is None:
            break
        link = parent
    return link


def lead_in(row: Row) -> str:
    """The words that open a bare link's line, as in "<br>Gilder: <a>Details</a>"."""
    if row[0].tag != "a" or (parent := row[0].getparent()) is None:
        return ""
    previous = row[0].getprevious()
    words = parent.text if previous is None else previous.tail if previous.tag == "br" else ""
    return " ".join((words or "").split()).strip(EDGES)


def build_of(row: Element) -> tuple[object, ...]:
    return tuple(element.tag for element in islice(row.iter(), BUILD_SIZE))


def likeness(build: Sequence[object], other: Sequence[object]) -> float:
    """The share of their tags that two rows have in common."""
    size = len(build) + len(other)
    return 2 * (Counter(build) & Counter(other)).total() / size if size else 1


def rows_of(links: Sequence[Element], height: int) -> list[Row]:
    cores = [above(link, height) for link in links]
    if len(set(cores)) < len(cores):  # the height was learned from rows that had a section each
        holding = Counter(element for link in links for element in islice(link.iterancestors(), height))
        cores = [above(link, sum(holding[e] == 1 for e in islice(link.iterancestors(), height))) for link in links]
    if len(cores) == 1 and cores[0].tag == "p" and (is_label(words := flat_text(links[0])) or invites(words)):
        return [_under_its_heading(cores[0])]
    if len(cores) > 1 and (headed := _with_headings(cores)):
        return headed
    bare = cores and cores[0].tag in _UNWRAPPED and (len(cores) > 1 or cores[0].tag in ("dt", *HEADINGS))
    alone: list[Row] = [(core,) for core in cores]
    led_in = all(map(lead_in, alone[:2]))  # then what follows a line break is the next row's
    return (_with_siblings(cores) or alone) if bare and not led_in else alone


def _under_its_heading(core: Element, others: Collection[Element] = ()) -> Row:
    """A row with no wrapper begins at the heading just above its link, unless one of the `others` comes between."""
    row = [core]
    for sibling in takewhile(lambda each: each not in others, islice(core.itersiblings(preceding=True), MAX_SIBLINGS)):
        row.insert(0, sibling)
        if sibling.tag in HEADINGS:
            return (core,) if sibling.tag == "h1" else tuple(row)
    return (core,)


def _with_headings(cores: list[Element]) -> list[Row]:
    """Each core with the heading just above it, if none has a heading of its own and most have one there."""
    if cores[0].tag in ("li", "tr") or any(next(core.iter(*HEADINGS), None) is not None for core in cores[:SAMPLE]):
        return []
    taken = set(cores)
    rows = [_under_its_heading(core, taken) for core in cores]
    ranks = Counter(row[0].tag for row in rows if len(row) > 1)
    return rows if max(ranks.values(), default=0) > max(len(rows) * HEADED, 1) else []


def _with_siblings(cores: list[Element]) -> list[Row]:
    """Each core with the siblings that the list puts after every core, or else before it. Empty if it puts none."""
    taken = set(cores)

    def beside(core: Element, before: bool) -> list[Element]:
        siblings = islice(core.itersiblings(preceding=before), MAX_SIBLINGS + 1)
        return list(takewhile(lambda sibling: sibling not in taken and not _is_another_row(sibling, core), siblings))

    after = [beside(core, False) for core in cores]
    count = median_low(map(len, after[:-1] or after))  # one row with no summary says nothing of the rest
    if not 0 < count <= MAX_SIBLINGS:
        return []
    between = _tags(next(trail for trail in after if len(trail) == count))
    if _tags(after[-1][:count]) != between and _tags(beside(cores[0], True)[:count])[::-1] == between:
        return [(*beside(core, True)[:count][::-1], core) for core in cores]
    return [
        (core, *(sibling for sibling, tag in zip(trail, between, strict=False) if sibling.tag == tag))
        for core, trail in zip(cores, after, strict=True)
    ]


def _is_another_row(sibling: Element, core: Element) -> bool:
    if core.tag == "a":
        return sibling.tag != "a" and sibling.find(".//a") is not None
    return sibling.tag == core.tag and len(sibling) == len(core) and build_of(sibling) == build_of(core)


def _tags(elements: list[Element]) -> list[object]:
    return [element.tag for element in elements]
