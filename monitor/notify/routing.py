"""Which channels get an alert."""

from collections.abc import Collection, Sequence

from monitor.config import Channel
from monitor.model import Event
from monitor.query import parse
from monitor.store import outbox
from monitor.store.database import Database

# A channel like any other, so that a crash loses no printed alert. No name in a config has a control character.
CONSOLE = Channel(key="\tconsole", label="console")


def _taken(channel: Channel, event: Event, tags: Sequence[str]) -> str | None:
    """None if the channel does not take the event. Otherwise what met the channel's own `match`, if anything."""
    if channel.tags and not {tag.casefold() for tag in tags} & {tag.casefold() for tag in channel.tags}:
        return None
    if not channel.match or event.posting is None:  # a health notice
        return ""
    query, posting = parse(channel.match), event.posting
    verdict = query.test(posting, source=event.source, tags=tags, unread=event.unread)
    if verdict is None:  # its own page could have decided, and a missed posting is worse than a needless one
        return ""
    return query.reasons(posting, source=event.source, tags=tags) if verdict else None


def route(
    db: Database,
    event: Event,
    tags: Sequence[str],
    channels: Sequence[Channel],
    now: float,
    family: Collection[int] = (),
    since: float = 0.0,
) -> None:
    """Queue a stored event for each channel that takes it. Call it in the transaction that stores the event.

    `tags` are its source's. `family` holds the ids of its posting's original and copies: a channel that was told the
    same about one of those, at or after `since`, is not told again. Nor is one that has this very event.
    """
    told = outbox.told(db, event, set(family) - {event.posting_id or 0}, since)
    for channel in (CONSOLE, *channels):
        if (reason := _taken(channel, event, tags)) is not None:
            copy_of = f"already told through {told[channel.key]}" if channel.key in told else None
            outbox.queue(db, event, channel.key, channel.label, now, reason, copy_of)
