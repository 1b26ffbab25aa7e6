"""Which lines of a page are its margins: menus, footers, banners and widgets.

Markup lies: a whole article may sit in `<div class="sidebar-layout">`, and a privacy policy has a section called
"cookies". So a sign counts only where the text looks the part, and doubt leaves a line watched.
"""

from collections import Counter
from collections.abc import Iterable
from itertools import accumulate

from monitor.blocks import is_document
from monitor.read.page import signs
from monitor.read.page.layout import Box, Layout, Line

# Sizes are in UTF-8 bytes.
PROSE = 80  # this much unlinked text makes a line a sentence rather than a label
WIDGET = 300  # a share bar, advert or banner says no more than this outside its links
RAIL = 3000  # nor a footer or a rail of teasers more than this: an unclosed tag has swallowed the page
MENU_ITEM = 40  # a link longer than this is a headline
WIDGET_LINES = 4  # "Advertisement" speaks for this many lines, not for a column that happens to start with it
BADGES = 2  # lines just above the title that belong to it: "Closed", "Full time"
ENDS = 40  # lines searched at each end of a box, or deep nesting would have every line read again and again
PICKER = 40  # a drop-down with more options lists languages or countries, not dates that can be booked

# Shares of the text.
MOST = 0.5  # a box with more of the page is the page, whatever it is called
CARDS = 0.3  # "teaser" and "promo" boxes that add up to more are the page's news, not its decoration
CORE = 0.8  # what the content must hold, where no <main> says which it is
MAIN = 0.3  # a <main> with less has been put round the wrong thing
LINKED = 0.25  # teasers are at least this much links, summaries and all


def margins(layout: Layout, *, selected: bool) -> list[str]:
    """For each line, why it is not watched, or "" if it is. In a region that the user selected, only widgets go."""
    page = _Page(layout)
    for box in reversed(layout.boxes):  # parents first
        if not page.reasons[box.start] and (reason := page.widget(box) or (not selected and page.frame(box))):
            page.mark(range(box.start, box.end), reason)
    if not selected and layout.boxes:
        page.mark(page.outskirts(), "outside the content")
        page.mark(page.stray_labels(), "header")
        page.mark(page.afterthoughts(), "widget")
        page.mark(page.controls(), "control")
    return page.reasons


