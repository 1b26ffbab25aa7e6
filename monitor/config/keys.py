"""Readers for the kinds of value that a key may hold. Each takes what was written and returns it checked and typed."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from monitor.config.environment import expand
from monitor.config.values import Table
from monitor.model import DAY, HOUR, MINUTE, WEEK, UsageError
from monitor.text import one_line

Reader = Callable[[Any], Any]

LONGEST = 100 * 365 * DAY  # a longer duration would overflow the dates worked out from it
_UNITS = {
    unit: seconds
    for seconds, units in {
        0.001: "ms",
        1: "s sec secs second seconds",
        MINUTE: "m min mins minute minutes",
        HOUR: "h hr hrs hour hours",
        DAY: "d day days",
        WEEK: "w week weeks",
        365 * DAY: "y year years",
    }.items()
    for unit in units.split()
}
_SPAN = re.compile(r"(?<![\d.])(\d+(?:\.\d+)?) *([a-z]+) *")
_HTTP = re.compile(
    r"https?://(?:[^/?#\x00-\x1f]*@)?(?:[\w.{}-]+|\[[\da-f:.]+\])(?::(\d{1,5}))?(?:[/?#][^\x00-\x1f\x7f]*)?", re.I
)
SCHEME = re.compile(r"([a-z][a-z\d+.-]+)://", re.I)
_TYPE_NAMES = {
    "str": "text in quotes",
    "int": "a whole number",
    "float": "a number",
    "bool": "true or false",
    "array": "a list",
    "object": "a table",
}
# What other tools call the same thing, which no likeness of spelling would find.
_SYNONYMS = {
    word: ours
    for ours, words in {
        "every": "interval frequency period schedule",
        "select": "css xpath",
        "match": "filter query keywords search",
        "kind": "type",
        "name": "title",
        "url": "link address feed",
        "paused": "enabled disabled",
        "timezone": "tz",
        "database": "db",
        "feed": "rss atom",
        "source": "feed feeds watch",
        "notify": "channel channels",
        "1h": "hourly",
        "1d": "daily",
        "1w": "weekly",
    }.items()
    for word in words.split()
}


def suggestion(word: str, known: Iterable[str]) -> str:
    """The end of an error message, naming the likely spelling if there is one."""
    from rapidfuzz import fuzz, process

    known = list(known)
    likely = _SYNONYMS.get(word.lower())
    if likely not in known:
        close = process.extractOne(word, known, scorer=fuzz.ratio, processor=str.casefold, score_cutoff=65)
        likely = close[0] if close else None
    return f"; did you mean {likely!r}?" if likely else ""


@contextmanager
def within(place: object) -> Iterator[None]:
    """Say where a mistake is."""
    try:
        yield
    except UsageError as error:
        error.args = (f"{place}: {error}",)
        raise error from None


def read_table(table: Any, readers: Mapping[str, Reader], used: dict[str, str] | None = None) -> Table:
    """Read each key of a table. Given `used`, expand variables first, and note them there."""
    values = {}
    for key, value in typed(table, dict).items():
        if key not in readers:
            raise UsageError(f"unknown key {key!r}{suggestion(key, readers) or '; the keys are ' + ', '.join(readers)}")
        with within(key):
            values[key] = readers[key](value if used is None else expand(value, used))
    return values


def typed(value: Any, kind: Any) -> Any:
    """Convert a value leniently, because a number or a switch from the environment or a web form is text."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        message = re.sub(r"`(\w+)`", lambda name: _TYPE_NAMES.get(name[1], name[1]), str(error))
        raise UsageError(message.replace("Expected", "expected")) from None


def switch(value: Any) -> bool:
    return bool(typed(value, bool))


def text(value: Any) -> str:
    """Read a text. A number will do, since people leave the quotes off, as in `page = 1`."""
    return str(value if type(value) in (str, int, float) else typed(value, str))


def line(value: Any) -> str:
    if cleaned := one_line(text(value)):
        return cleaned
    raise UsageError("is empty")


