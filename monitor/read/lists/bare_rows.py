"""The rows of a linked list that have no link: a meeting with no papers yet, a notice that says all in one line."""

from itertools import islice

from monitor.documents.html import HEADINGS, Element
from monitor.read import phrases
from monitor.read.areas import flat_text, step_of
from monitor.read.lists.gather import Entry
from monitor.read.lists.links import Page
from monitor.read.lists.rows import build_of, likeness

MODELS = 8  # linked rows that show how the list builds its rows
LIKENESS = 0.8  # of its tags, what a row shares with a linked one

_OF_A_LINK = frozenset({"a", "img", "i", "b", "strong", "span", "button", "svg", "path", "br"})


def bare_rows(page: Page, entries: list[Entry]) -> list[Element]:
    """The neighbours of the linked rows that are built as those are, and lead nowhere."""
    lists: dict[int, list[Entry]] = {}
    for entry in entries:
        lists.setdefault(id(entry.layout), []).append(entry)
    taken = {part for entry in entries for part in entry.row}
    return list(dict.fromkeys(row for each in lists.values() for row in _beside(page, each, taken)))


def _beside(page: Page, main: list[Entry], taken: set[Element]) -> list[Element]:
    rows = [entry.row[0] for entry in main if len(entry.row) == 1 and entry.row[0] is not entry.link.element]
    if not rows or len(rows) < len(main):
        return []
    kinds, parents = set(map(_kind, rows[:MODELS])), dict.fromkeys(row.getparent() for row in rows)
    others = (e for parent in parents if parent is not None for e in parent if e not in taken and _kind(e) in kinds)
    unlinked = [row for row in others if all(_leads_nowhere(anchor, page) for anchor in row.iter("a"))]
    return list(filter(_Likeness(page, rows[:MODELS]).holds, unlinked)) if unlinked else []


class _Likeness:
    """A row with no link must have what the linked ones have besides: their date, heading or job's title."""

    def __init__(self, page: Page, models: list[Element]) -> None:
        self._builds = list(map(_build, models))
        self._dated = all(phrases.has_a_date(flat_text(row)) for row in models)
        self._roles = any(phrases.names_a_role(flat_text(row)) for row in models) and page.about_jobs
        self._ranks = set(map(_rank, models))

    def holds(self, row: Element) -> bool:
        texts = [" ".join(str(text).split()) for text in islice(row.itertext(), 4 * MODELS)]
        if not any(map(phrases.has_words, texts)) or any(map(phrases.says_nothing_is_listed, texts)):
            return False
        headed = _rank(row) is not None and self._ranks == {_rank(row)}
        named = self._roles and any(map(phrases.names_a_role, texts))
        marked = phrases.has_a_date(" ".join(texts)) if self._dated else headed or named
        own = _build(row)
        return marked and any(likeness(own, build) >= LIKENESS for build in self._builds)


def _leads_nowhere(anchor: Element, page: Page) -> bool:
    return page.url_of(anchor) in (None, page.url) and not page.link_of(anchor)


def _kind(row: Element) -> str:
    return "tr" if row.tag == "tr" else step_of(str(row.tag), row.get("class"))


def _build(row: Element) -> list[object]:
    return [tag for tag in build_of(row) if tag not in _OF_A_LINK]


def _rank(row: Element) -> object:
    return next((heading.tag for heading in row.iter(*HEADINGS)), None)
