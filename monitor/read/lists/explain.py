"""For `preview`: the lists that a page holds, and an `items` selector for each."""

import re
from collections import Counter
from collections.abc import Iterator

from monitor.model import Candidate, Source
from monitor.read.html import Element, select
from monitor.read.lists.choice import Choice
from monitor.read.lists.groups import DOUBTS, Entry, signs
from monitor.read.lists.links import Page
from monitor.read.lists.selectors import read_rows

RIVALS_SHOWN = 4
TITLES_SHOWN = 3
LONGEST_PATH = 8  # steps in a selector that a person would still want to paste

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")  # names with more digits are generated, and will change


def candidates(page: Page, choice: Choice, now: float) -> tuple[Candidate, ...]:
    lists = [(list(choice.entries.values()), True)] if choice.entries else []
    lists += [([entries], False) for rival in choice.rivals[:RIVALS_SHOWN] if (entries := rival.entries())]
    found: dict[str, Candidate] = {}
    for parts, chosen in lists:
        entries = sorted((entry for part in parts for entry in part), key=lambda entry: entry.link.order)
        items = _selector(page, parts, now)
        titles = tuple(entry.title.text for entry in entries[:TITLES_SHOWN])
        found.setdefault(items, Candidate(items, len(entries), titles, chosen))
    return tuple(found.values())


def reasons(page: Page, choice: Choice) -> Iterator[str]:
    for group, entries in choice.entries.items():
        counts = Counter(name for entry in entries for name in signs(entry, page) if name not in DOUBTS)
        common = ", ".join(name for name, count in counts.items() if count * 2 >= len(entries))
        why = (
            f"for their titles{common and ' and these signs: '}{common}"
            if group in choice.lists
            else "as their URLs are of the same kind"
        )
        yield f"Took {len(entries)} in the page's {group.place.zone.name.lower()} ({_step(entries[0].row[0])}), {why}."


def _selector(page: Page, parts: list[list[Entry]], now: float) -> str:
    """CSS where some names each part exactly, and otherwise an XPath by position."""
    targets = [_targets(page, entries, now) for entries in parts]
    wanted = {element for part in targets for element in part}
    selectors = [next((css for css in _paths(part) if _names(page.root, css, part, wanted)), None) for part in targets]
    if all(selectors):
        return ", ".join(dict.fromkeys(filter(None, selectors)))
    tree = page.root.getroottree()
    return " | ".join(tree.getpath(element) for part in targets for element in part)


def _targets(page: Page, entries: list[Entry], now: float) -> list[Element]:
    """The rows, if reading them as `items` leads to the same postings, and otherwise the links themselves."""
    rows = [next((part for part in e.row if e.link.element in part.iter("a")), e.row[0]) for e in entries]
    urls = [posting.url for posting in read_rows(rows, page.base, Source(url=page.url), now)]
    return rows if urls == [entry.link.url for entry in entries] else [entry.link.element for entry in entries]


def _names(root: Element, css: str, part: list[Element], wanted: set[Element]) -> bool:
    return set(part) <= set(select(root, css)) <= wanted


def _paths(elements: list[Element]) -> Iterator[str]:
    """Ever longer selectors that all these elements match."""
    steps: list[str] = []
    level = elements
    while len(steps) < LONGEST_PATH and len({element.tag for element in level}) == 1:
        steps.insert(0, _step(*level))
        if len(steps) > 1 or "." in steps[0]:
            yield " > ".join(steps)
        parents = [parent for element in level if (parent := element.getparent()) is not None]
        if len(parents) < len(level):
            return
        level = parents


def _step(*elements: Element) -> str:
    first = elements[0]
    tag = first.tag if re.fullmatch(r"[a-z][a-z\d-]*", str(first.tag)) else "*"
    if len(set(elements)) == 1 and _NAME.fullmatch(name := first.get("id", "")):
        return f"{tag}#{name}"
    shared = (
        name for name in first.get("class", "").split() if all(name in e.get("class", "").split() for e in elements)
    )
    return ".".join([str(tag), *[name for name in shared if _NAME.fullmatch(name)][:2]])
