"""A row's text, cut into pieces, each with what its markup says it is."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from monitor.documents.html import BLOCK_TAGS, HEADINGS, UNSEEN_TAGS, Element, text_of
from monitor.read.lists.rows import Row, build_of, lead_in
from monitor.read.phrases import has_a_date, length
from monitor.text import one_line

HEADING_ROWS = 3  # a table may begin with its name, or a pager
CAPTION_WORDS = 5  # a first row with a longer cell is a posting
CAPTION_SIZE = 60  # letters of a column's heading that are read
BADGE_SIZE = 4  # letters
MAX_DEPTH = 40  # text nested deeper than this in a row is another row that was left unclosed

# The first that matches wins, so "company-location" is a place and "company-title" no title.
_ROLES = {
    "unseen": r"sr-only|assistive|visually-?hidden|screen-reader(?:-text)?|material-(?:icons|symbols)"
    r"|tooltip|share|social",
    "count": r"views|hits|likes|votes|(?:view|comment|like|share|click|read)s?-?(?:count|num)|comments?|countdown",
    "salary": r"salary|salaries|pay|wage|compensation|gehalt|salaire|薪\w*|月薪",
    "deadline": r"deadline|closing|closes|expires|expiry|valid-through|截止\w*",
    "date": r"date|time|posted|published|pubdate|datetime|timestamp|ago|age|datum|\w*日期|发布时间",
    "author": r"authors?|byline",
    "location": r"locations?|city|locality|address|place|standort|ort|lieu|\w*地点|城市",
    "company": r"company|employer|organi[sz]ation|unternehmen|entreprise|公司\w*|单位",
    "department": r"department|team|部门",
    "kicker": r"kicker|overline|eyebrow|dachzeile|topline|badge|category|sub-?title|sub-?headline",
    "title": r"title|headline|heading|titel|titre|tit"
    r"|(?:job|position|role|project|event|item|case)-?(?:name|title)|标题|职位名称",
}
# What only a column's heading or a caption says. In a class name, these words mean other things.
_CAPTIONS = {
    "count": r"views?|hits|clicks|replies|reads|downloads|vus|réponses"
    r"|\w*(?:浏览|点击|阅读|瀏覽|點閱|人气|閲覧)\w*|조회\w*",
    "deadline": r"due|close|end date|apply by|\w*frist|limite|cierre|prazo"
    r"|\w*(?:截止|締切|期限)\w*|마감\w*",
    "date": r"issued|filed|decided|released?|updated|when|fecha|^data(?: d.*)?$|дата"
    r"|\w*(?:时间|時間)|掲載日|[작등게][성록시]일\w*|날짜",
    "location": r"where|venue|^office$|based in|country|state|province|region|ville|ciudad|ubicación|local|город"
    r"|\w*地[區区點]|勤務地|지역",
    "title": r"subject|caption|(?:case|meeting|project|tender|event|job)? ?name|name of \w+|part(?:y|ies|es)|what"
    r"|position|role|job|vacancy|^poste?$|^stelle$|puesto|topic|betreff|objet|objeto|título|titolo|название"
    r"|\w*(?:名称|名稱|標題|主题|主旨)|^(?:招聘)?(?:职位|岗位)$|職[缺種務]|件名|タイトル|제목|공고명|모집 ?분야",
}
_CAPTION_PATTERNS = [(role, re.compile(rf"(?<!\w)(?:{names})(?!\w)")) for role, names in _CAPTIONS.items()]
_CAPTIONED = re.compile(r"([^\W\d]{2,15}(?:[ /][^\W\d]{2,10}){0,2}) ?[:：] ?(.*)")
_LEADING_DATE = re.compile(r"\d{1,4}[-/.年]\d")
_ROLE_PATTERNS = [(role, re.compile(rf"(?<![^\W_])(?:{names})(?![^\W_])")) for role, names in _ROLES.items()]
_ANY_ROLE = re.compile(rf"(?<![^\W_])(?:{'|'.join(_ROLES.values())})(?![^\W_])")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])")
_NOT_A_ROLE = re.compile(
    r"(?:full|part|read|reading)-time|place-(?:items|content|self)|^(?:tag|category|has|no|text|views)-|:|-wrap"
)
_BETWEEN = " \t\r\n\xa0|·•"
_BADGE_TAGS = frozenset({"font", "span", "i", "em", "sup"})
_NAMING = frozenset({"class", "itemprop", "data-testid"})
_BLOCKS = BLOCK_TAGS | {"td", "th"}
_CUTS = _BLOCKS | {"a", "time", "button"}
_UNREAD = UNSEEN_TAGS | {"select", "textarea", "img", "input"}


class Piece(Struct, frozen=True):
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


@lru_cache(maxsize=1024)
def role_captioned(caption: str) -> str:
    """What a column's heading, or a caption such as "Location:", says that a value is."""
    caption = caption.lower()
    roles = {role_of(caption), *(role for role, pattern in _CAPTION_PATTERNS if pattern.search(caption))}
    return next((role for role in _ROLES if role in roles and role not in ("unseen", "kicker", "author")), "")


