"""Nothing dies silently: a channel that keeps failing, or that leaves the config with alerts still to send."""

import logging
from collections.abc import Sequence

from msgspec.structs import replace

from monitor.config import Channel
from monitor.model import MINUTE, Event
from monitor.notify.routing import CONSOLE
from monitor.store import outbox
from monitor.store.database import Database
from monitor.store.outbox import ChannelStatus
from monitor.text import digest

log = logging.getLogger(__name__)

FAILURES, FAILING_FOR = 3, 15 * MINUTE  # both, so that a server's restart is no news


def announce(db: Database, channels: Sequence[Channel], kind: str, title: str, reason: str, now: float) -> None:
    """Queue a notice about the monitor itself."""
    notice = Event(type=kind, time=now, source="monitor", title=title, reason=reason)
    notice = replace(notice, id=outbox.add_notice(db, notice))
    for channel in channels:
        outbox.queue(db, notice, channel.key, channel.label, now)


def is_news(standing: ChannelStatus, now: float) -> bool:
    """Whether the other channels should now hear that this one is failing, or has recovered."""
    if standing.reported:
        return not standing.failures
    return standing.failures >= FAILURES and now - (standing.failing_since or now) >= FAILING_FOR


def report(db: Database, standing: ChannelStatus, channels: Sequence[Channel], now: float) -> ChannelStatus:
    others = [channel for channel in (CONSOLE, *channels) if channel.key != standing.key]
    if standing.reported:
        announce(db, others, "recovered", f"The channel {standing.label} has recovered", "", now)
    else:
        reason = f"{standing.error}\nIts alerts are kept; `monitor outbox` lists them."
        announce(db, others, "failing", f"The channel {standing.label} is failing", reason, now)
    standing = replace(standing, reported=not standing.reported)
    outbox.save_standing(db, standing)
    return standing


def strand(db: Database, key: str, channels: Sequence[Channel], now: float) -> None:
    """Park what is pending for a channel that is not in the config, and say so."""
    if left := outbox.pending(db, key):
        outbox.park(db, [delivery.id for delivery in left], "its channel is no longer in the config")
        title = f"The channel {left[0].label} left the config with {len(left)} unsent"
        reason = "`monitor outbox retry --to CHANNEL` sends them elsewhere, and `monitor outbox drop` gives up on them."
        log.warning("%s. %s", title, reason)
        if any(delivery.event_id > 0 for delivery in left):
            announce(db, (CONSOLE, *channels), "failing", title, reason, now)


def _address(channel: Channel) -> int:
    return digest(channel.url or channel.webhook or "") & 0xFFFF


def _heir(
    old: ChannelStatus, gone: Sequence[ChannelStatus], added: Sequence[Channel], channels: Sequence[Channel]
) -> Channel | None:
    """The channel that this one was edited into. Where that is unclear, one person's alerts must not go to another."""
    if same := [channel for channel in (*added, *channels) if _address(channel) == old.address]:
        return same[0]
    if old.key == old.label:  # it had a name, and now both that and its address are gone
        return None
    namesakes = [channel for channel in added if channel.label == old.label]
    return namesakes[0] if namesakes else added[0] if len(gone) == len(added) == 1 else None


def enrol(db: Database, channels: Sequence[Channel], now: float) -> dict[str, ChannelStatus]:
    """Bring the store's channels into line with the config's, and give each one's standing."""
    known = outbox.standings(db)
    current = {channel.key: channel for channel in (CONSOLE, *channels)}
    gone = [standing for key, standing in known.items() if key not in current]
    added = [channel for channel in channels if channel.key not in known]
    fresh = [c for c in channels if c.key not in known or known[c.key].address != _address(c)]
    if gone or fresh:
        with db.atomic():
            waiting = outbox.waiting(db)
            for channel in fresh:  # what went wrong at one address says nothing about the next
                known[channel.key] = ChannelStatus(channel.key, channel.label, _address(channel))
                outbox.save_standing(db, known[channel.key])
                outbox.retry(db, [d.id for d in waiting if d.channel == channel.key])
            for old in gone:
                outbox.remove_standing(db, old.key)
                if heir := _heir(old, gone, added, channels):
                    outbox.move(db, [d.id for d in waiting if d.channel == old.key], heir.key, heir.label)
                else:
                    strand(db, old.key, channels, now)
    return {
        key: replace(known.get(key) or ChannelStatus(key, ""), label=channel.label) for key, channel in current.items()
    }
