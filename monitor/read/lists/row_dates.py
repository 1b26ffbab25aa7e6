"""Which of a row's pieces is its date of publication."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from monitor.model import DAY
from monitor.noise.ages import ANY_STAMP
from monitor.read.dates import parse_common_date, parse_date
from monitor.read.lists.pieces import Piece
from monitor.read.lists.titles import Title
from monitor.read.phrases import EDGES, has_a_date, is_date, may_tick
from monitor.text import CJK, compiled

DATE_SIZE = 60  # a longer piece is a sentence that mentions a date
BARE_DATE_WORDS = 4  # "Monday, 3 May at 10:00 GMT" has no more; with more, the piece says something besides
FRAGMENT_SIZE = 9  # "2026-05" or "September", in a calendar leaf that gives the day a line of its own
MOST_PIECES = 24  # of a row, that are searched for a date in parts or in a sentence

_STAMPED = rf"(?i)(?:{ANY_STAMP})\b"
_DEADLINE = re.compile(r"clos(?:es|ing)|deadline|expir|apply by|\bdue\b|frist|截止|締切|마감", re.I)
_LATER = re.compile(rf"{_DEADLINE.pattern}|clos|until|start|\bbis\b|jusqu", re.I)
_MAYBE_DATE = re.compile(r"\d.*[\s/.:年月前-]|[ a-z]\d|day|ago|now|heute|gestern|[今昨前]天|刚刚|\d\w+前")
# In East Asia the year comes first, however short it is. One of three digits is Taiwan's.
_SHORT_DATE = re.compile(r"\W?(?:(1[0-4]\d|[0-3]\d)[-/.])?([01]\d)[-/.]([0-3]\d)((?: \d\d:\d\d)?)\W?")
_NUMERIC = re.compile(r"(?<![\d/-])([0-3]?\d)([-/])([0-3]?\d)\2((?:19|20)?\d\d)(?![\d/-])")
_EAST_ASIAN = re.compile(f"[{CJK}\uac00-\ud7af]")
_APART = re.compile(r" [-–—|] |: |[()\[\]（）]")
_WORDS = re.compile(r"[^\W\d]+")
_DAY_FIRST = ("uk", "ie", "au", "nz", "in", "fr", "be", "es", "it", "pt", "br", "ar", "mx", "gr", "nl")
_ORDERS = dict.fromkeys(_DAY_FIRST, True) | dict.fromkeys(("gov", "edu", "mil", "us"), False)  # by top-level domain
_DAY_FIRST_LANGUAGE = re.compile(r"(?:de|fr|it|nl|pt|es(?!-us)|el|pl|ru|tr|id|vi|ar|en-(?:gb|ie|au|nz|in))\b", re.I)
_LEAVES = (
    (re.compile(r"(\d\d?)日? (\d{4})[-/.年](\d\d?)月?"), r"\2-\3-\1"),
    (re.compile(r"(\d\d?)[-/.月](\d\d?)日? (\d{4})年?"), r"\3-\1-\2"),
    (re.compile(r"(\d{4})[-/.年 ] ?(\d\d?)[-/.月 ] ?(\d\d?)日?"), r"\1-\2-\3"),
    (re.compile(r"\d\d? [^\W\d]{3,}\.?,?(?: \d{4})?|[^\W\d]{3,}\.? \d\d?(?: \d{4})?"), r"\g<0>"),
)


class Calendar(NamedTuple):
    """What a page's dates are read by."""

    now: float
    timezone: str | None
    day_first: Callable[[], bool | None]  # None if the page does not show its order


def is_day_first(text: str, host: str, language: str) -> bool | None:
    """Whether a page writes 03/04/2027 for 3 April. A day above 12 shows that, or else its country or its language."""
    pairs = ((int(first), int(second)) for first, _, second, _ in _NUMERIC.findall(text))
    orders = {first > 12 for first, second in pairs if min(first, second) <= 12 < max(first, second)}
    if orders:
        return orders.pop() if len(orders) == 1 else None
    return _ORDERS.get(host.rpartition(".")[2], True if _DAY_FIRST_LANGUAGE.match(language) else None)


def is_deadline(piece: Piece) -> bool:
    short = len(piece.text) <= DATE_SIZE and has_a_date(piece.text)
    return short and (piece.role == "deadline" or bool(_DEADLINE.search(piece.text)))


