"""Text, numbers and times out of JSON, where any value may come as a string, a number, a list or an object."""

import html
import math
import re
from collections.abc import Iterable
from typing import Any

from monitor.documents.html import plain
from monitor.read.dates import parse_date
from monitor.text import clean_lines, one_line

# Where an object keeps its display text. WordPress says "rendered", and Workday "descriptor".
_NAME_KEYS = ("name", "display_name", "displayName", "label", "rendered", "descriptor", "title", "text", "@value")
_PLACEHOLDERS = frozenset({"unavailable", "n/a", "null", "undefined", "-"})
_ENTITY = re.compile(r"&#?\w{2,8};")
_TAG = re.compile(r"</[a-zA-Z]\w*>|<(?:br|p|li|div|img)\b[^<>]*>", re.I)
# A number outside 1973 to 2100, as seconds or as milliseconds, is an id or a count rather than a time.
_EARLIEST, _LATEST = 1e8, 4.1e9
_ADDRESS_KEYS = (
    ("addressLocality", "city"),
    ("addressRegion", "region", "state", "province"),
    ("addressCountry", "country"),
)


def each(value: Any) -> list[Any]:
    """The values of a field that may hold none, one or several."""
    return value if isinstance(value, list) else [] if value is None else [value]


def joined(parts: Iterable[str | None], separator: str) -> str | None:
    return separator.join(dict.fromkeys(filter(None, parts))) or None


def _named(value: Any) -> Any:
    return next((value[key] for key in _NAME_KEYS if value.get(key)), None) if isinstance(value, dict) else value


def code(value: Any) -> str | None:
    """An id or an address, exactly as given."""
    return one_line(str(value)) or None if type(value) in (str, int, float) else None


def line(value: Any) -> str | None:
    """A short field as one line of plain text."""
    if isinstance(value, list):
        return joined((line(part) for part in value if not isinstance(part, list)), "; ")
    text = code(_named(value))
    if not text or text.lower() in _PLACEHOLDERS:
        return None
    # Only entities that end in a semicolon: "R&D&copy" is not markup.
    text = plain(text) if _TAG.search(text) else _ENTITY.sub(lambda found: html.unescape(found[0]), text)
    return one_line(text) or None


def prose(value: Any) -> str | None:
    """A description, which may be plain text, HTML or entity-escaped HTML, with a line per block."""
    if isinstance(value, list):
        return joined((prose(part) for part in value if not isinstance(part, list)), "\n")
    text = _named(value)
    if not isinstance(text, str):
        return None
    if "<" not in text:
        text = html.unescape(text)
    return (plain(text) if _TAG.search(text) else "\n".join(clean_lines(text))) or None


def places(value: Any) -> str | None:
    """One place or several, each a name, an address or a schema.org Place."""
    return joined(map(_place, each(value)), "; ")


def _place(place: Any) -> str | None:
    address = next(iter(each(place.get("address") or place)), None) if isinstance(place, dict) else place
    if not isinstance(address, dict):
        return line(address)
    parts = (next(filter(None, (line(address.get(key)) for key in keys)), None) for keys in _ADDRESS_KEYS)
    return joined(parts, ", ") or line(address.get("streetAddress")) or line(place)


def number(value: Any) -> float | None:
    try:
        found = float(re.sub(r",(?=\d{3}\b)", "", code(value) or ""))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def moment(value: Any, now: float, timezone: str | None) -> float | None:
    """A date in words or figures, or a count of seconds or milliseconds since 1970."""
    count = number(value)
    if count is not None and count >= _EARLIEST:
        return next((seconds for seconds in (count, count / 1000) if _EARLIEST <= seconds < _LATEST), None)
    text = line(value)
    return parse_date(text, now, timezone) if text else None
