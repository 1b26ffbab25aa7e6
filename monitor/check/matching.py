"""Testing a posting against its source's `match`."""

import time
from collections.abc import Collection

from msgspec.structs import replace

from monitor import query
from monitor.model import Posting, Source, StoredPosting


def searchable(known: StoredPosting) -> Posting:
    """The posting with both its texts, since a feed's summary may hold words that its own page lacks."""
    return replace(known.row, text="\n".join(filter(None, (known.body, known.row.text))) or None)


def matches(
    source: Source, posting: Posting, *, unread: bool = False, states: Collection[str] = (), now: float | None = None
) -> tuple[bool | None, str]:
    """Whether `match` passes a posting, and why. None if that depends on a page that could not be read."""
    if not source.match:
        return True, ""
    wanted, now = query.parse(source.match), now or time.time()
    verdict = wanted.test(posting, source=source.name, tags=source.tags, unread=unread, states=states, now=now)
    if verdict is None:
        if posting.attachments:
            return None, "some of it could not be read, so it may not match"
        return None, "its page could not be read, so it may not match"
    return verdict, wanted.reasons(posting, source=source.name, tags=source.tags, states=states, now=now)
