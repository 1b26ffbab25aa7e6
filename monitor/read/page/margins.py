"""Which lines of a page are its margins: menus, footers, banners and widgets.

Markup lies: a whole article may sit in `<div class="sidebar-layout">`, and a privacy policy has a section called
"cookies". So a sign counts only where the text looks the part, and doubt leaves a line watched.
"""

from collections.abc import Iterable
from itertools import accumulate

from monitor.blocks import is_document
from monitor.read import zones
from monitor.read.page import signs
from monitor.read.page.layout import Box, Layout, Line
from monitor.read.page.measures import LINKED, MAIN, MENU_ITEM, MOST, RAIL, WIDGET, Measures, ends, holds, total
from monitor.read.page.news import news

BUTTON = 20  # bytes; a share button says no more than this, unless it says what it is for
WIDGET_LINES = 4  # "Advertisement" speaks for this many lines, not for a column that happens to start with it
BADGES = 2  # lines just above the title that belong to it: "Closed", "Full time"
PICKER = 40  # a drop-down with more options lists languages or countries, not dates that can be booked

# Shares of the text.
CARDS = 0.3  # "teaser" and "promo" boxes that add up to more are the page's news, not its decoration
CORE = 0.8  # what the content must hold, where no <main> says which it is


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
        page.restore(news(page, page.reasons))
        page.mark(page.controls(), "control")
    return page.reasons


