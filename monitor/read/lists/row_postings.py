"""From a row to a posting: its title, date, place, employer, pay, documents and summary."""

import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import islice
from typing import Any

from msgspec import msgpack
from msgspec.structs import replace

from monitor.documents.html import Element, text_of
from monitor.model import Attachment, Posting
from monitor.noise import mask_noise
from monitor.read import phrases
from monitor.read.areas import flat_text
from monitor.read.lists.links import Link, Page
from monitor.read.lists.pieces import Piece, columns_of, pieces_of, role_captioned
from monitor.read.lists.row_dates import DATE_SIZE, Calendar, is_day_first, is_deadline, published_in
from monitor.read.lists.rows import Row
from monitor.read.lists.titles import Title, title_of, unlinked_title
from monitor.read.script_links import href_of, id_of
from monitor.read.url_shapes import about_jobs, is_file
from monitor.text import digest, one_line

FACT_SIZE = 120  # a longer piece is prose inside a wrapper that happens to be called "company" or "location"
BUTTON_SIZE = 15  # so few letters on a link that leads nowhere are "Save" or "Saved"
MOST_LINKS = 40  # of a row's links, those that are looked at
FIRST_PIECES = 12  # a row's labels come early; the rest may be a whole article

_FIELDS = {"location": "location", "company": "company", "department": "department", "salary": "salary_text"}
_MONEY = re.compile(
    r"[$€£¥₹₽] ?\d[\d,.]*(?:k|\d\d)|\d ?(?:[kK]? ?[€£$₽]|EUR|USD|GBP|CHF|PLN"
    r"|[万千元kK]/[月年天])|\d/[月年]|^面议$|^\d+-\d+[kK]"
)
_NAME = r"[^\W\da-z][^\d,:;]{1,24}"
_PLACE = re.compile(rf"{_NAME}(?:, ({_NAME})){{0,2}}")
_REMOTE = re.compile(r"Remote(?:(?: ?, | - | \()[\w ,]+\)?)?")
_SEPARATOR = re.compile(r"[|·•]| [.,] (?=[A-Z]\w+ ?[#:]|Posted)")
_LOOSE = " |·•,;–—-"
_DAY_WORDS = re.compile(r"(?:today|yesterday|heute|gestern|[今昨前]天|刚刚)[\W\d]*|\d\d?[mhdw]|\d\d?:\d\d", re.I)
_COMPANY_LINK = re.compile(r"/(?:compan(?:y|ies)|employers?|cmp)/[^/]+/?$")


def row_hash_of(posting: Posting) -> int:
    """The date is left out and noise is masked: "3 hours ago" is another moment at every check."""
    lines = (posting.text or "").split("\n")
    text = "\n".join(mask_noise(line) if len(line) <= FACT_SIZE and phrases.may_tick(line) else line for line in lines)
    return digest(msgpack.encode(replace(posting, published=None, text=text)))


def columns_for(row: Row) -> tuple[str, ...]:
    table = next(row[0].iterancestors("table"), None) if row[0].tag == "tr" else None
    return () if table is None else columns_of(table)


class RowReader:
    def __init__(self, page: Page, now: float, timezone: str | None) -> None:
        self.page, self.now = page, now
        host, language = page.shape.host, page.root.get("lang", "")
        self._calendar = Calendar(now, timezone, cache(lambda: is_day_first(text_of(page.root), host, language)))
        self._country = host.rpartition(".")[2].upper().replace("UK", "GB")
        self._columns: dict[Element | None, tuple[str, ...]] = {}

    def columns(self, row: Row) -> tuple[str, ...]:
        if (key := row[0].getparent() if row[0].tag == "tr" else None) not in self._columns:
            self._columns[key] = columns_for(row)
        return self._columns[key]

    def linked(self, link: Link, row: Row, labels: Collection[str]) -> Posting | None:
        """A linked row's posting, or None for an advert or a row with no title. `labels` are on every row's link."""
        twins = [anchor for anchor in _anchors(row) if anchor is link.element or self._leads_to(anchor, link.url)]
        pieces = pieces_of(row, self.columns(row))
        title = title_of(pieces, twins or [link.element], labels)
        if not title and link.text in labels and link.shape.numbered:  # a poor title is better than a lost posting
            title = Title(link.text)
        job = self.page.about_jobs or link.shape.job
        if not title or (not job and any(phrases.marks_an_advert(piece.text) for piece in pieces[:FIRST_PIECES])):
            return None
        posting = self.posting(row, pieces, title, link.url)
        return posting if link.url else replace(posting, guid=id_of(link.element))

    def _leads_to(self, anchor: Element, url: str | None) -> bool:
        return bool(url) and self.page.url_of(anchor) == url

    def unlinked(self, row: Row, title: str | None, url: str | None) -> Posting:
        pieces = pieces_of(row, self.columns(row))
        if title and pieces and (rest := pieces[0].text.removeprefix(title)).startswith(("：", ": ", " – ", " — ")):
            pieces[0] = replace(pieces[0], text=rest.lstrip("：:–— "))  # a bullet goes on with its terms
        own = Title(title, tuple(piece for piece in pieces if piece.text in title)) if title else unlinked_title(pieces)
        return self.posting(row, pieces, own, url)

    def bare(self, row: Element) -> Posting:
        """The posting of a row that has no link, among rows that have."""
        roles = (p.text for p in pieces_of((row,)) if phrases.names_a_role(p.text) and len(p.text) <= FACT_SIZE)
        return self.unlinked((row,), next(roles, None) if self.page.about_jobs else None, None)

    def posting(self, row: Row, pieces: list[Piece], title: Title, url: str | None) -> Posting:
        others = [part for piece in pieces if not _repeats(piece, title) for part in _parts(piece)]
        published, dates = published_in(others, title, self._calendar)
        job = self.page.about_jobs or about_jobs(url or "") or phrases.names_a_role(title.text)
        facts = _facts(
            [piece for piece in others if piece not in dates and not _says_nothing(piece)], job, self._country
        )
        return Posting(title=title.text, url=url, published=published, attachments=self._documents(row, url), **facts)

    def _documents(self, row: Row, own: str | None) -> tuple[Attachment, ...]:
        found: dict[str, Attachment] = {}
        for anchor in _anchors(row):
            url = self.page.url_of(anchor) if is_file(anchor.get("href", "")) else None
            if url and url != own and url not in found:
                found[url] = Attachment(one_line(flat_text(anchor)) or url.rpartition("/")[2], url)
        return tuple(found.values())


