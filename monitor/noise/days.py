"""Where a text names days of the calendar. Dates are read, and recognised when rewritten, with these patterns."""

import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from monitor.text import caseless

# English, German, French, Spanish, Italian, Portuguese, Dutch, Nordic, Polish, Czech, Turkish, Indonesian, Russian
# and Ukrainian, without accents. Croatian shares names with Polish and Czech for other months, so those are left out.
_MONTH_NAMES = (
    "jan january januar janner janvier janv enero ene gennaio gen janeiro januari stycznia sty ledna ocak"
    " января янв січня",
    "feb february februar fevrier fevr fev febrero febbraio fevereiro februari lutego lut unora subat"
    " февраля фев лютого",
    "mar march marz maerz mrz mars marzo marco maart mrt marts marca brezna mart maret марта мар березня",
    "apr april avril avr abril abr aprile kwietnia kwi dubna nisan апреля апр квітня",
    "may mai mayo maggio mag maio mei maj maja kvetna mayıs мая травня",
    "jun june juni juin junio giugno giu junho czerwca cze cervna haziran июня июн червня",
    "jul july juli juillet juil julio luglio lug julho lipca cervence temmuz июля июл липня",
    "aug august aout agosto augustus augusti sierpnia sie agustos agustus августа авг серпня",
    "sep sept september septembre septiembre settembre set setembro wrzesnia wrz zari eylul сентября сен вересня",
    "oct october oktober okt octobre octubre ottobre ott outubro out pazdziernika paz rijna ekim октября окт жовтня",
    "nov november novembre noviembre novembro listopadu kasım ноября ноя листопада",
    "dec december dezember dez decembre diciembre dic dicembre dezembro desember des grudnia gru prosince aralık"
    " декабря дек грудня",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
# These are everyday words or names too ("4 out of 5", "3 set menus"), so they are months only beside a year.
_ALSO_WORDS = frozenset({"out", "set", "mag", "des", "gen", "mart", "marco", "sie", "lug", "sty", "paz", "dic"})
_YEAR_FIRST = r"(?<!\d)(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?!\d)[日号일]?"
_IN_AN_ERA = r"(?:(令和|平成) ?(\d\d?|元)|(?<!\d)(1[0-4]\d)) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日"
_ERAS = {"令和": 2018, "平成": 1988, None: 1911}  # the year before each began: Japan's last two, and Taiwan's
_YEAR_LAST = r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\.?\d)"
_CJK_DAY = r"(?<![\d年])(\d\d?) ?[月월] ?(\d\d?) ?[日号일]"
_DAY_NAME = (
    r"(?<!\d)(\d\d?)(?:st|nd|rd|th|er|o|\.)?[ /-]?(?:de |of )?([^\W\d]{3,})\.?(?:,?[ /-]?(?:de )?(\d{4}|\d\d(?!:))\b)?"
)
_NAME_DAY = r"\b([^\W\d]{3,})\.? ?(\d\d?)(?:st|nd|rd|th)?\b(?:,? ?(\d{4})\b)?"


class WrittenDay(NamedTuple):
    start: int
    end: int
    year: int | None
    month: int
    day: int
    ambiguous: bool = False  # in 03/04/2027 the day and the month may be the other way round


def find_days(text: str) -> Iterator[WrittenDay]:
    """The days that a text names, surest form first. They may overlap, and may not exist in the calendar."""
    for found in caseless(_YEAR_FIRST).finditer(text):
        yield WrittenDay(*found.span(), int(found[1]), int(found[2]), int(found[3]))
    for found in caseless(_IN_AN_ERA).finditer(text) if "年" in text else ():
        year = _ERAS[found[1]] + int((found[2] or found[3]).replace("元", "1"))
        yield WrittenDay(*found.span(), year, int(found[4]), int(found[5]))
    for found in caseless(_YEAR_LAST).finditer(text):
        first, second = int(found[1]), int(found[3])
        day_first = found[2] == "." or first > 12 or first == second  # only day-first countries write dots
        month, day = (second, first) if day_first else (first, second)
        yield WrittenDay(*found.span(), _year(found[4]), month, day, ambiguous=not day_first and second <= 12)
    for found in caseless(_CJK_DAY).finditer(text):
        yield WrittenDay(*found.span(), None, int(found[1]), int(found[2]))
    named = [(found, found[2], found[1]) for found in caseless(_DAY_NAME).finditer(text)]
    named += [(found, found[1], found[2]) for found in caseless(_NAME_DAY).finditer(text)]
    for found, word, number in sorted(named, key=lambda one: -len(one[0][3] or "")):
        if (name := _unaccented(word.lower())) in _MONTHS and (found[3] or name not in _ALSO_WORDS):
            yield WrittenDay(*found.span(), _year(found[3]), _MONTHS[name], int(number))


def _year(digits: str | None) -> int | None:
    if not digits:
        return None
    return int(digits) if len(digits) == 4 else int(digits) + (2000 if int(digits) < 70 else 1900)


def _unaccented(word: str) -> str:
    if word.isascii():
        return word
    return unicodedata.normalize("NFC", caseless("[\u0300-\u036f]").sub("", unicodedata.normalize("NFKD", word)))