class _Page(Measures):
    def __init__(self, layout: Layout) -> None:
        super().__init__(layout)
        self.reasons = [""] * len(self.lines)

    def mark(self, lines: Iterable[int], reason: str) -> None:
        for n in lines:
            self.reasons[n] = self.reasons[n] or reason

    def restore(self, lines: set[int]) -> None:
        """Watch these lines after all, but for the widgets among them."""
        for n in lines:
            self.reasons[n] = ""
        for box in reversed(self.boxes):
            if box.start in lines and (reason := self.widget(box)):
                self.mark(range(box.start, box.end), reason)

    def widget(self, box: Box) -> str | None:
        """What may turn up anywhere, even in the middle of the content."""
        element, count = box.element, box.end - box.start
        name = self.names[element]
        if self.asks_consent(box, name):
            return "consent banner"
        brief = self.unlinked(box) <= WIDGET or (name == "widget" and element.find(".//select") is not None)
        if name == "share buttons" and not self.offers_sharing(box):
            name = None
        if name in signs.WIDGETS and brief and element.tag not in ("h2", "h3", "h4"):
            anchor_only = not zones.zone_named(element.get("class", "")) and total(
                self.prose, box
            )  # <section id=sharing>
            classifieds = name == "advert" and self.named[name] > total(self.sizes, self.whole(box)) * MOST
            return None if anchor_only or classifieds or self.is_the_page(box) or self.has_key_facts(box) else name
        labelled = brief and 1 < count <= WIDGET_LINES and signs.WIDGET_LABEL.fullmatch(self.bare[box.start])
        if labelled or (element.tag == "select" and count > PICKER):
            return None if self.is_the_page(box) else "widget"
        return None

    def offers_sharing(self, box: Box) -> bool:
        """Sections on social distancing or data sharing go by the same names as the buttons."""
        lines = [self.lines[n] for n in ends(box)]
        labels = all(line.size <= BUTTON for line in lines) and next(box.element.iter("h2", "h3"), None) is None
        return labels or (not total(self.prose, box) and any(signs.SHARING.search(line.text) for line in lines))

    def asks_consent(self, box: Box, name: str | None) -> bool:
        """A banner has buttons, or stands apart from the content; a policy's section on cookies does neither."""
        if holds(box, self.main) or holds(box, self.title):
            return False
        opening = self.lines[box.start : min(box.end, box.start + 2)]
        if name == "consent banner":
            notice = self.unlinked(box) <= WIDGET and any(signs.COOKIE_NOTICE.search(line.text) for line in opening)
            has_button = any(signs.CONSENT_BUTTON.fullmatch(self.bare[n]) for n in ends(box))
            return has_button or (notice and not self.is_inside(box))
        ends_in_button = len(opening) == 2 and signs.CONSENT_BUTTON.fullmatch(self.bare[box.end - 1])
        return bool(ends_in_button) and self.unlinked(box) < RAIL and any("cookie" in x.text.lower() for x in opening)

    def frame(self, box: Box) -> str | None:
        """What the site puts round every page."""
        landmark = zones.landmark(box.element)
        name = landmark or self.names[box.element]
        if holds(box, self.main) or holds(box, self.title):
            return None
        if landmark in ("menu", "footer", "pop-up") and self.unlinked(box) < RAIL and not self.is_inside(box):
            return landmark
        reason = self.teasers(box, name) or self.surround(box, name, certain=bool(landmark))
        return reason if reason and not self.is_the_page(box) else None

    def teasers(self, box: Box, name: str | None) -> str | None:
        if name == "cards" and self.named[name] < total(self.sizes, self.whole(box)) * CARDS:
            name = "teasers"
        if total(self.files, box) or self.unlinked(box) > RAIL:
            return None
        if name == "teasers" and self.linked(box) >= LINKED:
            return name
        label = any(signs.TEASER_LABEL.fullmatch(text) for text in self.bare[max(box.start - 1, 0) : box.start + 1])
        return "teasers" if label and box.end - box.start > 1 and self.linked(box) >= LINKED else None

    def surround(self, box: Box, name: str | None, *, certain: bool) -> str | None:
        """Cards have headers and articles have asides, so position and links must bear the name out."""
        links = self.linked(box) > MOST and not total(self.files, box)
        before, after = self.sizes[box.start], self.sizes[-1] - self.sizes[box.end]
        if name == "menu":
            return name if links else None
        if name == "pop-up":
            return name if self.unlinked(box) < RAIL and not self.is_inside(box) else None
        if name == "sidebar":
            return name if links or (certain and not self.is_inside(box)) else None
        if name == "header" and not self.is_inside(box):
            above = box.end <= self.title.start if self.title else before < WIDGET
            return name if above and (certain or total(self.links, box)) else None
        if name == "banner" and not self.is_inside(box):
            return name if before - self.links[box.start] < WIDGET and self.unlinked(box) <= WIDGET else None
        if name == "footer" and after < RAIL:
            in_a_card = self.is_inside(box) or (self.title and box.end - box.start <= WIDGET_LINES and after > WIDGET)
            if (links and box.end - box.start > WIDGET_LINES) or (not in_a_card and self.has_small_print(box)):
                return name
        # A footer that does not say so: mostly links, last on the page, with the small print among them.
        return "footer" if links and after < WIDGET and not total(self.prose, box) and self.is_sitemap(box) else None

    def has_small_print(self, box: Box) -> bool:
        return any(signs.SMALL_PRINT.fullmatch(self.bare[n]) for n in ends(box))

    def is_sitemap(self, box: Box) -> bool:
        return self.has_small_print(box) and all(self.lines[n].linked <= MENU_ITEM for n in ends(box))

    def outskirts(self) -> list[int]:
        """The lines before and after the content that are no part of it."""
        weights = [
            0,
            *accumulate(0 if why else _weight(line) for line, why in zip(self.lines, self.reasons, strict=True)),
        ]
        title = self.title if self.title and not self.reasons[self.title.start] else None
        if self.main and total(weights, self.main) >= weights[-1] * MAIN:
            start = min(box.start for box in (*self.mains, title) if box)
            end = max(box.end for box in self.mains)
            # Site builders put <main> round the first section only.
            sure = total(weights, self.main) >= weights[-1] * CORE
            after = [n for n in range(end, len(self.lines)) if sure or self.prose[n + 1] == self.prose[n]]
            # Sentences between the menus and <main> are a lead or a notice; offers go above the menus.
            menus = max((n for n in range(start) if self.reasons[n] in ("menu", "header")), default=start)
            return [*(n for n in range(start) if n < menus or not self.is_notice(n)), *after]
        cores = (box for box in self.boxes if total(weights, box) >= weights[-1] * CORE and box.end - box.start > 2)
        core = next((box for box in cores if not title or holds(box, title)), self.boxes[-1])
        # With no <main> to vouch for it, a column of plain text beside the content stays watched,
        # and so do the links between the content and a footer that says what it is.
        footer = next((n for n in range(core.end, len(self.lines)) if self.reasons[n] == "footer"), core.end)
        outside = (*range(core.start), *range(footer, len(self.lines)))
        menu = next((n for n, reason in enumerate(self.reasons) if reason in ("menu", "header")), 0)
        tops = (core.start if title else 0, min(menu, title.start) if title else menu)
        banners = range(max((top for top in tops if weights[top] <= WIDGET), default=0))
        return [*banners, *(n for n in outside if _is_menu_item(self.lines[n]))]

    def is_notice(self, n: int) -> bool:
        return self.prose[n + 1] > self.prose[n] and not signs.NO_WARNING.search(self.lines[n].text)

    def stray_labels(self) -> list[int]:
        """Odd words above the title or among the first menus, in a header that does not say what it is."""
        prose = (n for n, reason in enumerate(self.reasons) if not reason and self.prose[n + 1] > self.prose[n])
        opening = self.title.start if self.title else next(prose, 0)
        menus = (n for n in range(opening) if self.reasons[n] in ("menu", "header"))
        top = max(opening - BADGES if self.title else 0, *menus, 0)
        lines = [n for n in range(top) if not self.reasons[n]]
        if not self.is_little(lines):
            return []
        return [n for n in lines if self.lines[n].size <= MENU_ITEM and not _has_digit(self.lines[n])]

    def afterthoughts(self) -> list[int]:
        """What follows the footer: scripts append their chat bubbles, consent forms and translators there."""
        end = max((n for n, reason in enumerate(self.reasons) if reason == "footer"), default=0) or self.overlays()
        lines = [n for n in range(end, len(self.lines)) if not self.reasons[n]]
        return lines if self.is_little(lines) else []

    def overlays(self) -> int:
        """Where they start if there is no footer: they are the body's last boxes, with a button and no price."""
        start = len(self.lines)
        for box in reversed(self.boxes):
            if box.end != start or getattr(box.element.getparent(), "tag", "") != "body":
                continue
            brief = total(self.sizes, box) <= WIDGET and not any(_has_digit(self.lines[n]) for n in ends(box))
            if brief and box.element.find(".//button") is not None:
                start = box.start
        return start

    def is_little(self, lines: list[int]) -> bool:
        whole = sum(line.size for line, reason in zip(self.lines, self.reasons, strict=True) if not reason)
        return sum(self.lines[n].size for n in lines) < whole * (1 - CORE)

    def controls(self) -> list[int]:
        return [n for n, text in enumerate(self.bare) if signs.CONTROL.fullmatch(text)]


def _has_digit(line: Line) -> bool:
    return any(map(str.isdigit, line.text))


def _is_menu_item(line: Line) -> bool:
    return line.size * MOST < line.linked <= MENU_ITEM and not any(map(is_document, line.links))


def _weight(line: Line) -> int:
    """How strongly a line speaks for its surroundings being content: a menu item hardly does."""
    return line.size // 10 if _is_menu_item(line) else line.size
