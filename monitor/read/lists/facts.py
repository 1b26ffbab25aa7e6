"""From a row to a posting: its date, place, employer, pay and summary."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from monitor.model import DAY, Posting
from monitor.read.dates import parse_common_date, parse_date
from monitor.read.html import Element, text_of
from monitor.read.lists.addresses import about_jobs
from monitor.read.lists.links import href_of
from monitor.read.lists.noise import without_noise
from monitor.read.lists.pieces import Piece, role_of
from monitor.read.lists.titles import Title
from monitor.read.lists.wording import EDGES, is_label, names_a_firm, names_a_role, names_job_terms
from monitor.text import CJK

FACT_SIZE = 120  # a longer piece is prose inside a wrapper that happens to be called "company" or "location"
DATE_SIZE = 60  # a longer piece is a sentence that mentions a date
BARE_DATE_WORDS = 4  # "Monday, 3 May at 10:00 GMT" has no more; with more, the piece says something besides
BUTTON_SIZE = 15  # so few letters on a link that leads nowhere are "Save" or "Saved"
NOISY_SIZE = 100  # in a longer piece, "30 years ago" is part of the story

_FIELDS = {"location": "location", "company": "company", "department": "department", "salary": "salary_text"}
_CAPTION = re.compile(r"([^\W\d][\w ]{0,20}?) ?[:：] ?(.*)")
_MONEY = re.compile(
    r"[$€£¥₹] ?\d[\d,.]*(?:k|\d\d)|\d ?(?:[kK]? ?[€£]|EUR|USD|GBP|CHF|PLN"
    r"|[万千元kK]/[月年天])|\d/[月年]|^面议$|^\d+-\d+[kK]"
)
_LATER = re.compile(r"clos|deadline|until|expir|apply by|start|due|frist|\bbis\b|jusqu|截止", re.I)
_MAYBE_DATE = re.compile(r"\d.*[\s/.:年月前-]|[^\W\d]{3}\.? \d|day|ago|now|heute|gestern|[今昨前]天|刚刚|\d\w+前", re.I)
_MONTH_DAY = re.compile(r"\W?([01]\d)[-/]([0-3]\d)((?: \d\d:\d\d)?)\W?")  # sure only in Chinese and Japanese
_CHINESE = re.compile(f"[{CJK}]")
_PLACE = re.compile(
    r"(?:[A-Z][\w.' -]+, ){1,2}(?:[A-Z]{2}|USA|United (?:States|Kingdom)|Canada|Germany|Deutschland|France|Spain|Italy"
    r"|Netherlands|Switzerland|Austria|Poland|Portugal|Sweden|Ireland|India|China|Japan|Singapore|Australia|Brazil|Mexico)"
    r"|Remote(?:(?:, | - | \()[\w ]+\)?)?"
)
_SEPARATOR = re.compile("[|·•]")
_LOOSE = " |·•,;–—-"
_DAY_WORDS = re.compile(r"(?:today|yesterday|heute|gestern|[今昨前]天|刚刚)[\W\d]*|\d\d?[mhdw]|\d\d?:\d\d", re.I)
_COMPANY_LINK = re.compile(r"/(?:compan(?:y|ies)|employers?|cmp)/[^/]+/?$")
_WORDS = re.compile(r"[^\W\d]+")


def posting_from(pieces: list[Piece], title: Title, url: str | None, now: float, timezone: str | None) -> Posting:
    facts: dict[str, Any] = {}
    lines: list[str] = []
    last = None  # the field that the piece before went to
    job = about_jobs(url or "") or names_a_role(title.text)
    for piece in _captioned(piece for piece in pieces if not _repeats(piece, title)):
        text = piece.text
        if (moment := _moment(piece, title, now, timezone)) is not None:
            facts.setdefault("published", moment)
            if len(_WORDS.findall(text)) <= BARE_DATE_WORDS and not _SEPARATOR.search(text):
                continue
        text = without_noise(text) if len(text) <= NOISY_SIZE else text
        if _says_nothing(piece, text):
            continue
        field = _field(piece, text, job) or "text"
        if field != "text" and field not in facts:
            facts[field] = text.strip(_LOOSE)
        elif field == last != "text" and piece.role:  # "<b>$20</b><i>an hour</i>", or a city and its country
            facts[field] += (" " if field == "salary_text" else ", ") + text.strip(_LOOSE)
        elif piece.inline and last == "text":
            lines[-1] += " " + text
        else:
            lines.append(text)
            field = "text"
        last = field
    return Posting(title=title.text, url=url, text="\n".join(dict.fromkeys(lines)) or None, **facts)


def _repeats(piece: Piece, title: Title) -> bool:
    return piece in title.pieces or (title.text in piece.text and (piece.link is not None or piece.text == title.text))


def _captioned(pieces: Iterable[Piece]) -> Iterator[Piece]:
    """ "Location: Leeds" is a place, whether the caption and its value are one piece or two."""
    pending = ""
    for piece in pieces:
        caption = _CAPTION.fullmatch(piece.text)
        role = role_of(caption[1]) if caption else ""
        if caption and role in ("date", *_FIELDS):
            pending = "" if caption[2] else role
            if caption[2]:
                yield piece._replace(text=caption[2], role=role)
        else:
            yield piece._replace(role=pending) if pending else piece
            pending = role if caption and role == "deadline" and not caption[2] else ""


def _says_nothing(piece: Piece, text: str) -> bool:
    """A bare number is a row's rank or a count of views, unless the markup says that it is pay."""
    if piece.role in ("unseen", "count") and len(text) <= DATE_SIZE:
        return True
    if piece.link is not None and not href_of(piece.link) and len(text) <= BUTTON_SIZE and not piece.role:
        return True
    if not is_label(text):
        return bool(_DAY_WORDS.fullmatch(text))
    bare = text.strip(EDGES + ".").replace(",", "")
    figure = any(map(str.isdigit, bare)) and not _DAY_WORDS.fullmatch(text)
    return not (figure and (piece.role == "salary" or (piece.link is None and not bare.isdigit())))


