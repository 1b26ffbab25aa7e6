"""The pay that a job's own words give."""

import re
import unicodedata
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from monitor.model import Period, Posting
from monitor.read.money import CURRENCIES, Sum, currency_of, sums
from monitor.read.remote import worded_as_remote
from monitor.text import one_line

_LONGEST_STATEMENT = 400  # pay comes early in its field; the rest is terms and conditions
_REACH = 40  # how far from a sum a word can be and still describe it
_LABEL_REACH = 160  # room for "salary range for this full-time position in the United States is"
_MOST_LABELS = 40  # bounds the work on a text that is about pay
_LEAST_BARE_PAY = 100  # a smaller number with no currency or period is a grade
# With no period named, these can only be yearly: nobody advertises such a sum for a month.
_SURELY_YEARLY = dict.fromkeys(("USD", "EUR", "GBP", "CAD", "AUD", "NZD"), 20_000) | {"CHF": 30_000, "SGD": 40_000}
_MOST_MONTHLY_YUAN = 100_000  # Chinese boards write monthly pay as "15-25K"; "20-30万" may be yearly

_PER = r"(?:/ ?|\b(?:per|an?|each|pro|je|im|par|de l'|por|al|p) ?)"
_PERIOD_WORDS: dict[Period, str] = {
    "hour": rf"{_PER}(?:hour|hr|h|stunde|std|heure|hora|ora|uur|godz)\b|hourly|stündlich|stunden(?:lohn|satz)|horaire"
    r"|[/每]小?[时時]|[时時][薪給]|시급|в час",
    "day": rf"{_PER}(?:day|tag|jour|j|d[ií]a|dag)\b|daily|day rate|täglich|tagessatz|journalier"
    r"|\btjm\b|\bp/?d\b|[/每][天日]|日[薪給]",
    "week": rf"{_PER}(?:week|wk|woche|semaine|semana)\b|(?<!bi)(?<!bi-)weekly|wöchentlich|hebdo|[/每][周週]|[周週]薪",
    "month": rf"{_PER}(?:month|mo|mth|monat|mois|m[eê]s|mese|maand|mnd|mån)\b"
    r"|(?<!semi-)monthly|\bpcm\b|\bp\.m\.|monatlich"
    r"|\bmtl\b|monats(?:gehalt|lohn|brutto|entgelt)|mensu[ea]l|mensal|miesięcznie|[/每]月|月[薪給収額]|월급|в месяц",
    "year": rf"{_PER}(?:year|yr|annum|jahr|an|année|año|ano|anno|jaar)\b|yearly|ann?u[ae]l|\bp\.? ?a\b|jährlich"
    r"|jahres(?:gehalt|brutto|ziel|entgelt|einkommen)|[/每]年|年[薪収俸]|연봉",
}
_PERIOD = re.compile("|".join(f"(?P<{period}>{words})" for period, words in _PERIOD_WORDS.items()), re.I)
_PERIOD_CODES: dict[str, Period] = {
    "hour": "hour", "day": "day", "daily": "day", "week": "week", "month": "month", "year": "year", "annu": "year",
}  # fmt: skip
_ODD_PERIOD = re.compile(r"bi-?week|fortnight|semi-?month|quarter|one-?time|\b[2-9] (?:week|month)", re.I)
_PAYMENTS = re.compile(r"\d\d ?薪")  # "15-25K·13薪" is a monthly sum, paid 13 times a year
# A period after one of these belongs to something else: "+ annual bonus", "paid monthly", "40 hours a week".
_ASIDE = re.compile(r"[\d+;•|\n]|\. |\b(?:plus|and|with|paid|zzgl|und|et|avec)\b", re.I)

