"""Panels: the lesser boxes in a page's content, which may be its own or may be teasers, promotions or menus.

One snapshot cannot tell which. The reader names them, and `compare.panels` judges them by how they change.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice

from monitor.blocks import HEADLINE, PanelKind, panel_name
from monitor.documents.html import Element
from monitor.documents.zones import Zone
from monitor.read.layout import Box
from monitor.read.page.cue_words import KEY_FACT
from monitor.read.page.keep_rules import is_alert
from monitor.read.page.measures import MOST, Measures, holds, is_prose, total

OWN_TEXT = 200  # bytes outside links; with less besides, a box of links is what the page is for
ARTICLE = 600  # bytes of prose in one element that make it an article's text
ROW = 600  # bytes; a teaser with its summary says no more
LINKED = 0.15  # a teaser's headline is at least this share of it
MENU_LINKS = 8  # fewer links above a title may be its own: a date, an author, a category
PATH = 6  # ancestors that name a panel

_CONTAINERS = frozenset({"div", "section", "aside", "nav", "ul", "ol", "blockquote", "figure", "center", "marquee"})
_MENUS = (Zone.MENU, Zone.HEADER, Zone.FOOTER)
_DIGITS = re.compile(r"\d+")


def find_panels(page: Measures, left_out: list[str], kept: set[int]) -> list[str]:
    """For each line, the name of its panel. Warnings, deadlines, pay and notices above the title are in none."""
    found = [""] * len(page.lines)
    weights = page.weights(left_out)
    unlinked = (0 if why else line.size - line.linked for line, why in zip(page.lines, left_out, strict=True))
    said = [0, *accumulate(unlinked)]
    lesser = [
        box
        for box in reversed(page.boxes)
        if 0 < total(weights, box) <= weights[-1] * MOST and said[-1] - total(said, box) >= OWN_TEXT
        if not page.holds_the_top(box)
    ]
    plain = ((box, PanelKind.TEXT) for box in _outermost(box for box in lesser if box.element.tag in _CONTAINERS))
    lists = ((box, _kind_of_list(box)) for box in _link_lists(page, lesser))
    count: Counter[str] = Counter()
    for box, kind in (*plain, *lists):
        path = f"{kind} {_path(box.element)}"
        count[path] += 1
        found[box.start : box.end] = [panel_name(kind, f"{path} {count[path]}")] * (box.end - box.start)
    for n in (*kept, *_always_told(page, lesser, found)):
        found[n] = ""
    return found


def teasers_beside_article(page: Measures, left_out: list[str]) -> Iterator[int]:
    """On a page that says it is a dated article, the lists of headlines outside its text."""
    prose = [
        0,
        *accumulate(line.size * (is_prose(line) and not why) for line, why in zip(page.lines, left_out, strict=True)),
    ]
    text = next((box for box in page.boxes if total(prose, box) > max(prose[-1] * MOST, ARTICLE)), None)
    if text is None:
        return
    beside = [
        box for box in reversed(page.boxes) if not (holds(box, text) or holds(text, box) or holds(box, page.title))
    ]
    for box in _link_lists(page, beside):
        headlines = sum(line.linked > HEADLINE for line in page.lines[box.start : box.end])
        if headlines > 1 and not total(page.files, box):
            yield from range(box.start, box.end)


def unnamed_menus(page: Measures, left_out: list[str]) -> Iterator[int]:
    """Long lists of links above the title, and lists that mostly repeat the links of the page's menus."""
    in_menus = {link for line, why in zip(page.lines, left_out, strict=True) if why in _MENUS for link in line.links}
    lesser = [box for box in reversed(page.boxes) if not page.holds_the_top(box) and not page.is_inside(box)]
    for box in reversed(list(_link_lists(page, lesser))):
        links = {link for line in page.lines[box.start : box.end] for link in line.links}
        above = page.title is not None and box.end <= page.title.start and not total(page.prose, box)
        repeats = len(links & in_menus) > len(links) * MOST
        if len(links) >= MENU_LINKS and (above or repeats) and not page.is_the_page(box):
            in_menus |= links
            yield from range(box.start, box.end)


def _always_told(page: Measures, lesser: list[Box], panels: list[str]) -> Iterator[int]:
    top = min((box.start for box in (page.title, page.main) if box), default=0)
    yield from (n for n in range(top) if is_prose(page.lines[n]))
    yield from (
        n for n, text in enumerate(page.bare) if panels[n] and not page.lines[n].linked and KEY_FACT.search(text)
    )
    for box in _outermost(box for box in lesser if is_alert(page, box)):
        yield from range(box.start, box.end)


def _link_lists(page: Measures, among: list[Box]) -> Iterator[Box]:
    """The outermost of these boxes that are made of brief rows, each with a link, under a heading at most."""
    rows: dict[Element | None, list[Box]] = {}
    for box in page.boxes:
        rows.setdefault(box.element.getparent(), []).append(box)

    def is_list(box: Box) -> bool:
        parts = rows.get(box.element, [])
        if not parts:  # links with only line breaks between them
            return box.end - box.start > 1 and page.linked(box) > MOST
        linked = [row for row in parts if page.linked(row) >= LINKED and total(page.sizes, row) <= ROW]
        rest = total(page.sizes, box) - sum(total(page.sizes, row) for row in linked)
        return (len(linked) > 1 and rest <= HEADLINE) or (page.linked(box) > 0.9 and box.end - box.start > 1)

    return _outermost(box for box in among if total(page.links, box) and is_list(box))


def _outermost(boxes: Iterator[Box]) -> Iterator[Box]:
    """Of boxes that come parents first and from the end of the page, those inside no other."""
    edge = None
    for box in boxes:
        if edge is None or box.end <= edge:
            edge = box.start
            yield box


def _kind_of_list(box: Box) -> PanelKind:
    return PanelKind.CARDS if len(list(islice(box.element.iter("img"), 2))) > 1 else PanelKind.LINKS


def _path(element: Element) -> str:
    """An element's path, the same at each check although ids and later classes vary from build to build."""
    steps = (element, *islice(element.iterancestors(), PATH))
    classes = (() if step.tag in ("html", "body") else step.get("class", "").split()[:1] for step in steps)
    return _DIGITS.sub("", " ".join(f"{step.tag!s}{names}" for step, names in zip(steps, classes, strict=True)))
