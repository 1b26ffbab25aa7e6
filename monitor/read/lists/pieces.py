"""A row's text, cut into pieces, each with what its markup says it is."""

import re
from functools import lru_cache
from typing import NamedTuple

from monitor.read.html import BLOCK_TAGS, UNSEEN_TAGS, Element
from monitor.read.lists.links import HEADINGS
from monitor.read.lists.rows import Row
from monitor.text import one_line

MAX_DEPTH = 40  # text nested deeper than this in a row is another row that was left unclosed

# The first that matches wins, so "company-location" is a place and "company-title" no title.
_ROLES = {
    "unseen": r"sr-only|visually-?hidden|screen-reader(?:-text)?|material-(?:icons|symbols)|tooltip",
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
_NOT_A_ROLE = re.compile(
    r"(?:full|part|read|reading)-time|place-(?:items|content|self)|^(?:tag|category|has|no|text)-|:|-wrap"
)
_CUTS = BLOCK_TAGS | {"td", "th", "a", "time", "button"}
_UNREAD = UNSEEN_TAGS | {"button", "select", "textarea"}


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
    tokens = re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower().split()
    # In "company-card__title" the block says where the element is, and the rest says what it is.
    own = " ".join(
        token.rpartition("__")[2].partition("--")[0].replace("_", "-")
        for token in tokens
        if not _NOT_A_ROLE.search(token)
    )
    return next((role for role, pattern in _ROLE_PATTERNS if pattern.search(own)), "")


def pieces_of(row: Row, columns: tuple[str, ...] = ()) -> list[Piece]:
    """`columns` gives the roles of a table row's cells."""
    found: list[Piece] = []
    run: list[str] = []
    inline = False

    def cut(role: str, heading: Element | None, link: Element | None, element: Element, block: bool) -> None:
        nonlocal inline
        if run and (text := one_line("".join(run))):
            found.append(Piece(text, role, heading, link, element, inline))
            inline = True
        run.clear()
        inline = inline and not block

    def visit(
        element: Element, role: str, heading: Element | None, link: Element | None, holder: Element, depth: int
    ) -> None:
        by_column = columns if depth == 0 and len(element) == len(columns) else ()
        if text := element.text:
            run.append(text)
        for index, child in enumerate(element):
            tag = child.tag
            names = child.get("itemprop") or child.get("data-testid"), child.get("class")
            own = (names[0] and role_of(names[0])) or (names[1] and role_of(names[1])) or ""
            own = "date" if tag == "time" and role != "deadline" else own or (by_column[index] if by_column else "")
            if (tag in _UNREAD and tag != "button") or depth > MAX_DEPTH or (tag == "button" and link is None):
                pass
            elif own or tag in _CUTS or (tag == "span" and _stands_alone(child, run)):
                block = tag in BLOCK_TAGS or tag == "td"
                cut(role, heading, link, holder, block)
                inner_role = (
                    role if own == "title" and role in ("company", "location") and tag not in HEADINGS else own or role
                )
                state = (inner_role, child if tag in HEADINGS else heading, child if tag == "a" else link, child)
                visit(child, *state, depth + 1)
                cut(*state, block)
            else:
                visit(child, role, heading, link, holder, depth + 1)
            if tail := child.tail:
                run.append(tail)

    for part in row:
        state = (
            "date" if part.tag == "time" else "",
            part if part.tag in HEADINGS else None,
            part if part.tag == "a" else None,
            part,
        )
        visit(part, *state, 0)
        cut(*state, True)
        if part.tag == "a" and part.tail:  # "<a>Title</a> 3 May<br>"
            run.append(part.tail)
            cut("", None, None, part, True)
    return found


def _stands_alone(span: Element, run: list[str]) -> bool:
    """Spans side by side are styled apart. One amid words is part of their sentence, as a search's highlight is."""
    text = span.text or ""
    if text[:1].isdigit() and len(text) >= 5 and not text[:5].isalnum():  # a date tacked on to a title
        return True
    return not (span.tail or "").strip() and not "".join(run[-3:]).strip()