_LABEL = re.compile(
    r"\b(?:salar(?:y|ies|io)|salaire|compensation|remuneration|rémunération|wages?|ote|on.target earnings|tjm"
    r"|pay(?=:| =| (?:ranges?|rates?|scale|band|is|of|for this|starts)\b)|(?<=base )pay|(?<=hourly )pay|pays(?= \W)"
    r"|(?:hourly|daily|day) rates?|rates?(?=:)|taux horaire)\b"
    r"|gehalt|vergütung|lohn\b|entgelt|verdienst|stundensatz|tagessatz"
    r"|薪[资資酬水金]|[月年时時日底]薪|工[资資]|待遇|給与|[月時]給|年収",
    re.I,
)
# The words before a label may give the period or a bound: "Annual base salary", "Mindestgehalt".
_LABEL_LEAD = re.compile(r"\b(?:annual|yearly|monthly|hourly|minimum|maximum) (?:\w+ ){0,2}\Z|[a-zäöüß]*\Z", re.I)
_NEW_SUBJECT = re.compile(
    r"[a-z]{4}[.!?]\s|[。!]|\n.{30}|\n.*\n|(?:\b(?:and|plus|und|sowie|et)\b|\+)[^:\n]{0,12}$", re.I
)
_OTHER_MONEY = (
    r"bonus|budget|allowance|funding|raised|revenue|valuation|series [a-f]\b|reimburs|voucher|relocation|referral"
    r"|equity|stock|insurance|pension|401|tuition|(?:learning|wellness|office|development) stipend|discount|credit"
    r"|gutschein|sachbezug|zuschuss|zulage|prämie|umsatz|\bprimes?\b|ticket|chiffre d'affaires|levée"
    r"|[奖獎]金|[补補津][贴貼助]|融[资資]|餐补|房补|手当"
)
_OTHER_BEFORE = re.compile(rf"(?<!plus )(?<!and )(?<!\+ )(?<!including )(?:{_OTHER_MONEY})[^,;•|+\n]*$", re.I)
_OTHER_AFTER = re.compile(
    rf" ?(?:(?!plus|and|with|base|incl|inkl|zzgl|und|et |avec|hors|salary|brut|per |an? )[a-zà-ÿ-]+ ){{0,2}}"
    rf"[a-zà-ÿ-]*(?:{_OTHER_MONEY})(?! eligible)",
    re.I,
)
_COUNTED = re.compile(
    r" ?(?:%|\+? ?(?:h|hrs?|hours?|std|stunden?|heures?|days?|tage?n?|jours?|weeks?|wochen|months?|monate?n?|mois"
    r"|years?|jahren?|ans|x)\b|薪|个月|年|天|小时|人|\(k\))",
    re.I,
)
_AT_LEAST = re.compile(
    r"(?:\b(?:from|at least|min|minimum|starting(?: at)?|starts at|over|ab|mindestens|mind|à partir de|dès|au moins"
    r"|desde|vanaf|от)|mindest\w+|\bminimum[a-z ]{1,25}|至少|不低于|[>≥])(?: of| von| de)?[ .:]*$",
    re.I,
)
_AT_MOST = re.compile(
    r"(?:\b(?:up ?to|max|maximum[a-z ]{0,25}|maximal|bis(?: zu)?|jusqu['’]à|hasta|до)|最高|[<≤])(?: of)?[ .:]*$", re.I
)
_OR_MORE = re.compile(
    r"\+(?! ?[^\W\d]{4})|(?:/[^\W\d])? ?(?:或?以上|起|[~〜](?! ?\d))| (?:or more|and up|minimum)", re.I
)
_OR_LESS = re.compile(r"(?:/[^\W\d])?以[下内]")


class Pay(NamedTuple):
    low: float | None
    high: float | None
    currency: str | None
    period: Period | None


def with_facts(posting: Posting) -> Posting:
    """The posting, with the figures that its `salary_text` gives and the flag that its `location` gives."""
    if posting.salary_text and posting.salary_min is None and posting.salary_max is None:
        pay = read_pay(posting.salary_text, f"{posting.location or ''} {posting.title}")
        posting = _with_pay(posting, pay) if pay else posting
    return replace(posting, remote=True) if not posting.remote and worded_as_remote(posting) else posting


def with_stated_pay(posting: Posting, low: float | None, high: float | None, currency: str, period: str) -> Posting:
    """The job with the pay in its publisher's own fields, else with the pay that its description states."""
    low, high = (figure if figure and figure > 0 else None for figure in (low, high))  # forms send 0 for "unstated"
    if low is None and high is None:
        return replace(posting, salary_text=posting.salary_text or pay_in(posting.text or ""))
    if low and high and low > high:
        low, high = high, low
    code = currency.upper() if re.fullmatch("[A-Za-z]{3}", currency) else None
    named = (unit for word, unit in _PERIOD_CODES.items() if word in period.lower() and not _ODD_PERIOD.search(period))
    pay = Pay(low, high, CURRENCIES.get(currency.lower(), code), next(named, None) or _period_in(period))
    return replace(_with_pay(posting, pay), salary_text=posting.salary_text or _wording(pay))


def read_pay(text: str, setting: str = "") -> Pay | None:
    """The pay in a salary field. `setting`, the job's place and title, tells whose dollar or yuan is meant."""
    text = one_line(unicodedata.normalize("NFKC", text[:_LONGEST_STATEMENT]))
    found = [money for money in sums(text) if _is_pay(text, money)]
    money = next((money for money in found if money.sign or money.scale), None)
    money = money or next((money for money in found if _is_bare_pay(text, money)), None)
    if money is None:
        return None
    low, high = _bounds(text, money)
    currency = currency_of(money, text, setting)
    return Pay(low or None, high, currency, _period(text, money) or _usual_period(money, currency))


