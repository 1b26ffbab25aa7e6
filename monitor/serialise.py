"""The JSON that users' programs rely on."""

from typing import Any

from monitor.model import POSTING_FIELDS, Event, Posting
from monitor.text import iso


def posting_json(posting: Posting) -> dict[str, Any]:
    fields = {name: getattr(posting, name) for name in POSTING_FIELDS}
    return fields | {"published": None if posting.published is None else iso(posting.published)}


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
        "posting": event.posting and posting_json(event.posting),
    }