def number(kind: type, least: float, most: float = 1e9) -> Reader:
    def read(value: Any) -> Any:
        if not least <= (found := typed(value, kind)) <= most:
            raise UsageError(f"must be from {least:g} to {most:,.0f}")
        return found

    return read


def one_of(*choices: str) -> Reader:
    spelt = {choice.lower(): choice for choice in choices}

    def read(value: Any) -> str:
        word = text(value).strip()
        if word.lower() not in spelt:
            raise UsageError(f"{word!r} is not one of {', '.join(choices)}{suggestion(word, choices)}")
        return spelt[word.lower()]

    return read


def several(reader: Reader) -> Reader:
    """A list, or one value without the brackets."""
    return lambda value: tuple(map(reader, value if isinstance(value, list | tuple) else [value]))


def table_of(reader: Reader) -> Reader:
    """A table whose keys the user chooses."""
    return lambda value: read_table(value, dict.fromkeys(typed(value, dict), reader))


def parse_duration(written: str) -> float:
    """Seconds in `90s`, `5m`, `2h`, `1d`, `1h30m` or `2 weeks`."""
    plain = written.strip().lower()
    if plain == "0":
        return 0.0
    if re.fullmatch(r"\d+(\.\d+)?", plain):
        raise UsageError(f'{plain} needs a unit, as in "{plain}s", "{plain}m", "{plain}h" or "{plain}d"')
    spans = _SPAN.findall(plain)
    if not spans or _SPAN.sub("", plain) or any(unit not in _UNITS for _, unit in spans):
        likely = [f"{spans[0][0]} {unit}" for unit in _UNITS if len(unit) > 2] if spans else ["1h", "1d", "1w"]
        hint = "" if "mo" in plain else suggestion(plain, likely)  # months are not minutes
        raise UsageError(f"{written!r} is not a duration such as 90s, 5m, 2h or 1d{hint}")
    seconds = float(sum(float(count) * _UNITS[unit] for count, unit in spans))
    if seconds > LONGEST:
        raise UsageError(f"{written!r} is more than 100 years")
    return seconds


def duration(value: Any) -> float:
    return parse_duration(text(value))


def interval(value: Any) -> float:
    if seconds := duration(value):
        return seconds
    raise UsageError("must be longer than 0s")


def zone(value: Any) -> str:
    import zoneinfo

    name = line(value)
    try:
        zoneinfo.ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        zones = sorted(zoneinfo.available_timezones())
        city = "/" + name.rpartition("/")[2].replace(" ", "_").lower()
        hint = suggestion(next((known for known in zones if known.lower().endswith(city)), name), zones)
        raise UsageError(f"{name!r} is not a time zone such as Europe/Berlin or Asia/Shanghai{hint}") from None
    return name


def query(value: Any) -> str:
    from monitor.query import parse

    if written := text(value).strip():
        parse(written)
    return written


def http_url(value: Any) -> str:
    """Read an http or https URL. It may hold a secret, so no message repeats it."""
    url = text(value).strip()
    if (found := _HTTP.fullmatch(url)) and int(found[1] or 0) < 2**16:
        return url
    if not url.lower().startswith(("http://", "https://")):
        raise UsageError("must start with https:// or http://")
    raise UsageError("is not a valid address: check its host and port, and that it is on one line")


def url_with(*schemes: str) -> Reader:
    def read(value: Any) -> str:
        url = text(value).strip()
        if not url.lower().startswith(tuple(f"{scheme}://" for scheme in schemes)):
            raise UsageError("must start with " + " or ".join(f"{scheme}://" for scheme in schemes))
        return url

    return read


def file_in(base: Path, value: Any) -> str:
    written = text(value)
    # In double quotes "C:\temp\new.db" is valid TOML, with a tab and a line break in it.
    if re.search(r"[\x00-\x1f]", written):
        raise UsageError(r"a backslash in double quotes is an escape; write a Windows path as 'C:\folder\file'")
    if not written.strip():
        raise UsageError("is empty")
    try:
        return str(base / Path(written.strip()).expanduser())
    except RuntimeError:
        raise UsageError("starts with ~, but names no known user's home folder") from None
