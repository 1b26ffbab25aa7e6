"""For `preview`: the lists that a page holds, and an `items` selector for each."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

from monitor.model import Candidate, Source
from monitor.read.html import Element, select
from monitor.read.lists.choice import Choice
from monitor.read.lists.links import Page
from monitor.read.lists.selectors import read_rows
from monitor.read.lists.signs import DOUBTS, Entry, signs

RIVALS_SHOWN = 4
LEAST_SHOWN = 0.6  # a group of lower quality is a menu
TITLES_SHOWN = 3
SPARE = 3  # a selector that names this many times the postings is not worth reading
MOST_STRAYS = 3  # links, such as "All news", that a selector may leave out by name
LONGEST_PATH = 5  # steps in a selector that a person would still want to paste

_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")  # names with more digits are generated, and will change


def candidates(page: Page, choice: Choice, now: float) -> tuple[Candidate, ...]:
    lists = [(list(choice.entries.values()), True)] if choice.entries else []
    lists += [
        ([entries], False) for rival in choice.rivals if rival.quality >= LEAST_SHOWN and (entries := rival.entries())
    ][:RIVALS_SHOWN]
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
    """The plainest CSS that, pasted as `items`, gives these postings and no others."""
    wanted = {entry.link.url for part in parts for entry in part}

    @cache
    def gives(css: str) -> dict[str | None, str]:
        items = select(page.root, css)
        postings = read_rows(items, page.base, Source(url=page.url), now) if len(items) <= SPARE * len(wanted) else []
        return {posting.url: posting.title for posting in reversed(postings)}

    def fits(css: str, entries: list[Entry]) -> bool:
        return gives(css).keys() <= wanted and all(gives(css).get(e.link.url) == e.title.text for e in entries)

    selectors: list[str] = []
    for part in parts:
        if entries := [entry for entry in part if not any(entry.link.url in gives(css) for css in selectors)]:
            one_by_one = (list(_paths([entry.link.element], True))[-1] for entry in entries)
            fitting = (css for css in _options(page, entries, wanted) if fits(css, entries))
            selectors.append(next(fitting, None) or ", ".join(one_by_one))
    return ", ".join(selectors)


def _options(page: Page, entries: list[Entry], wanted: set[str]) -> Iterator[str]:
    rows = [next((part for part in e.row if e.link.element in part.iter("a")), e.row[0]) for e in entries]
    links = [entry.link.element for entry in entries]
    own = {link.element for url in wanted for link in page.by_url[url]}
    for exact in (False, True):
        yield from _paths(rows, exact)
        for css in _paths(links, exact):
            strays = sorted({link.get("href", "") for link in select(page.root, css) if link not in own})
            if len(strays) <= MOST_STRAYS:
                yield css + "".join(f":not([href={json.dumps(href, ensure_ascii=False)}])" for href in strays)


def _paths(elements: list[Element], exact: bool) -> Iterator[str]:
    """Ever longer selectors that all these elements match. `exact` adds positions, which the site may shift."""
    steps: list[str] = []
    level = elements
    while exact or len(steps) < LONGEST_PATH:
        step = _step(*level)
        if exact and "#" not in step and len(set(level)) == 1 and level[0].tag not in ("html", "body"):
            step += f":nth-child({sum(1 for _ in level[0].itersiblings(preceding=True)) + 1})"
        steps.insert(0, step)
        parents = [parent for element in level if (parent := element.getparent()) is not None]
        last = len(parents) < len(level) or (exact and "#" in step)
        if last or (len(steps) <= LONGEST_PATH and (len(steps) > 1 or "." in step)):
            path = " > ".join(steps)
            yield path
            if not exact and elements[0].tag != "a":
                yield f"{path}:has(a)"  # a table's heading row has the same markup
        if last:
            return
        level = parents


def _step(*elements: Element) -> str:
    first = elements[0]
    named = re.fullmatch(r"[a-z][a-z\d-]*", str(first.tag)) and all(element.tag == first.tag for element in elements)
    tag = str(first.tag) if named else "*"
    if len(set(elements)) == 1 and _NAME.fullmatch(name := first.get("id", "")):
        return f"{tag}#{name}"
    shared = [
        name for name in first.get("class", "").split() if all(name in e.get("class", "").split() for e in elements)
    ]
    return ".".join([tag, *[name for name in shared if _NAME.fullmatch(name)][:2]])