class _Page:
    def __init__(self, layout: Layout) -> None:
        self.lines, self.boxes = layout.lines, layout.boxes
        self.reasons = [""] * len(self.lines)
        self.spared: set[int] = set()  # lines that matter although they lie outside the content
        self.bare = [line.text.casefold().strip(" .…:：!?>»›") if line.size < WIDGET else "" for line in self.lines]
        self.sizes = [0, *accumulate(line.size for line in self.lines)]
        self.links = [0, *accumulate(line.linked for line in self.lines)]
        self.prose = [0, *accumulate(line.size * (line.size - line.linked >= PROSE) for line in self.lines)]
        self.files = [0, *accumulate(any(map(is_document, line.links)) for line in self.lines)]
        self.mains = [box for box in self.boxes if box.element.tag == "main" or box.element.get("role") == "main"]
        self.main = max(self.mains, key=lambda box: _sum(self.sizes, box), default=None)
        titles = [box for box in self.boxes if box.element.tag == "h1" and self.linked(box) < MOST]  # not a logo
        self.title = next((box for box in titles if self.main and _holds(self.main, box)), next(iter(titles), None))
        self.names = {box.element: signs.name(box.element) for box in self.boxes}
        self.named: Counter[str] = Counter()  # how much text goes by each name
        edges: dict[str, int] = {}
        for box in reversed(self.boxes):
            if (name := self.names[box.element]) and box.end <= edges.get(name, box.end):
                self.named[name] += _sum(self.sizes, box)
                edges[name] = box.start

    def mark(self, lines: Iterable[int], reason: str) -> None:
        for n in lines:
            self.reasons[n] = self.reasons[n] or reason

    def linked(self, box: Box) -> float:
        return _sum(self.links, box) / max(_sum(self.sizes, box), 1)

    def unlinked(self, box: Box) -> int:
        return _sum(self.sizes, box) - _sum(self.links, box)

    def whole(self, box: Box) -> Box:
        return self.main if self.main and _holds(self.main, box) else Box(box.element, 0, len(self.lines))

    def is_the_page(self, box: Box) -> bool:
        """Whether the box holds <main>, the title, or most of what there is to read."""
        if _holds(box, self.main) or _holds(box, self.title):
            return True
        if self.main and not _holds(self.main, box) and _sum(self.sizes, self.main) > _sum(self.sizes, box) * MAIN:
            return False
        whole = self.whole(box)
        prose, rest = _sum(self.prose, box), _sum(self.prose, whole) - _sum(self.prose, box)
        return prose > max(rest, WIDGET) or (rest < WIDGET and _sum(self.sizes, box) > _sum(self.sizes, whole) * MOST)

    def widget(self, box: Box) -> str | None:
        """What may turn up anywhere, even in the middle of the content."""
        element, count = box.element, box.end - box.start
        name = self.names[element]
        if self.asks_consent(box, name):
            return "consent banner"
        brief = self.unlinked(box) <= WIDGET or (name == "widget" and element.find(".//select") is not None)
        if name in ("widget", "advert", "counter") and brief and element.tag not in ("h2", "h3", "h4"):
            anchor_only = not signs.named(element.get("class", "")) and _sum(self.prose, box)  # <section id=sharing>
            classifieds = name == "advert" and self.named[name] > _sum(self.sizes, self.whole(box)) * MOST
            return None if anchor_only or classifieds or self.is_the_page(box) or self.has_key_facts(box) else name
        labelled = brief and 1 < count <= WIDGET_LINES and signs.WIDGET_LABEL.fullmatch(self.bare[box.start])
        if labelled or (element.tag == "select" and count > PICKER):
            return None if self.is_the_page(box) else "widget"
        return None

    def asks_consent(self, box: Box, name: str | None) -> bool:
        """A banner has buttons, or stands apart from the content; a policy's section on cookies does neither."""
        if _holds(box, self.main) or _holds(box, self.title):
            return False
        opening = self.lines[box.start : min(box.end, box.start + 2)]
        if name == "consent banner":
            notice = self.unlinked(box) <= WIDGET and any(signs.COOKIE_NOTICE.search(line.text) for line in opening)
            has_button = any(signs.CONSENT_BUTTON.fullmatch(self.bare[n]) for n in _ends(box))
            return has_button or (notice and not self.is_inside(box))
        ends_in_button = len(opening) == 2 and signs.CONSENT_BUTTON.fullmatch(self.bare[box.end - 1])
        return bool(ends_in_button) and self.unlinked(box) < RAIL and any("cookie" in x.text.lower() for x in opening)

    def is_inside(self, box: Box) -> bool:
        in_main = self.main is not None and _holds(self.main, box)
        return in_main or next(box.element.iterancestors("article"), None) is not None

    def frame(self, box: Box) -> str | None:
        """What the site puts round every page."""
        landmark = signs.landmark(box.element)
        name = landmark or self.names[box.element]
        if _holds(box, self.main) or _holds(box, self.title):
            return None
        if self.is_alert(box) or (name == "sidebar" and self.has_key_facts(box)):
            self.spared.update(range(box.start, box.end))
            return None
        if landmark in ("menu", "footer", "pop-up") and self.unlinked(box) < RAIL and not self.is_inside(box):
            return landmark
        reason = self.teasers(box, name) or self.surround(box, name, certain=bool(landmark))
        return reason if reason and not self.is_the_page(box) else None

    def is_alert(self, box: Box) -> bool:
        """A closure or a warning is shown across the top, like an advert, but it is what people watch for."""
        names = f"{box.element.get('class', '')} {box.element.get('role', '')}"
        return bool(signs.ALERT.search(names)) and self.linked(box) < MOST and _sum(self.sizes, box) > MENU_ITEM

    def has_key_facts(self, box: Box) -> bool:
        """Job pages put the pay and the deadline beside the text."""
        return self.linked(box) < LINKED and any(signs.KEY_FACT.search(self.bare[n]) for n in _ends(box))

    def teasers(self, box: Box, name: str | None) -> str | None:
        if name == "cards" and self.named[name] < _sum(self.sizes, self.whole(box)) * CARDS:
            name = "teasers"
        if _sum(self.files, box) or self.unlinked(box) > RAIL:
            return None
        if name == "teasers" and (_sum(self.links, box) or self.unlinked(box) <= WIDGET):
            return name
        label = any(signs.TEASER_LABEL.fullmatch(text) for text in self.bare[max(box.start - 1, 0) : box.start + 1])
        return "teasers" if label and box.end - box.start > 1 and self.linked(box) >= LINKED else None

    def surround(self, box: Box, name: str | None, *, certain: bool) -> str | None:
        """Cards have headers and articles have asides, so position and links must bear the name out."""
        links = self.linked(box) > MOST and not _sum(self.files, box)
        before, after = self.sizes[box.start], self.sizes[-1] - self.sizes[box.end]
        if name == "menu":
            return name if links else None
        if name == "sidebar":
            return name if links or (certain and not self.is_inside(box)) else None
        if name == "header" and not self.is_inside(box):
            above = box.end <= self.title.start if self.title else before < WIDGET
            return name if above and (certain or _sum(self.links, box)) else None
        if name == "banner" and not self.is_inside(box):
            return name if before - self.links[box.start] < WIDGET and self.unlinked(box) <= WIDGET else None
        if name == "footer" and after < RAIL:
            in_a_card = self.is_inside(box) or (self.title and box.end - box.start <= WIDGET_LINES and after > WIDGET)
            if (links and box.end - box.start > WIDGET_LINES) or (not in_a_card and self.has_small_print(box)):
                return name
        # A footer that does not say so: mostly links, last on the page, with the small print among them.
        return "footer" if links and after < WIDGET and not _sum(self.prose, box) and self.is_sitemap(box) else None

    def has_small_print(self, box: Box) -> bool:
        return any(signs.SMALL_PRINT.fullmatch(self.bare[n]) for n in _ends(box))

    def is_sitemap(self, box: Box) -> bool:
        return self.has_small_print(box) and all(self.lines[n].linked <= MENU_ITEM for n in _ends(box))

    def outskirts(self) -> list[int]:
        """The lines before and after the content that are no part of it."""
        weights = [
            0,
            *accumulate(0 if why else _weight(line) for line, why in zip(self.lines, self.reasons, strict=True)),
        ]
        title = self.title if self.title and not self.reasons[self.title.start] else None
        if self.main and _sum(weights, self.main) >= weights[-1] * MAIN:
            start = min(box.start for box in (*self.mains, title) if box)
            end = max(box.end for box in self.mains)
            # Site builders put <main> round the first section only.
            sure = _sum(weights, self.main) >= weights[-1] * CORE
            after = [n for n in range(end, len(self.lines)) if sure or self.prose[n + 1] == self.prose[n]]
            return [n for n in (*range(start), *after) if n not in self.spared]
        cores = (box for box in self.boxes if _sum(weights, box) >= weights[-1] * CORE and box.end - box.start > 2)
        core = next((box for box in cores if not title or _holds(box, title)), self.boxes[-1])
        # With no <main> to vouch for it, a column of plain text beside the content stays watched.
        banners = title is not None and weights[core.start] <= WIDGET
        outside = (*range(core.start), *range(core.end, len(self.lines)))
        return [
            n
            for n in outside
            if n not in self.spared and (_is_menu_item(self.lines[n]) or (banners and n < core.start))
        ]

    def stray_labels(self) -> list[int]:
        """Odd words above the title or among the first menus, in a header that does not say what it is."""
        prose = (n for n, reason in enumerate(self.reasons) if not reason and self.prose[n + 1] > self.prose[n])
        opening = self.title.start if self.title else next(prose, 0)
        menus = (n for n in range(opening) if self.reasons[n] in ("menu", "header"))
        top = max(opening - BADGES if self.title else 0, *menus, 0)
        lines = [n for n in range(top) if not self.reasons[n] and n not in self.spared]
        if not self.is_little(lines):
            return []
        return [n for n in lines if self.lines[n].size <= MENU_ITEM and not any(map(str.isdigit, self.lines[n].text))]

    def afterthoughts(self) -> list[int]:
        """What follows the footer: scripts append their chat bubbles, consent forms and translators there."""
        end = max((n for n, reason in enumerate(self.reasons) if reason == "footer"), default=len(self.lines))
        lines = [n for n in range(end, len(self.lines)) if not self.reasons[n] and n not in self.spared]
        return lines if self.is_little(lines) else []

    def is_little(self, lines: list[int]) -> bool:
        whole = sum(line.size for line, reason in zip(self.lines, self.reasons, strict=True) if not reason)
        return sum(self.lines[n].size for n in lines) < whole * (1 - CORE)

    def controls(self) -> list[int]:
        return [n for n, text in enumerate(self.bare) if signs.CONTROL.fullmatch(text)]


def _sum(running: list[int], box: Box) -> int:
    return running[box.end] - running[box.start]


def _ends(box: Box) -> list[int]:
    lines = range(box.start, box.end)
    return [*lines[:ENDS], *lines[ENDS:][-ENDS:]]


def _holds(outer: Box, inner: Box | None) -> bool:
    return inner is not None and outer.start <= inner.start and inner.end <= outer.end


def _is_menu_item(line: Line) -> bool:
    return line.size * MOST < line.linked <= MENU_ITEM and not any(map(is_document, line.links))


def _weight(line: Line) -> int:
    """How strongly a line speaks for its surroundings being content: a menu item hardly does."""
    return line.size // 10 if _is_menu_item(line) else line.size
