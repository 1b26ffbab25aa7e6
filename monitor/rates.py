"""Currencies, and bundled exchange rates: the European Central Bank's, and the fixed ones of pegged currencies."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

FILE = Path(__file__).with_name("rates.json")  # made by bench/build_tables.py

PERIODS_A_YEAR = {"hour": 2080, "day": 260, "week": 52, "month": 12, "year": 1}  # of full-time work

# ISO 4217 codes that turn up in job postings. Those that are also everyday words (ALL, TOP) are left out.
CODES = """USD EUR GBP CHF CAD AUD NZD SGD HKD TWD CNY JPY KRW INR PKR BDT LKR NPR PHP IDR MYR THB VND SEK NOK DKK ISK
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
    "INR": "₹",
    "CHF": "sfr. franken",
    "BRL": "r$ reais",
    "MXN": "mx$",
    "MYR": "rm",
    "IDR": "rp rp.",
    "PLN": "zł zl",
    "CZK": "kč",
    "RUB": "₽ руб руб. рублей",
    "UAH": "₴ грн",
    "PHP": "₱",
    "ILS": "₪",
    "THB": "฿",
    "VND": "₫",
    "NGN": "₦",
    "TRY": "₺ tl",
}
CURRENCIES = {sign: code for code, signs in _SIGNS.items() for sign in signs.split()} | {"美元": "USD", "美金": "USD"}
CURRENCIES |= {code.lower(): code for code in CODES.split()}


class Rates(NamedTuple):
    date: str
    per_euro: dict[str, float]


@cache
def bundled() -> Rates:
    return Rates(**json.loads(FILE.read_bytes()))


def per_euro(currency: str | None) -> float | None:
    return bundled().per_euro.get(currency) if currency else None
