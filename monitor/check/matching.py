"""Testing a posting against its source's `match`."""

from monitor import query
from monitor.model import Posting, Source


def matches(source: Source, posting: Posting, *, unread: bool = False) -> tuple[bool | None, str]:
    """Whether `match` passes a posting, and why. None if that depends on a page that could not be read."""
    if not source.match:
        return True, ""
    wanted = query.parse(source.match)
    verdict = wanted.test(posting, source=source.name, tags=source.tags, unread=unread)
    if verdict is None:
        return None, "its page could not be read, so it may not match"
    return verdict, wanted.reasons(posting, source=source.name, tags=source.tags)
