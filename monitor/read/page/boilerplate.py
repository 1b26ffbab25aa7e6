"""Which lines of a page are boilerplate: menus, footers, banners and widgets.

Markup lies: a whole article may sit in `<div class="sidebar-layout">`, and a privacy policy has a section called
"cookies". So a sign counts only where the text looks the part, and doubt leaves a line watched.
"""

from collections.abc import Iterable
from typing import NamedTuple

from monitor.documents.zones import Zone
from monitor.read.page import cue_words, position
from monitor.read.page.keep_rules import OUTSIDE, lines_to_keep
from monitor.read.page.measures import Measures
from monitor.read.page.panels import find_panels, teasers_beside_article, unnamed_menus
from monitor.read.page.surround import surround_zone
from monitor.read.page.widgets import widget_zone


class Boilerplate(NamedTuple):
    left_out: list[str]  # for each line, why it is not watched, or ""
    panels: list[str]  # for each line, the panel that holds it, or ""


def in_selection(page: Measures) -> Boilerplate:
    """In a region that the user selected, only widgets are left out."""
    left_out = [""] * len(page.lines)
    _mark_widgets(page, left_out, range(len(page.lines)))
    return Boilerplate(left_out, [""] * len(page.lines))


def in_page(page: Measures, *, front_page: bool, article: bool) -> Boilerplate:
    left_out = [""] * len(page.lines)
    if not page.boxes:
        return Boilerplate(left_out, left_out)
    for box in reversed(page.boxes):  # parents first
        if not left_out[box.start] and (zone := widget_zone(page, box) or surround_zone(page, box)):
            _mark(left_out, range(box.start, box.end), zone)
    _mark(left_out, position.outside_content(page, left_out), OUTSIDE)
    _mark(left_out, position.header_labels(page, left_out), Zone.HEADER)
    _mark(left_out, position.after_footer(page, left_out), Zone.WIDGET)
    _mark(left_out, unnamed_menus(page, left_out), OUTSIDE)
    if article and not front_page:
        _mark(left_out, teasers_beside_article(page, left_out), Zone.TEASERS)
    kept = lines_to_keep(page, left_out, front_page=front_page)
    for n in kept:
        left_out[n] = ""
    _mark_widgets(page, left_out, kept)
    _mark(left_out, (n for n, text in enumerate(page.bare) if cue_words.CONTROL.fullmatch(text)), "control")
    return Boilerplate(left_out, find_panels(page, left_out, kept))


def _mark_widgets(page: Measures, left_out: list[str], among: range | set[int]) -> None:
    for box in reversed(page.boxes):
        if box.start in among and not left_out[box.start] and (zone := widget_zone(page, box)):
            _mark(left_out, range(box.start, box.end), zone)


def _mark(left_out: list[str], lines: Iterable[int], reason: str) -> None:
    for n in lines:
        left_out[n] = left_out[n] or reason