def columns_of(table: Element) -> tuple[str, ...]:
    """What a table's headings say of each cell in its rows."""
    rows = list(islice(table.iter("tr"), HEADING_ROWS))
    heading = next((row for row in rows if len(row) > 1 and row.find("th") is not None), rows[0])
    texts = [text_of(cell)[:CAPTION_SIZE] for cell in heading]
    like_a_row = heading.find(".//a") is not None and build_of(heading) == build_of(rows[-1])
    is_data = like_a_row or any(has_a_date(text) or length(text) > CAPTION_WORDS for text in texts)
    return () if is_data and heading.find("th") is None else tuple(map(role_captioned, texts))


def pieces_of(row: Row, columns: tuple[str, ...] = ()) -> list[Piece]:
    """A row's text in pieces. `columns` gives the roles of a table row's cells."""
    cutter = _Cutter()
    if words := lead_in(row):
        cutter.run.append(words)
        cutter.cut(("", None, None, row[0]), True)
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
        if tag in ("a", "br") and part.tail:  # "<a>Title</a> 3 May<br>"
            cutter.run.append(part.tail)
            cutter.cut(("", None, None, part), True)
    return list(_captioned(cutter.pieces))


def _captioned(pieces: list[Piece]) -> Iterator[Piece]:
    """The text "Location: Leeds" is a place, whether the caption and its value are one piece or two."""
    pending = ""
    for piece in pieces:
        free = piece.link is None and (":" in piece.text or "：" in piece.text)
        caption = free and piece.heading is None and _CAPTIONED.fullmatch(piece.text)
        role = role_captioned(caption[1]) if caption else ""
        if not (caption and role):
            yield replace(piece, role=pending) if pending else piece
        elif role in ("deadline", "count"):  # these keep their captions, which say what the figures are
            yield replace(piece, role=role)
        elif caption[2]:
            yield replace(piece, text=caption[2], role=role)
        pending = role if caption and not caption[2] else ""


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
            if depth <= MAX_DEPTH and _is_read(child, within, run):
                role = (columns and columns[index]) or _role(child, within[0])
                if role or tag in _CUTS or (tag in ("span", "b", "strong") and _stands_alone(child, run, within[2])):
                    block, heading = tag in _BLOCKS, child if tag in HEADINGS else within[1]
                    inner = (role or within[0], heading, child if tag == "a" else within[2], child)
                    self.cut(within, block)
                    self.visit(child, inner, depth + 1)
                    self.cut(inner, block)
                else:
                    self.visit(child, within, depth + 1)
            if (text := child.tail) and (run or not text.isspace()):
                run.append(text)


def _is_read(element: Element, within: _Within, run: list[str]) -> bool:
    """An empty inline element, such as an icon, is passed over so that it cuts no word in two."""
    tag, (role, heading, link, _) = element.tag, within
    if tag in _UNREAD or (tag == "button" and link is None):
        return False
    if len(element):
        return True
    if not element.text:
        return tag in _BLOCKS
    in_title = link is not None or heading is not None or role == "title" or "new" in element.get("class", "")
    return not (in_title and tag in _BADGE_TAGS and _is_a_badge(element, run))


def _is_a_badge(element: Element, run: list[str]) -> bool:
    """Whether an element in a title is "置顶" (pinned) before it, or "NEW" after it."""
    if len(text := (element.text or "").strip()) > BADGE_SIZE:
        return False
    last = bool(run) and element.getnext() is None and not (element.tail or "").strip()
    if last and text.lower().rstrip("!") in ("new", "hot"):
        return text.isupper() or not run[-1].endswith(" ")
    return not run and text in ("置顶", "置頂", "顶")


def _role(element: Element, outer: str) -> str:
    if element.tag == "time":
        return outer if outer == "deadline" else "date"
    role = ""
    for key, names in element.items():
        if key in _NAMING:
            role = role_of(names) or role
    named_part = role == "title" and outer in ("company", "location") and element.tag not in HEADINGS
    return outer if named_part else role


def _stands_alone(span: Element, run: list[str], link: Element | None) -> bool:
    """Spans side by side are styled apart. One amid words is part of their sentence, as a search's highlight is."""
    if _LEADING_DATE.match(span.text or ""):  # a date tacked on to a title
        return True
    if link is None and span.tag != "span" and _is_a_caption(span.text or ""):  # "<b>Pay:</b> £20 <b>Place:</b> Leeds"
        return True
    return not (span.tail or "").strip(_BETWEEN) and not "".join(run[-3:]).strip(_BETWEEN)


def _is_a_caption(text: str) -> bool:
    return bool((caption := _CAPTIONED.fullmatch(text.strip())) and not caption[2] and role_captioned(caption[1]))
