"""A row's text, cut into pieces, each with what its markup says it is."""

import re
from functools import lru_cache
from typing import NamedTuple

from monitor.read.html import BLOCK_TAGS, UNSEEN_TAGS, Element
from monitor.read.lists.places import HEADINGS
from monitor.read.lists.rows import Row
from monitor.text import one_line

MAX_DEPTH = 40  # text nested deeper than this in a row is another row that was left unclosed

# The first that matches wins, so "company-location" is a place and "company-title" no title.
_ROLES = {
    "unseen": r"sr-only|visually-?hidden|screen-reader(?:-text)?|material-(?:icons|symbols)|tooltip|share|social",
    "count": r"views|hits|likes|votes|(?:view|comment|like|share|click|read)s?-?(?:count|num)|comments?|countdown",
    "salary": r"salary|salaries|pay|wage|compensation|gehalt|salaire|薪\w*|月薪",
    "deadline": r"deadline|closing|closes|expires|expiry|valid-through|截止\w*",
    "date": r"date|time|posted|published|pubdate|datetime|timestamp|ago|age|datum|\w*日期|发布时间",
    "location": r"locations?|city|locality|address|place|standort|ort|lieu|\w*地点|城市",
    "company": r"company|employer|organi[sz]ation|unternehmen|entreprise|公司\w*|单位",
    "department": r"department|team|部门",
    "kicker": r"kicker|overline|eyebrow|dachzeile|topline|badge|category|sub-?title|sub-?headline",
    "title": r"title|headline|heading|titel|titre|tit|(?:job|position|role)-?(?:name|title)|标题|职位名称",
}
_ROLE_PATTERNS = [(role, re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])")) for role, names in _ROLES.items()]
_ANY_ROLE = re.compile(rf"(?<![^\W_])(?:{'|'.join(_ROLES.values())})(?![^\W_])")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_A_ROLE = re.compile(
    r"(?:full|part|read|reading)-time|place-(?:items|content|self)|^(?:tag|category|has|no|text)-|:|-wrap"
)
_NAMING = frozenset({"class", "itemprop", "data-testid"})
_BLOCKS = BLOCK_TAGS | {"td", "th"}
_CUTS = _BLOCKS | {"a", "time", "button"}
_UNREAD = UNSEEN_TAGS | {"select", "textarea", "img", "input"}


class Piece(NamedTuple):
    text: str
    role: str  # a key of _ROLES, or none
    heading: Element | None
    link: Element | None
    element: Element
    inline: bool  # it continues the line of the piece before it


@lru_cache(maxsize=4096)
def role_of(names: str) -> str:
    """What a class, or a column's heading, says that an element holds."""
    names = names if names.islower() else _CAMEL.sub("-", names).lower()
    if not _ANY_ROLE.search(names):
        return ""
    # In "company-card__title" the block says where the element is, and the rest says what it is.
    own = " ".join(
        token.rpartition("__")[2].partition("--")[0].replace("_", "-")
        for token in names.split()
        if not _NOT_A_ROLE.search(token)
    )
    return next((role for role, pattern in _ROLE_PATTERNS if pattern.search(own)), "")


def pieces_of(row: Row, columns: tuple[str, ...] = ()) -> list[Piece]:
    """`columns` gives the roles of a table row's cells."""
    cutter = _Cutter()
    for part in row:
        tag = part.tag
        within = (
            "date" if tag == "time" else "",
            part if tag in HEADINGS else None,
            part if tag == "a" else None,
            part,
        )
        cutter.visit(part, within, 0, columns if len(part) == len(columns) else ())
        cutter.cut(within, True)
        if tag == "a" and part.tail:  # "<a>Title</a> 3 May<br>"
            cutter.run.append(part.tail)
            cutter.cut(("", None, None, part), True)
    return cutter.pieces


_Within = tuple[str, Element | None, Element | None, Element]  # a piece's role, heading, link and element


class _Cutter:
    def __init__(self) -> None:
        self.pieces: list[Piece] = []
        self.run: list[str] = []  # the text since the last cut
        self._inline = False

    def cut(self, within: _Within, block: bool) -> None:
        if self.run:
            if text := one_line("".join(self.run)):
                self.pieces.append(Piece(text, *within, self._inline))
                self._inline = True
            self.run.clear()
        if block:
            self._inline = False

    def visit(self, element: Element, within: _Within, depth: int, columns: tuple[str, ...] = ()) -> None:
        run = self.run
        if (text := element.text) and (run or not text.isspace()):
            run.append(text)
        for index, child in enumerate(element):
            tag = child.tag
            if not (tag in _UNREAD or depth > MAX_DEPTH or (tag == "button" and within[2] is None)):
                role = _role(child, within[0]) or (columns[index] if columns else "")
                if role or tag in _CUTS or (tag == "span" and _stands_alone(child, run)):
                    block, heading = tag in _BLOCKS, child if tag in HEADINGS else within[1]
                    inner = (role or within[0], heading, child if tag == "a" else within[2], child)
                    self.cut(within, block)
                    self.visit(child, inner, depth + 1)
                    self.cut(inner, block)
                else:
                    self.visit(child, within, depth + 1)
            if (text := child.tail) and (run or not text.isspace()):
                run.append(text)


def _role(element: Element, outer: str) -> str:
    if element.tag == "time":
        return outer if outer == "deadline" else "date"
    role = ""
    for key, names in element.items():
        if key in _NAMING:
            role = role_of(names) or role
    named_part = role == "title" and outer in ("company", "location") and element.tag not in HEADINGS
    return outer if named_part else role


def _stands_alone(span: Element, run: list[str]) -> bool:
    """Spans side by side are styled apart. One amid words is part of their sentence, as a search's highlight is."""
    text = span.text or ""
    if text[:1].isdigit() and len(text) >= 5 and not text[:5].isalnum():  # a date tacked on to a title
        return True
    return not (span.tail or "").strip() and not "".join(run[-3:]).strip()
