"""Sums of money and ranges of them, as postings write them: "$120-170k", "2.048,00 Euro", "8千-1.2万"."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from monitor.text import CJK

# ISO 4217 codes that turn up in job postings. Those that are also everyday words (ALL, TOP) are left out.
_CODES = """USD EUR GBP CHF CAD AUD NZD SGD HKD TWD CNY JPY KRW INR PKR BDT LKR NPR PHP IDR MYR THB VND SEK NOK DKK ISK
    PLN CZK HUF RON BGN RSD UAH RUB KZT TRY ILS AED SAR QAR KWD BHD OMR EGP MAD ZAR NGN KES GHS BRL MXN ARS CLP COP
    PEN UYU XOF XAF"""
_SIGNS = {
    "USD": "us$ u$s $us",
    "EUR": "€ euro euros 欧元 歐元",
    "GBP": "£ pounds 英镑",
    "CAD": "ca$ c$ can$ cdn$ $ca",
    "AUD": "au$ a$",
    "NZD": "nz$",
    "SGD": "sg$ s$",
    "HKD": "hk$ 港币 港幣 港元",
    "TWD": "nt$ ntd 新台幣 台幣 新台币",
    "CNY": "rmb cn¥ 人民币 yuan",
    "JPY": "円 jp¥ yen 日元",
    "KRW": "₩ 원",
    "INR": "₹ rs rs.",
    "CHF": "sfr. franken",
    "BRL": "r$",
    "MXN": "mx$",
    "MYR": "rm",
    "IDR": "rp rp.",
    "PLN": "zł",
    "CZK": "kč",
    "RUB": "₽ руб руб.",
    "UAH": "₴ грн",
    "PHP": "₱",
    "ILS": "₪",
    "THB": "฿",
    "VND": "₫",
    "NGN": "₦",
    "TRY": "₺",
}
CURRENCIES = {sign: code for code, signs in _SIGNS.items() for sign in signs.split()} | {"美元": "USD", "美金": "USD"}
CURRENCIES |= {code.lower(): code for code in _CODES.split()}
_SHARED_SIGNS = ("$", "dollars", "¥", "元", "块", "kr", "kr.")  # each is used by several countries

_SCALES = {
    "k": 1e3, "tsd": 1e3, "千": 1e3, "万": 1e4, "萬": 1e4, "만": 1e4, "w": 1e4,
    "lakh": 1e5, "lakhs": 1e5, "lac": 1e5, "lacs": 1e5, "lpa": 1e5, "l": 1e5,
    "m": 1e6, "million": 1e6, "mio": 1e6, "crore": 1e7, "亿": 1e8, "billion": 1e9, "bn": 1e9,
}  # fmt: skip
_ALREADY_THOUSANDS = 10_000  # "42 000 K€" is a slip for 42 000 €

_LETTER = "a-zà-öø-žа-я"


def _any_of(signs: list[str]) -> str:
    """A pattern for any of the signs, unless it is only the start of a word."""
    longest_first = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    return f"(?:{longest_first})(?!(?<=[{_LETTER}])[{_LETTER}])"


_SIGN = _any_of([*CURRENCIES, *_SHARED_SIGNS])
_FIGURE = re.compile(
    r"(?<![\d.,])(?P<digits>\d{1,3}(?:(?:,\d\d){0,3}[,.'’ ]\d{3}(?!\d)){1,4}(?:[.,]\d\d?(?!\d))?"
    r"|\d{1,12}(?:[.,]\d{1,4})?)"
    rf"(?!\d)(?:[.,][-–]{{1,2}}(?!\s?\d))?(?: ?(?P<scale>{_any_of(list(_SCALES))}|k(?=eur|chf|usd))(?!/[wdf]\b))?"
    rf"(?: ?(?P<sign>{_SIGN})(?!\d))?(?: ?\(?(?P<code>{_any_of(_CODES.lower().split())}))?",
    re.I,
)
_SIGN_BEFORE = re.compile(rf"(?:(?<![{_LETTER}])(?P<code>[a-z]{{3}}) ?)??(?<![{_LETTER}])(?P<sign>{_SIGN}) ?$", re.I)
_SIGN_WIDTH = 12
# What stands between the ends of a range. The lower end may carry its own period: "$50/hr - $60/hr".
_BETWEEN = re.compile(
    r"(?: ?(?:/ ?|per |an? )[^\W\d]{1,6}\.?)? ?"
    r"(?:[-‐‑‒–—―−~〜/]{1,2}|(?:up )?to|and|bis(?: zu)?|und|à|a|et|y|tot|en|till|do|до|至|到|から) ?",
    re.I,
)

_DOLLARS = {
    "CAD": r"canada|toronto|vancouver|montr[eé]al|ottawa|calgary|qu[eé]bec|british columbia",
    "AUD": r"australia|sydney|melbourne|brisbane",
    "NZD": r"new zealand|auckland",
    "SGD": r"singapore",
    "HKD": r"hong kong|香港",
    "TWD": r"taiwan|taipei|[台臺][灣北]",
}
_KRONER = {"SEK": r"swed|sverige|stockholm", "NOK": r"norw|norge|oslo", "DKK": r"d[ae]nmark|copenhagen|københavn"}
_UNITED_STATES = re.compile(r"\b(?:US|USA|United States|WA|FL)\b")  # Vancouver, WA and Melbourne, FL
_JAPANESE = re.compile(r"[\u3040-\u30ff給収]|東京|(?i:japan|tokyo)")
_TRADITIONAL = re.compile("[萬時週資幣議臺灣經]|台[北中南]|新[北竹]|高雄|桃園")
_CHINESE = re.compile(f"[{CJK}]|(?i:china|shanghai|beijing|shenzhen)")


class Sum(NamedTuple):
    """One figure, or a range, and where it stands in the text."""

    start: int
    end: int
    low: float
    high: float | None  # None for a single figure
    sign: str  # of the currency, in lower case; empty if there is none
    scale: str  # "k", "万" and the like; empty if there is none


def _value(digits: str, scaled: bool) -> float:
    whole, point, rest = re.sub(r"['’ ]", "", digits).replace(",", ".").rpartition(".")
    # Three digits after the last mark are thousands, except in "1.125万".
    if point and (len(rest) != 3 or (scaled and digits.count(".") == 1 and "," not in digits)):
        return float(f"{whole.replace('.', '')}.{rest}")
    return float(whole.replace(".", "") + rest)


def _scaled(value: float, scale: str) -> float:
    if scale == "k" and value >= _ALREADY_THOUSANDS:
        return value
    return round(value * _SCALES.get(scale, 1), 2)


def _figures(text: str) -> Iterator[Sum]:
    end = 0
    for found in _FIGURE.finditer(text):
        before = _SIGN_BEFORE.search(text, max(end, found.start() - _SIGN_WIDTH), found.start())
        signs = [sign.lower() for match in (found, before) if match for sign in match.group("code", "sign") if sign]
        sign = next((sign for sign in signs if sign in CURRENCIES), signs[-1] if signs else "")
        start = found.start() if not before else before.start(0 if sign == (before["code"] or "").lower() else "sign")
        scale, end = (found["scale"] or "").lower(), found.end()
        yield Sum(start, end, _value(found["digits"], bool(scale)), None, sign, scale)


def _range(first: Sum, second: Sum) -> Sum | None:
    if len({CURRENCIES[sign] for sign in (first.sign, second.sign) if sign in CURRENCIES}) > 1:
        return None
    # One end lends its scale to the other, as in "35-45k" and "$50k-60", but not in "8000-1.2万".
    low = _scaled(first.low, first.scale or (second.scale if first.low <= second.low else ""))
    high = _scaled(second.low, second.scale or (first.scale if second.low < low else ""))
    sign = second.sign if second.sign in CURRENCIES else first.sign or second.sign
    return Sum(first.start, second.end, low, high, sign, second.scale or first.scale) if low <= high else None


def sums(text: str) -> list[Sum]:
    """Every number or range of numbers in `text`, which is in NFKC form. The caller judges which are money."""
    found: list[Sum] = []
    previous = None
    for figure in _figures(text):
        if previous and _BETWEEN.fullmatch(text, previous.end, figure.start) and (both := _range(previous, figure)):
            found[-1], previous = both, None
        else:
            found.append(figure._replace(low=_scaled(figure.low, figure.scale)))
            previous = figure
    return found


def currency_of(money: Sum, text: str, setting: str) -> str | None:
    """The ISO 4217 code of a sum in `text`. `setting` tells whose dollar, krone or yuan is meant."""
    if money.sign in CURRENCIES:
        return CURRENCIES[money.sign]
    if money.sign in ("$", "dollars"):
        named = re.search(r"\b(?:USD|CAD|AUD|NZD|SGD|HKD|MXN)\b", text)
        abroad = None if _UNITED_STATES.search(setting) else _by_place(_DOLLARS, setting)
        return named[0] if named else abroad or "USD"
    if money.sign.startswith("kr"):
        return _by_place(_KRONER, setting)
    if money.scale.startswith("l"):
        return "INR"
    words = f"{text} {setting}"
    if _JAPANESE.search(words):
        return "JPY" if money.sign or _CHINESE.search(text) else None
    if _TRADITIONAL.search(words):
        return "TWD" if money.sign else None
    return "CNY" if (money.sign or money.scale) and _CHINESE.search(words) else None


def _by_place(places: dict[str, str], setting: str) -> str | None:
    return next((code for code, names in places.items() if re.search(names, setting, re.I)), None)