def published_in(pieces: list[Piece], title: Title, calendar: Calendar) -> tuple[float | None, list[Piece]]:
    """The moment, and the pieces that say nothing but a date. <time> comes first, then what is marked as a date."""
    now, timezone, _ = calendar
    found = [
        (piece.element.tag != "time", piece.role != "date", order, moment, piece)
        for order, piece in enumerate(pieces)
        if (moment := _moment(piece, title, calendar)) is not None and moment < now + DAY  # later is an event's
    ]
    if not any(len(each[-1].text) > FRAGMENT_SIZE - 2 for each in found):
        for text, leaf in _leaves(pieces):
            if (moment := parse_common_date(text, now, timezone)) is not None and moment < now + DAY:
                return moment, leaf
    # An ambiguous date stays in the text, which would otherwise change with the other dates on the page.
    bare = [p for *_, p in found if len(_WORDS.findall(p.text)) <= BARE_DATE_WORDS and not _is_ambiguous(p)]
    if found:
        return min(found)[3], bare
    return _in_title(title, calendar) or _first_past(_set_apart(pieces, title, calendar), now), bare


def _first_past(moments: Iterable[float | None], now: float) -> float | None:
    return next((moment for moment in moments if moment is not None and moment < now + DAY), None)


def _set_apart(pieces: list[Piece], title: Title, calendar: Calendar) -> Iterator[float | None]:
    """The dates that open or end a longer text, as in "3 May 2026 - The council" and "Posted on 3 May by Kim"."""
    for piece in pieces[:MOST_PIECES]:
        if len(text := piece.text) > DATE_SIZE and has_a_date(text) and not _LATER.search(text, 0, DATE_SIZE):
            parts = _APART.split(text.strip(EDGES))
            stamped = [text[:DATE_SIZE].rpartition(" ")[0]] if compiled(_STAMPED).match(text) else []
            for part in (*filter(_is_only_a_date, (parts[0], parts[-1])), *stamped):
                yield _moment(replace(piece, text=part, role=""), title, calendar)


def _is_only_a_date(text: str) -> bool:
    return has_a_date(text) and len(_WORDS.findall(text)) <= BARE_DATE_WORDS


def _in_title(title: Title, calendar: Calendar) -> float | None:
    """The date that a title sets apart at either end, as "Smith v. Jones (3 May 2026)" does."""
    if not has_a_date(title.text) or _LATER.search(title.text):
        return None
    parts = _APART.split(title.text.strip(EDGES))
    dates = [*filter(is_date, (parts[0], parts[-1])), *([] if title.linked else [title.text])]
    return _first_past((parse_common_date(text, calendar.now, calendar.timezone) for text in dates), calendar.now)


def _stated(piece: Piece) -> str | None:
    """The date that a piece's markup gives for machines."""
    return (piece.element.get("datetime") or piece.element.get("content")) if piece.role == "date" else None


def _is_ambiguous(piece: Piece) -> bool:
    found = None if _stated(piece) else _NUMERIC.search(piece.text)
    return bool(found and int(found[1]) != int(found[3]) and max(int(found[1]), int(found[3])) <= 12)


def _moment(piece: Piece, title: Title, calendar: Calendar) -> float | None:
    now, timezone, day_first = calendar
    text, dated = piece.text, piece.role == "date"
    if (stated := _stated(piece)) and (moment := parse_common_date(stated, now, timezone)) is not None:
        return moment
    if piece.role == "deadline" or len(text) > DATE_SIZE:
        return None
    if (day := _SHORT_DATE.fullmatch(text)) and _EAST_ASIAN.search(title.text):
        year = f"{'20' * (len(day[1]) == 2)}{day[1]}年" if day[1] else ""
        text = f"{year}{day[2]}月{day[3]}日{day[4]}"
    elif _is_ambiguous(piece):
        forms = {True: r"\1.\3.\4", False: r"\3.\1.\4", None: r"\g<0>"}  # a date with dots has its day first
        text = _NUMERIC.sub(forms[day_first()], text)
    return _parsed(text, dated, now, timezone)


@lru_cache(maxsize=256)  # rows repeat their dates and labels
def _parsed(text: str, dated: bool, now: float, timezone: str | None) -> float | None:
    if not (may_tick(text) and _MAYBE_DATE.search(text.lower())) or _LATER.search(text):
        return None
    if dated:
        return parse_date(text, now, timezone)
    sentence = text.endswith((".", "。")) and len(text.split()) > BARE_DATE_WORDS
    return None if sentence else parse_common_date(text, now, timezone)


def _leaves(pieces: list[Piece]) -> Iterator[tuple[str, list[Piece]]]:
    """Dates that are set out like a calendar's leaf, in two or three pieces."""
    for start in range(min(len(pieces), MOST_PIECES) - 1):
        for leaf in (pieces[start : start + 3], pieces[start : start + 2]):
            if all(len(piece.text) <= FRAGMENT_SIZE for piece in leaf):
                text = " ".join(piece.text for piece in leaf)
                yield from (
                    (found.expand(form), leaf) for pattern, form in _LEAVES if (found := pattern.fullmatch(text))
                )
