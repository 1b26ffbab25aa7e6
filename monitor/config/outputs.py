"""From `[[notify]]` and `[[export]]` tables to Channels and Exports."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import time
from functools import partial
from pathlib import Path
from typing import Any

from monitor.config import keys, secrets
from monitor.config.environment import VARIABLE
from monitor.config.keys import SCHEME, Reader, read_table, several, text, within
from monitor.config.names import fingerprint, given_name
from monitor.config.values import Channel, Export, Table
from monitor.model import UsageError

_SIZES = {"kb": 10**3, "mb": 10**6, "gb": 10**9, "kib": 2**10, "mib": 2**20, "gib": 2**30}


def _time_of_day(value: Any) -> int:
    written = value.strftime("%H:%M") if isinstance(value, time) else text(value).strip()
    found = re.fullmatch(r"([01]?\d|2[0-3]|24(?=.00))[:：]([0-5]\d)", written)
    if not found:
        raise UsageError(f'{written!r} is not a time of day such as "08:00" or "22:30"')
    return int(found[1]) % 24 * 60 + int(found[2])


def _digest(value: Any) -> Table:
    if isinstance(value, time) or re.search(r"[:：]|[ap]m", text(value), re.I):
        return {"digest_at": _time_of_day(value)}
    return {"digest_every": keys.interval(value)}


def _quiet(value: Any) -> tuple[int, int]:
    ends = re.split(r"[-–—~]|\bto\b", text(value))
    if len(ends) != 2:
        raise UsageError('is written as "22:00-07:00"')
    start, end = map(_time_of_day, ends)
    if start == end:
        raise UsageError("starts and ends at the same time")
    return start, end


def _apprise_url(value: Any) -> str:
    if not SCHEME.match(url := text(value).strip()):
        raise UsageError("is not an Apprise URL, such as ntfys://ntfy.example.org/jobs or mailtos://…")
    return url


def _signing_secret(value: Any) -> str:
    from base64 import b64decode

    secret = text(value).strip()
    try:
        if b64decode(secret.removeprefix("whsec_"), validate=True):
            return secret
    except ValueError:
        pass
    raise UsageError("must be whsec_ and then base64, such as `openssl rand -base64 32` prints")


def _size(value: Any) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d+)?) *([kmg]i?b)", text(value).strip().lower())
    if not found or (size := int(float(found[1]) * _SIZES[found[2]])) < 1:
        raise UsageError('is a size, such as "500KB" or "20MB"')
    return size


def _destination(base: Path, value: Any) -> str:
    return text(value).strip() if SCHEME.match(text(value).strip()) else keys.file_in(base, value)


CHANNEL_READERS: dict[str, Reader] = {
    "url": _apprise_url,
    "webhook": keys.http_url,
    "name": keys.line,
    "match": lambda value: keys.query(value) or None,
    "tags": several(keys.line),
    "digest": _digest,
    "quiet": _quiet,
    "timezone": keys.zone,
    "secret": _signing_secret,
}


def export_readers(base: Path) -> dict[str, Reader]:
    return {
        "to": partial(_destination, base),
        "query": keys.query,
        "every": keys.interval,
        "columns": lambda value: several(keys.line)(value.split(",") if isinstance(value, str) else value),
        "table": keys.line,
        "split": _size,
    }


def _label(written_url: str) -> str:
    """The service, and its host if it has one. Many Apprise URLs have a token where a host would be."""
    url = secrets.shown(written_url)
    found = re.match(r"[\w+.-]+://((?:[\w-]+\.)+[a-z]{2,}|[\d.]{7,15}|localhost)(:\d+)?(?=[/?]|$)", url)
    found = found or SCHEME.match(url) or VARIABLE.search(url)
    return found[0] if found else "?"


def _channel(table: Table, earlier: Sequence[Channel], labels: Counter[str], timezone: str | None) -> Channel:
    used: dict[str, str] = {}
    values: Table = {"timezone": timezone} | read_table(table, CHANNEL_READERS, used)
    if ("url" in table) == ("webhook" in table):
        raise UsageError("needs either url, for an Apprise URL, or webhook")
    if "secret" in table and "url" in table:
        raise UsageError("secret: signs a webhook, and this channel has a url")
    kind = "url" if "url" in table else "webhook"
    address, name = values[kind], given_name(table)
    if any(name == other.name for other in earlier):
        raise UsageError("name: an earlier channel has the same")

    # By the address alone where that is enough, so that editing `match` strands no pending delivery.
    key = name or fingerprint(table[kind])
    if any(key == other.key for other in earlier):
        key = fingerprint(sorted(table.items()))
    label = name or _label(table[kind])
    labels[label] += 1
    hidden = [address, *secrets.in_private_url(address), *secrets.in_environment(used)]
    hidden.append(values.get("secret", "").removeprefix("whsec_"))
    values |= values.pop("digest", {}) | {"name": name or None}
    return Channel(
        key=key,
        label=label if labels[label] == 1 else f"{label} ({labels[label]})",
        secrets=secrets.scrubbable(hidden),
        **values,
    )


def read_channels(tables: Sequence[Table], timezone: str | None) -> tuple[Channel, ...]:
    channels: list[Channel] = []
    labels: Counter[str] = Counter()
    for place, table in enumerate(tables):
        with within(f"[[notify]] {given_name(table) or f'number {place + 1}'}"):
            if table in tables[:place]:
                raise UsageError("repeats an earlier channel, so every alert would arrive twice")
            channels.append(_channel(table, channels, labels, timezone))
    return tuple(channels)


def read_exports(tables: Sequence[Table], base: Path) -> tuple[Export, ...]:
    exports: list[Export] = []
    for place, table in enumerate(tables, 1):
        with within(f"[[export]] number {place}"):
            used: dict[str, str] = {}
            values = read_table(table, export_readers(base), used)
            if "to" not in values:
                raise UsageError("to: is missing")
            to, key = values["to"], fingerprint(table["to"], table.get("table"), table.get("query"))
            remote = SCHEME.match(to)
            if any(other.key == key or (other.to == to and not remote) for other in exports):
                raise UsageError("to: an earlier export goes to the same place")
            hidden = secrets.scrubbable([*secrets.in_url(to), *secrets.in_environment(used)])
            exports.append(Export(key=key, label=secrets.shown(table["to"]), secrets=hidden, **values))
    return tuple(exports)
