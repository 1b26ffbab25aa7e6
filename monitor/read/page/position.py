"""Boilerplate that has no telltale name, and is known only by where it stands.

Each function takes the reason for which each line has been left out so far, and gives the numbers of more lines.
"""

from monitor.blocks import HEADLINE
from monitor.documents.zones import Zone
from monitor.read.layout import Box
from monitor.read.page import cue_words
from monitor.read.page.measures import MAIN, WIDGET, Measures, has_digit, holds, is_menu_item, is_prose, total

CORE = 0.8  # the share of the text that the content must hold, where no <main> says which it is
BADGES = 2  # lines just above the title that belong to it: "Closed", "Full time"

_TOP = (Zone.MENU, Zone.HEADER)


def outside_content(page: Measures, left_out: list[str]) -> list[int]:
    weights = page.weights(left_out)
    title = page.title if page.title and not left_out[page.title.start] else None
    share = total(weights, page.main) / max(weights[-1], 1) if page.main else 0
    if share >= MAIN:
        return _outside_main(page, left_out, title, sure=share >= CORE)
    cores = (box for box in page.boxes if total(weights, box) >= weights[-1] * CORE and box.end - box.start > 2)
    core = next((box for box in cores if not title or holds(box, title)), page.boxes[-1])
    menu = next((n for n, reason in enumerate(left_out) if reason in _TOP), 0)
    tops = (core.start, min(menu, title.start)) if title else (menu,)
    banners = range(max((top for top in tops if weights[top] <= WIDGET), default=0))
    return [*banners, *_menus_round(page, left_out, core)]


def _outside_main(page: Measures, left_out: list[str], title: Box | None, *, sure: bool) -> list[int]:
    start = min(box.start for box in (*page.mains, title) if box)
    # Site builders put <main> round the first section only, so prose after it stays unless we are `sure`.
    end = max(box.end for box in page.mains)
    after = [n for n in range(end, len(page.lines)) if sure or not is_prose(page.lines[n])]
    # Sentences between the menus and <main> are a lead or a notice; offers go above the menus.
    menus = max((n for n in range(start) if left_out[n] in _TOP), default=start)
    notices = {n for n in range(menus, start) if is_prose(page.lines[n]) and not cue_words.is_aside(page.lines[n].text)}
    return [*(n for n in range(start) if n not in notices), *after]


def _menus_round(page: Measures, left_out: list[str], core: Box) -> list[int]:
    """Plain text beside the content stays watched, and so do links between it and a footer that says what it is."""
    footer = next((n for n in range(core.end, len(page.lines)) if left_out[n] == Zone.FOOTER), core.end)
    return [n for n in (*range(core.start), *range(footer, len(page.lines))) if is_menu_item(page.lines[n])]


def header_labels(page: Measures, left_out: list[str]) -> list[int]:
    """Odd words above the title or among the first menus."""
    prose = (n for n, reason in enumerate(left_out) if not reason and is_prose(page.lines[n]))
    opening = page.title.start if page.title else next(prose, 0)
    top = max(opening - BADGES if page.title else 0, *(n for n in range(opening) if left_out[n] in _TOP), 0)
    lines = _if_little(page, left_out, range(top))
    return [n for n in lines if page.lines[n].size <= HEADLINE and not has_digit(page.lines[n])]


def after_footer(page: Measures, left_out: list[str]) -> list[int]:
    """The lines after the footer, where scripts append their chat bubbles, consent forms and translators."""
    end = max((n for n, reason in enumerate(left_out) if reason == Zone.FOOTER), default=len(left_out))
    return _if_little(page, left_out, range(end, len(page.lines)))


def _if_little(page: Measures, left_out: list[str], among: range) -> list[int]:
    """The watched lines among these, unless they are too much of the page to be boilerplate."""
    lines = [n for n in among if not left_out[n]]
    whole = sum(line.size for line, reason in zip(page.lines, left_out, strict=True) if not reason)
    return lines if sum(page.lines[n].size for n in lines) < whole * (1 - CORE) else []
