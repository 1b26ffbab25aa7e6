"""The table of place names, which bench/build_tables.py makes. CREDITS.md says whose data it holds.

A place's id is its path: "DE", "DE.02" for Bavaria, "DE.02.2867714" for Munich. A region of several countries has an
id in lower case, such as "emea". The table is sorted lines of text that are searched where they lie, so opening it
costs only its unpacking.
"""

import json
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from monitor.text import fold

NAMES = Path(__file__).with_name("names.tsv.zst")
COUNTRIES = Path(__file__).with_name("countries.json")
WORLD = "world"

_SPELT_OUT = {"saint": "st", "sainte": "ste", "sankt": "st", "fort": "ft", "mount": "mt"}


class Namesake(NamedTuple):
    """One of the places that have a name."""

    id: str
    rank: int  # how likely it is to be the one meant: about ten times the logarithm of its population
    kind: str  # region, country, province or city
    famous: bool = False  # the name is well known, and is no everyday word


class Country(NamedTuple):
    currency: str
    regions: list[str]
    names: list[str]  # in English and Chinese, as keys


_KINDS = {"r": "region", "n": "country", "p": "province", "c": "city"}


def key_of(name: str) -> str:
    """A name as the table spells it. Codes such as "CA" are the only keys in upper case."""
    words = re.findall(r"[^\W_]+", re.sub(r"['’‘ʻ`]|(?<=\b\w)\.", "", fold(name)))
    return " ".join([_SPELT_OUT.get(word, word) for word in words])


def spelt(key: str, found: list[Namesake]) -> str:
    """A line of the table."""
    letters = {kind: letter for letter, kind in _KINDS.items()}
    each = (f"{letters[p.kind].upper() if p.famous else letters[p.kind]}{p.rank:02}{p.id}" for p in found)
    return f"{key}\t{' '.join(each)}\n"


@cache
def _table() -> bytes:
    import zstandard

    return b"\n" + zstandard.decompress(NAMES.read_bytes())


@lru_cache(maxsize=8192)
def look_up(key: str) -> tuple[tuple[Namesake, ...], bool]:
    """The places of this name, likeliest first, and whether a longer name starts with it."""
    table, sought = _table(), key.encode()
    low, high = 1, len(table)  # both are starts of lines
    while low < high:
        start = table.rfind(b"\n", 0, (low + high) // 2) + 1
        if table[start : start + len(sought)] < sought:
            low = table.index(b"\n", start) + 1
        else:
            high = start
    found: tuple[Namesake, ...] = ()
    if table.startswith(sought + b"\t", low):
        start, low = low + len(sought) + 1, table.index(b"\n", low) + 1
        entries = table[start:low].decode().split()
        found = tuple(Namesake(e[3:], int(e[1:3]), _KINDS[e[0].lower()], e[0].isupper()) for e in entries)
    return found, table.startswith(sought, low)


@cache
def countries() -> dict[str, Country]:
    return {code: Country(*facts) for code, facts in json.loads(COUNTRIES.read_bytes()).items()}


def is_region(place: str) -> bool:
    return place[0].islower()


def lineage(place: str) -> list[str]:
    """The place, then each one that it lies in, up to its country."""
    parts = place.split(".")
    return [".".join(parts[:n]) for n in range(len(parts), 0, -1)]


def regions_of(place: str) -> list[str]:
    """The regions that hold a place. One region holds another if it has most of its countries."""
    if not is_region(place):
        return countries()[place[:2]].regions
    return list(_regions_around(place))


@cache
def _regions_around(region: str) -> tuple[str, ...]:
    inside = [countries()[code].regions for code in members(region)]
    around = dict.fromkeys(other for regions in inside for other in regions)
    return tuple(other for other in around if 2 * sum(other in regions for regions in inside) > len(inside))


def members(region: str) -> list[str]:
    return [code for code, country in countries().items() if region in country.regions]
