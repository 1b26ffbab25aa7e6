"""How much text, prose and links each box of a page holds, and where the page's title and <main> are."""

from collections import Counter
from itertools import accumulate, islice

from monitor.blocks import is_document
from monitor.read import zones
from monitor.read.page import signs
from monitor.read.page.layout import Box, Layout

# Sizes are in UTF-8 bytes.
PROSE = 80  # this much unlinked text makes a line a sentence rather than a label
WIDGET = 300  # a share bar, advert or banner says no more than this outside its links
RAIL = 3000  # nor a footer or a rail of teasers more than this: an unclosed tag has swallowed the page
MENU_ITEM = 40  # a link longer than this is a headline
ENDS = 40  # lines searched at each end of a box, or deep nesting would have every line read again and again
NESTING = 4  # a widget's heading lies no deeper in it; a name further out is that of a wrapper round the page

# Shares of the text.
MOST = 0.5  # a box with more of the page is the page, whatever it is called
MAIN = 0.3  # a <main> with less has been put round the wrong thing
LINKED = 0.25  # teasers are at least this much links, summaries and all


class Measures:
    def __init__(self, layout: Layout) -> None:
        self.lines, self.boxes = layout.lines, layout.boxes
        self.bare = [line.text.casefold().strip(" .…:：!?>»›") if line.size < WIDGET else "" for line in self.lines]
        self.sizes = [0, *accumulate(line.size for line in self.lines)]
        self.links = [0, *accumulate(line.linked for line in self.lines)]
        self.prose = [0, *accumulate(line.size * (line.size - line.linked >= PROSE) for line in self.lines)]
        self.files = [0, *accumulate(any(map(is_document, line.links)) for line in self.lines)]
        self.mains = [box for box in self.boxes if box.element.tag == "main" or box.element.get("role") == "main"]
        self.main = max(self.mains, key=lambda box: total(self.sizes, box), default=None)
        self.names = {box.element: zones.zone_of(box.element) for box in self.boxes}
        titles = [box for box in self.boxes if box.element.tag == "h1" and self.is_title(box)]
        self.title = next((box for box in titles if self.main and holds(self.main, box)), next(iter(titles), None))
        self.named: Counter[str] = Counter()  # how much text goes by each name
        edges: dict[str, int] = {}
        for box in reversed(self.boxes):
            if (name := self.names[box.element]) and box.end <= edges.get(name, box.end):
                self.named[name] += total(self.sizes, box)
                edges[name] = box.start

    def linked(self, box: Box) -> float:
        return total(self.links, box) / max(total(self.sizes, box), 1)

    def unlinked(self, box: Box) -> int:
        return total(self.sizes, box) - total(self.links, box)

    def whole(self, box: Box) -> Box:
        return self.main if self.main and holds(self.main, box) else Box(box.element, 0, len(self.lines))

    def is_title(self, heading: Box) -> bool:
        """Logos are <h1> too, and so are the headings of the translators and dialogs that scripts add."""
        holders = islice(heading.element.iterancestors("div", "dialog"), NESTING)
        names = {zones.landmark(holder) or self.names.get(holder) for holder in holders}
        return self.linked(heading) < MOST and names.isdisjoint(("widget", "pop-up"))

    def is_the_page(self, box: Box) -> bool:
        """Whether the box holds <main>, the title, or most of what there is to read."""
        if holds(box, self.main) or holds(box, self.title):
            return True
        if self.main and not holds(self.main, box) and total(self.sizes, self.main) > total(self.sizes, box) * MAIN:
            return False
        whole = self.whole(box)
        prose, rest = total(self.prose, box), total(self.prose, whole) - total(self.prose, box)
        return prose > max(rest, WIDGET) or (rest < WIDGET and total(self.sizes, box) > total(self.sizes, whole) * MOST)

    def is_inside(self, box: Box) -> bool:
        in_main = self.main is not None and holds(self.main, box)
        return in_main or next(box.element.iterancestors("article"), None) is not None

    def has_key_facts(self, box: Box) -> bool:
        """Job pages put the pay and the deadline beside the text."""
        return self.linked(box) < LINKED and any(signs.KEY_FACT.search(self.bare[n]) for n in ends(box))


def total(running: list[int], box: Box) -> int:
    return running[box.end] - running[box.start]


def ends(box: Box) -> list[int]:
    lines = range(box.start, box.end)
    return [*lines[:ENDS], *lines[ENDS:][-ENDS:]]


def holds(outer: Box, inner: Box | None) -> bool:
    return inner is not None and outer.start <= inner.start and inner.end <= outer.end
