"""CSS selectors for the parts of a page that a person points at, written to outlast the page's next edit."""

import json
import re
from collections import Counter
from collections.abc import Collection
from itertools import islice
from typing import NamedTuple

from lxml import etree

from monitor.documents.html import HEADINGS, Element

MANY_SIBLINGS = 5  # so many of one tag are the rows of a list, whatever sets one of them apart
MOST_COMPARED = 50  # siblings; to find a label that only one has takes quadratic time
OPENING = 4  # elements or pieces of text in which a part's label is sought
_ENTRY_TAGS = ("li", "tr", "article")  # the next new entry would take the position of one of these
_ROW_TAGS = (*_ENTRY_TAGS, "td", "dd", "a")
STABLE_NAME = re.compile(r"[A-Za-z][A-Za-z_-]*\d?")  # names with more digits are generated, and will change
_LABEL = re.compile(r'\s*([^\d"\\\s][^\d"\\\n]{2,40}?)\s*\d')  # "Visitors today: " before its figure


class Named(NamedTuple):
    alone: str  # names this element or, within a posting's row, its like in every row; empty if nothing lasting would
    alike: str  # names it and the others in the same place of a list
    in_row: bool


class PartSelectors:
    """Selectors for a page's parts. `rows` hold postings, and none is named by a position that a new one would take."""

    def __init__(self, root: Element, rows: Collection[Element] = ()) -> None:
        self._rows = rows
        self._uses = Counter(name for element in root.iter(etree.Element) for name in _names(element))

    def children(self, parent: Element, named: Named) -> dict[Element, Named]:
        """The selectors of an element's children, given its own."""
        by_tag: dict[str, list[Element]] = {}
        for child in parent.iterchildren(etree.Element):
            by_tag.setdefault(_tag(child), []).append(child)
        found: dict[Element, Named] = {}
        for tag, siblings in by_tag.items():
            found |= self._siblings(tag, siblings, named)
        return found

    def _siblings(self, tag: str, siblings: list[Element], named: Named) -> dict[Element, Named]:
        """The selectors of the children that have one tag. `named` is their parent's."""
        names = [_names(child) for child in siblings]
        uses = Counter(name for own in names for name in own)
        common = _class_used(names[0], uses, len(siblings)) or tag
        repeated = tag in _ROW_TAGS or len(siblings) >= MANY_SIBLINGS
        found = {}
        for place, (child, own) in enumerate(zip(siblings, names, strict=True), 1):
            in_row, alike = named.in_row or child in self._rows, f"{named.alike} > {common}"
            unique = None if in_row else next((name for name in own if self._uses[name] == 1), None)
            if unique:
                found[child] = Named(unique, alike if repeated else unique, in_row)
                continue
            step = common if (len(siblings) == 1 and tag != "*") or child in self._rows else None
            step = step or _class_used(own, uses, 1) or _placed(child, siblings, place, in_row)
            found[child] = Named(f"{named.alone} > {step}" if named.alone and step else "", alike, in_row)
        return found


def _tag(element: Element) -> str:
    return str(element.tag) if re.fullmatch(r"[a-z][a-z\d-]*", str(element.tag)) else "*"


def _names(element: Element) -> list[str]:
    """The element's tag with its id, and with each of its classes."""
    marks = [("#", element.get("id", "")), *((".", name) for name in dict.fromkeys(element.get("class", "").split()))]
    return [
        f"{_tag(element)}{sign}{name}" for sign, name in marks if STABLE_NAME.fullmatch(name) and _tag(element) != "*"
    ]


def _class_used(names: list[str], uses: Counter[str], times: int) -> str | None:
    """The first of an element's classes that just so many of the siblings have."""
    return next((name for name in names if uses[name] == times and "#" not in name), None)


def _placed(element: Element, siblings: list[Element], place: int, in_row: bool) -> str:
    """Name an element by its label or else its position, which passes to other text when the page gains a paragraph."""
    if (tag := _tag(element)) == "*":
        return f"*:nth-child({sum(1 for _ in element.itersiblings(preceding=True)) + 1})"
    label = _label(element) if len(siblings) <= MOST_COMPARED else ""
    if label and sum(label in "".join(sibling.itertext()) for sibling in siblings) == 1:
        return f"{tag}:contains({json.dumps(label, ensure_ascii=False)})"
    return "" if tag in _ENTRY_TAGS and len(siblings) > 2 and not in_row else f"{tag}:nth-of-type({place})"


def _label(element: Element) -> str:
    """The words that a part starts with, if they are its heading or stand before a figure."""
    opening = "".join(islice(element.itertext(), OPENING))[:500]
    heading = next((part for part in islice(element.iter(), OPENING) if part.tag in HEADINGS), None)
    found = _LABEL.match(opening if heading is None else f"{heading.text or ''} 0")
    return found[1] if found and found[1].isprintable() else ""