def _field(piece: Piece, text: str, job: bool) -> str | None:
    if len(text) > FACT_SIZE:
        return None
    if piece.role in _FIELDS:
        is_caption = text.isalpha() and role_of(text) == piece.role
        return None if is_caption else _FIELDS[piece.role]
    if not job or len(text) > DATE_SIZE or _SEPARATOR.search(text):
        return None
    if _MONEY.search(text):
        return "salary_text"
    if names_a_firm(text) or (piece.link is not None and _COMPANY_LINK.search(piece.link.get("href", ""))):
        return "company"
    return "location" if _PLACE.fullmatch(text) and not names_job_terms(text) else None


def _moment(piece: Piece, title: Title, now: float, timezone: str | None) -> float | None:
    text, dated = piece.text, piece.role == "date"
    stated = dated and (piece.element.get("datetime") or piece.element.get("content"))
    moment = parse_common_date(stated, now, timezone) if stated else None
    if moment is None and piece.role != "deadline" and len(text) <= DATE_SIZE and _MAYBE_DATE.search(text):
        if (day := _MONTH_DAY.fullmatch(text)) and _CHINESE.search(title.text):
            text = f"{day[1]}月{day[2]}日{day[3]}"
        sentence = text.endswith((".", "。")) and len(text.split()) > BARE_DATE_WORDS
        if not _LATER.search(text) and (dated or not sentence):
            moment = (parse_date if dated else parse_common_date)(text, now, timezone)
    return moment if moment is not None and moment < now + DAY else None  # a later date is an event's or a deadline


def columns_of(row: Element) -> tuple[str, ...]:
    """What a table's headings say of each cell in this row."""
    table = next(row.iterancestors("table"), None) if row.tag == "tr" else None
    first = None if table is None else next(table.iter("tr"))
    return () if first is None or first is row else tuple(role_of(text_of(cell)[:FACT_SIZE]) for cell in first)
