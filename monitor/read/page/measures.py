"""How much text, prose and links each box of a page holds, and where the page's title and <main> are."""

from collections import Counter
from itertools import accumulate, islice

from monitor.blocks import HEADLINE, is_document
from monitor.documents.zones import Zone, landmark, zone_of
from monitor.read.layout import Box, Line, TextLayout
from monitor.read.page import cue_words

# Sizes are in UTF-8 bytes.
PROSE = 80  # this much unlinked text makes a line a sentence rather than a label
WIDGET = 300  # a share bar, advert or banner says no more than this outside its links
RAIL = 3000  # a footer or a rail of teasers with more text than this has swallowed the page through an unclosed tag
ENDS = 40  # lines searched at each end of a box, or deep nesting would have every line read again and again
NESTING = 4  # a widget's heading lies no deeper in it; a name further out is that of a wrapper round the page

# Shares of the text.
MOST = 0.5  # a box with more of the page is the page, whatever it is called
MAIN = 0.3  # a <main> with less has been put round the wrong thing
LINKED = 0.25  # teasers are at least this much links, summaries and all


class Measures:
    """A page's sizes. The lists are running totals over the lines, so that `total` measures any box at once."""

    def __init__(self, layout: TextLayout) -> None:
        self.lines, self.boxes = layout.lines, layout.boxes
        self.bare = [line.text.casefold().strip(" .…:：!?>»›") if line.size < WIDGET else "" for line in self.lines]
        self.sizes = [0, *accumulate(line.size for line in self.lines)]
        self.links = [0, *accumulate(line.linked for line in self.lines)]
        self.prose = [0, *accumulate(line.size * is_prose(line) for line in self.lines)]
        self.files = [0, *accumulate(any(map(is_document, line.links)) for line in self.lines)]
        self.mains = [box for box in self.boxes if box.element.tag == "main" or box.element.get("role") == "main"]
        self.main = max(self.mains, key=lambda box: total(self.sizes, box), default=None)
        self.zones = {box.element: zone_of(box.element) for box in self.boxes}
        self.title = self._find_title()
        self.zone_sizes = self._measure_zones()

    def _find_title(self) -> Box | None:
        titles = [box for box in self.boxes if box.element.tag == "h1" and self._is_title(box)]
        return next((box for box in titles if self.main and holds(self.main, box)), next(iter(titles), None))

    def _is_title(self, heading: Box) -> bool:
        """Whether an <h1> is the page's title, and not a logo or the heading of a dialog that a script added."""
        holders = islice(heading.element.iterancestors("div", "dialog"), NESTING)
        zones = {landmark(holder) or self.zones.get(holder) for holder in holders}
        return self.linked(heading) < MOST and zones.isdisjoint((Zone.WIDGET, Zone.POPUP))

    def _measure_zones(self) -> Counter[Zone]:
        sizes: Counter[Zone] = Counter()
        edges: dict[Zone, int] = {}
        for box in reversed(self.boxes):
            if (zone := self.zones[box.element]) and box.end <= edges.get(zone, box.end):
                sizes[zone] += total(self.sizes, box)
                edges[zone] = box.start
        return sizes

    def linked(self, box: Box) -> float:
        return total(self.links, box) / max(total(self.sizes, box), 1)

    def unlinked(self, box: Box) -> int:
        return total(self.sizes, box) - total(self.links, box)

    def whole(self, box: Box) -> Box:
        """The <main> that holds the box, or else the page."""
        return self.main if self.main and holds(self.main, box) else Box(box.element, 0, len(self.lines))

    def holds_the_top(self, box: Box) -> bool:
        return holds(box, self.main) or holds(box, self.title)

    def is_the_page(self, box: Box) -> bool:
        """Whether the box holds <main>, the title, or most of what there is to read."""
        if self.holds_the_top(box):
            return True
        if self.main and not holds(self.main, box) and total(self.sizes, self.main) > total(self.sizes, box) * MAIN:
            return False
        whole = self.whole(box)
        prose, rest = total(self.prose, box), total(self.prose, whole) - total(self.prose, box)
        return prose > max(rest, WIDGET) or (rest < WIDGET and total(self.sizes, box) > total(self.sizes, whole) * MOST)

    def is_inside(self, box: Box) -> bool:
        """Whether the markup says that the box is within the content."""
        in_main = self.main is not None and holds(self.main, box)
        return in_main or next(box.element.iterancestors("article"), None) is not None

    def has_key_facts(self, box: Box) -> bool:
        """Whether a box states pay or a deadline, which job pages put beside the text."""
        return self.linked(box) < LINKED and any(cue_words.KEY_FACT.search(self.bare[n]) for n in ends(box))

    def weights(self, left_out: list[str]) -> list[int]:
        """How strongly the lines that are still watched speak for being content. A menu item hardly does."""
        sizes = (line.size // 10 if is_menu_item(line) else line.size for line in self.lines)
        return [0, *accumulate(0 if reason else size for size, reason in zip(sizes, left_out, strict=True))]


def total(running: list[int], box: Box) -> int:
    return running[box.end] - running[box.start]


def ends(box: Box) -> list[int]:
    lines = range(box.start, box.end)
    return [*lines[:ENDS], *lines[ENDS:][-ENDS:]]


def holds(outer: Box, inner: Box | None) -> bool:
    return inner is not None and outer.start <= inner.start and inner.end <= outer.end


def is_prose(line: Line) -> bool:
    return line.size - line.linked >= PROSE


def is_menu_item(line: Line) -> bool:
    return line.size * MOST < line.linked <= HEADLINE and not any(map(is_document, line.links))


def has_digit(line: Line) -> bool:
    return any(map(str.isdigit, line.text))
