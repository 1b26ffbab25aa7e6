"""From a row to a posting: its date, place, employer, pay and summary."""

import re

from monitor.model import DAY, Posting
from monitor.read.dates import parse_common_date, parse_date
from monitor.read.html import Element, text_of
from monitor.read.lists.noise import without_noise
from monitor.read.lists.pieces import Piece, role_of
from monitor.read.lists.titles import Title
from monitor.read.lists.wording import EDGES, is_label

FACT_SIZE = 120  # a longer piece is prose inside a wrapper that happens to be called "company" or "location"
DATE_SIZE = 60  # a longer piece is a sentence that mentions a date
BARE_DATE_WORDS = 4  # "Monday, 3 May at 10:00 GMT" has no more; with more, the piece says something besides
NOISY_SIZE = 100  # in a longer piece, "30 years ago" is part of the story

_FIELDS = {"location": "location", "company": "company", "department": "department", "salary": "salary_text"}
_CAPTION = re.compile(r"([^\W\d][\w ]{0,20}?) ?[:：] ?(.*)")
_MONEY = re.compile(
    r"[$€£¥₹] ?\d[\d,.]*(?:k|\d\d)|\d ?(?:[kK]? ?[€£]|EUR|USD|GBP|CHF|PLN|[万千元kK]/[月年天])|^面议$|^\d+-\d+[kK]"
)
_LATER = re.compile(r"clos|deadline|until|expir|apply by|start|due|frist|\bbis\b|jusqu|截止", re.I)
_MAYBE_DATE = re.compile(r"\d.*[\s/.:年月前-]|[^\W\d]{3}\.? \d|day|ago|now|heute|gestern|[今昨前]天|刚刚|\d\w+前", re.I)
_DAY_WORDS = re.compile(r"(?:today|yesterday|heute|gestern|[今昨前]天|刚刚)[\W\d]*|\d\d?[mhdw]|\d\d?:\d\d", re.I)
_COMPANY_LINK = re.compile(r"/(?:compan(?:y|ies)|employers?|cmp)/[^/]+/?$")
_WORDS = re.compile(r"[^\W\d]+")


def posting_from(pieces: list[Piece], title: Title, url: str | None, now: float, timezone: str | None) -> Posting:
    facts: dict[str, str] = {}
    lines: list[str] = []
    published, captioned, continues = None, "", False
    for piece in pieces:
        if piece in title.pieces or piece.text == title.text:
            continues = False
            continue
        text, role, captioned = piece.text, captioned or piece.role, ""
        if (caption := _CAPTION.fullmatch(text)) and (named := role_of(caption[1])) and named != "title":
            if not caption[2] and named != "deadline":
                captioned = named
                continue
            text, role = text if named == "deadline" else caption[2], named
        if role != "deadline" and (moment := _moment(piece, text, role, now, timezone)) is not None:
            published = published or moment
            if len(_WORDS.findall(text)) <= BARE_DATE_WORDS and not re.search("[|·•]", text):
                continue
        text = without_noise(text) if len(text) <= NOISY_SIZE else text
        if role in ("unseen", "count") and len(text) <= DATE_SIZE:
            continue
        field = _field(piece, text, role)
        if (
            not text.strip(EDGES)
            or _DAY_WORDS.fullmatch(text)
            or (is_label(text) and not field and not _counts(text, piece))
        ):
            continue
        if field and field not in facts:
            facts[field] = text.strip(" |·•,;–—-")
        elif piece.inline and continues:
            lines[-1] += " " + text
        elif not lines or lines[-1] != text:
            lines.append(text)
            continues = True
    return Posting(title=title.text, url=url, published=published, text="\n".join(lines) or None, **facts)  # type: ignore[arg-type]


def _counts(text: str, piece: Piece) -> bool:
    """Figures are kept, since one may be a fee or a deadline, unless bare: those count views or comments."""
    return any(map(str.isdigit, text)) and not text.strip(EDGES).replace(",", "").isdigit() and piece.link is None


def _field(piece: Piece, text: str, role: str) -> str | None:
    if len(text) > FACT_SIZE or (role_of(text) == role != "" and " " not in text):
        return None
    if role in _FIELDS:
        return _FIELDS[role]
    if len(text) <= DATE_SIZE // 2 + 10 and _MONEY.search(text):
        return "salary_text"
    return "company" if piece.link is not None and _COMPANY_LINK.search(piece.link.get("href", "")) else None


def _moment(piece: Piece, text: str, role: str, now: float, timezone: str | None) -> float | None:
    moment = None
    if stated := role == "date" and (piece.element.get("datetime") or piece.element.get("content")):
        moment = parse_common_date(stated, now, timezone)
    if moment is None and len(text) <= DATE_SIZE and _MAYBE_DATE.search(text) and not _LATER.search(text):
        if text.endswith((".", "。")) and role != "date" and len(text.split()) > BARE_DATE_WORDS:
            return None
        moment = (parse_date if role == "date" else parse_common_date)(text, now, timezone)
    return moment if moment is not None and moment < now + DAY else None  # a later date is an event's or a deadline


def columns_of(row: Element) -> tuple[str, ...]:
    """What a table's headings say of each cell in this row."""
    table = next(row.iterancestors("table"), None) if row.tag == "tr" else None
    first = None if table is None else next(table.iter("tr"))
    return () if first is None or first is row else tuple(role_of(text_of(cell)[:FACT_SIZE]) for cell in first)
