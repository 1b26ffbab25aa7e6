"""The JSON that users' programs rely on."""

from collections.abc import Callable
from typing import Any

from msgspec.structs import asdict

from monitor.model import FIELDS, POSTING_FIELDS, Event, Posting
from monitor.text import iso

_AS_JSON: dict[str, Callable[[Any], Any]] = {
    "time": iso,
    "codes": list,
    "files": lambda files: list(map(asdict, files)),
}
_CONVERTED = [(name, _AS_JSON[FIELDS[name].kind]) for name in POSTING_FIELDS if FIELDS[name].kind in _AS_JSON]


def posting_json(posting: Posting) -> dict[str, Any]:
    fields = {name: getattr(posting, name) for name in POSTING_FIELDS}
    return fields | {name: convert(fields[name]) for name, convert in _CONVERTED if fields[name] is not None}


def alert_json(event: Event) -> dict[str, Any]:
    return {
        "id": event.id,
        "type": event.type,
        "time": iso(event.time),
        "source": event.source,
        "title": event.title,
        "url": event.url,
        "diff": event.diff,
        "reason": event.reason,
        "unread": event.unread,
        "repost_of": event.repost_of,
        "story": event.story,
        "posting": event.posting and posting_json(event.posting),
    }