def pay_in(text: str) -> str | None:
    """The first plainly labelled statement of pay in a job's description."""
    for label in islice(_LABEL.finditer(text), _MOST_LABELS):
        lead = _LABEL_LEAD.search(text, max(label.start() - _REACH, 0), label.start())
        start = lead.start() if lead else label.start()
        statement = unicodedata.normalize("NFKC", text[start : start + _LONGEST_STATEMENT])
        money = next((money for money in sums(statement) if money.sign or money.scale), None)
        if money and _is_labelled(statement, money):
            period = _PERIOD.search(_after(statement, money))
            more = _OR_MORE.match(statement, money.end)
            end = money.end + period.end() if period else more.end() if more else money.end
            return one_line(statement[:end] + re.split(r"[^a-zà-ÿ]", statement[end:], maxsplit=1)[0])
    return None


def _is_labelled(statement: str, money: Sum) -> bool:
    between = statement[: money.start]
    if money.start > _LABEL_REACH or _NEW_SUBJECT.search(between) or _OTHER_BEFORE.search(between):
        return False
    # In a list of perks, the line after "Competitive salary" is often a sum for something else.
    if "\n" in between and money.high is None and not re.match(r".*(?::|range)\n", between, re.I):
        return False
    company_sized = money.scale in ("m", "million", "mio", "billion", "bn", "亿") and money.sign in ("$", "€", "£", "")
    return not company_sized and _is_pay(statement, money)


def _is_pay(text: str, money: Sum) -> bool:
    before = text[max(money.start - _REACH, 0) : money.start]
    other = _OTHER_BEFORE.search(before)
    if (other and not _LABEL.search(other[0])) or not (money.high or money.low):
        return False
    if not money.sign and (_COUNTED.match(text, money.end) or (money.low, money.scale) == (401_000, "k")):
        return False
    return not _OTHER_AFTER.match(text, money.end)


def _is_bare_pay(text: str, money: Sum) -> bool:
    """A number with no currency may be a grade or a year ("TV-L E13", "Band 5"), so it needs a period or a label."""
    before = _AT_MOST.sub("", _AT_LEAST.sub("", text[: money.start])).rstrip(" :=")
    introduced = not before or any(word.end() == len(before) for p in (_LABEL, _PERIOD) for word in p.finditer(before))
    whole = (money.high or money.low) >= _LEAST_BARE_PAY and not re.match(r"[-/.]\d", text[money.end :])  # not a date
    return bool(_PERIOD.match(text[money.end :].lstrip())) or (introduced and whole)


def _bounds(text: str, money: Sum) -> tuple[float | None, float | None]:
    before = text[max(money.start - _REACH, 0) : money.start]
    if money.high is not None:
        return money.low, money.high
    if _AT_MOST.search(before) or _OR_LESS.match(text, money.end):
        return None, money.low
    return money.low, None if _AT_LEAST.search(before) or _OR_MORE.match(text, money.end) else money.low


def _after(text: str, money: Sum) -> str:
    return _ASIDE.split(text[money.end : money.end + _REACH].replace("+", " ", text.startswith("+/", money.end)))[0]


def _period_in(text: str) -> Period | None:
    found = _PERIOD.search(text)
    return next((period for period in _PERIOD_WORDS if found and found[period]), None)


def _period(text: str, money: Sum) -> Period | None:
    after = _after(text, money)
    if _ODD_PERIOD.search(after):
        return None
    before = re.split(r"\d+ ?(?:\w+ ?(?:/|per |a |pro |par )\w+)?", text[: money.start])[-1]
    named = _period_in(after) or _period_in(text[money.start : money.end]) or _period_in(before)
    return named or ("month" if _PAYMENTS.search(text) else "year" if money.scale == "lpa" else None)


def _usual_period(money: Sum, currency: str | None) -> Period | None:
    top = money.high or money.low
    if currency in _SURELY_YEARLY and top >= _SURELY_YEARLY[currency]:
        return "year"
    return "month" if currency == "CNY" and money.scale and top < _MOST_MONTHLY_YUAN else None


def _with_pay(posting: Posting, pay: Pay) -> Posting:
    return replace(
        posting,
        salary_min=pay.low,
        salary_max=pay.high,
        salary_currency=posting.salary_currency or pay.currency,
        salary_period=posting.salary_period or pay.period,
    )


def _wording(pay: Pay) -> str:
    figures = dict.fromkeys(f"{figure:,.2f}".removesuffix(".00") for figure in (pay.low, pay.high) if figure)
    bound = "from" if pay.high is None else "up to" if pay.low is None else None
    return " ".join(filter(None, (bound, "–".join(figures), pay.currency, pay.period and f"per {pay.period}")))
