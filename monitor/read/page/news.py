"""Lines in a page's margins that people watch for all the same: warnings, notices, figures and documents."""

from itertools import accumulate

from monitor.read.page import signs
from monitor.read.page.layout import Box
from monitor.read.page.measures import MENU_ITEM, RAIL, WIDGET, Measures, ends, total

FIGURES = 2  # this many figures with no links among them are a table of results, not a counter
NOTICE_LINKS = 0.1  # the share of a notice that is links; a teaser's headline comes to more

_BESIDE = ("sidebar", "outside the content")
_MAY_HOLD_FIGURES = (*_BESIDE, "banner", "teasers")
_MAY_HOLD_ALERTS = (*_MAY_HOLD_FIGURES, "header", "menu")


def news(page: Measures, reasons: list[str]) -> set[int]:
    """Which lines to watch after all, given why each was left out."""
    found = {n for n, reason in enumerate(reasons) if reason in _BESIDE and page.files[n + 1] > page.files[n]}
    watched = [0, *accumulate(not reason for reason in reasons)]
    for box in page.boxes:
        reason = "" if total(watched, box) else reasons[box.start]  # a wrapper may open with a sidebar
        if reason in _MAY_HOLD_ALERTS and (
            _is_alert(page, box)
            or (reason in _MAY_HOLD_FIGURES and _has_figures(page, box))
            or (reason == "sidebar" and (_is_notice(page, box) or page.has_key_facts(box)))
        ):
            found.update(n for n in range(box.start, box.end) if reasons[n] == reason)
    return found


def _is_alert(page: Measures, box: Box) -> bool:
    """A closure or a warning is shown across the top, like an advert. A menu's "Alerts" link is neither."""
    element = box.element
    names = f"{element.get('class', '')} {element.get('role', '')} {element.get('id', '')}"
    if not signs.ALERT.search(names) or total(page.sizes, box) > RAIL:
        return False
    lines = [page.lines[n] for n in ends(box)]
    says = any(line.size > MENU_ITEM for line in lines) or not total(page.links, box)
    return says and not any(signs.NO_WARNING.search(line.text) for line in lines)


def _is_notice(page: Measures, box: Box) -> bool:
    return box.end - box.start > 1 and total(page.prose, box) > WIDGET and page.linked(box) < NOTICE_LINKS


def _has_figures(page: Measures, box: Box) -> bool:
    """Figures with words to explain them: neither a pager's bare numbers nor a sale's countdown."""
    if total(page.links, box) or box.end - box.start < FIGURES:
        return False
    texts = [page.bare[n] for n in ends(box)]
    figures = sum(signs.FIGURE.fullmatch(text) is not None for text in texts)
    return (
        figures >= FIGURES and any(map(str.isalpha, "".join(texts))) and not any(map(signs.TIME_UNIT.fullmatch, texts))
    )