def _anchors(row: Row) -> Iterator[Element]:
    return islice((anchor for part in row for anchor in part.iter("a")), MOST_LINKS)


def _repeats(piece: Piece, title: Title) -> bool:
    return piece in title.pieces or (title.text in piece.text and (piece.link is not None or piece.text == title.text))


def _parts(piece: Piece) -> list[Piece]:
    """A short line such as "Leeds · 3 days ago · 12 views" is several labels."""
    if len(piece.text) > FACT_SIZE or len(texts := _SEPARATOR.split(piece.text)) == 1:
        return [piece]
    return [replace(piece, text=text.strip(), inline=False) for text in texts if text.strip()]


def _facts(pieces: list[Piece], job: bool, country: str) -> dict[str, Any]:
    """The fields that the pieces fill. What fills none is the text, in the publisher's own words."""
    facts: dict[str, Any] = {}
    lines: list[str] = []
    last = None  # the field that the piece before went to
    for piece in pieces:
        text, field = piece.text, _field(piece, job, country) or "text"
        if is_deadline(piece):
            facts.setdefault("deadline", text)
        if field != "text" and field not in facts:
            facts[field] = text.strip(_LOOSE).replace(" , ", ", ")
        elif field == last != "text" and piece.role:  # "<b>$20</b><i>an hour</i>", or a city and its country
            facts[field] += (" " if field == "salary_text" else ", ") + text.strip(_LOOSE)
        elif piece.inline and last == "text":
            lines[-1] += " " + text
        else:
            lines.append(text)
            field = "text"
        last = field
    return facts | {"text": "\n".join(dict.fromkeys(lines)) or None}


def _says_nothing(piece: Piece) -> bool:
    """Whether a piece is only a button, an age or a counter. A bare number is a rank or a count, unless it is pay."""
    text = piece.text
    if len(text) > DATE_SIZE:
        return False
    if piece.role in ("unseen", "count") or _DAY_WORDS.fullmatch(text) or phrases.is_counter(text):
        return True
    if piece.link is not None and not piece.role and len(text) <= BUTTON_SIZE and not href_of(piece.link):
        return True
    if not phrases.is_label(text):
        return False
    bare = text.strip(phrases.EDGES + ".").replace(",", "")
    return not (any(map(str.isdigit, bare)) and (piece.role == "salary" or (piece.link is None and not bare.isdigit())))


def _field(piece: Piece, job: bool, country: str) -> str | None:
    text = piece.text
    if len(text) > FACT_SIZE:
        return None
    if piece.role in _FIELDS:
        is_caption = text.isalpha() and role_captioned(text) == piece.role
        return None if is_caption else _FIELDS[piece.role]
    if not job or len(text) > DATE_SIZE:
        return None
    if _MONEY.search(text):
        return "salary_text"
    if phrases.names_a_firm(text) or (piece.link is not None and _COMPANY_LINK.search(piece.link.get("href", ""))):
        return "company"
    return "location" if _names_a_place(text, country) else None


def _names_a_place(text: str, country: str) -> bool:
    """Whether text names a place, as "Remote" and "Newton, Kansas" do. A lone town must be famous, or in `country`."""
    if _REMOTE.fullmatch(text):
        return True
    if not (found := _PLACE.fullmatch(text)) or phrases.names_job_terms(text):
        return False
    from monitor import places

    if found[1]:
        return bool(places.resolve(text)) and places.is_known(found[1])
    return bool(places.famous(text)) or (len(country) == 2 and country in places.countries_of(places.named(text)))
