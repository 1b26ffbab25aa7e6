"""When pending deliveries go, and which go together. Pure: all of it follows from the outbox and `now`."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from monitor.config import Channel
from monitor.model import HOUR, MINUTE
from monitor.notify.wording import HEALTH, OUTAGE
from monitor.store.outbox import Delivery, Standing

Parcel = list[Delivery]  # deliveries that share a message, as far as its length allows

BURST = 10  # more alerts than this at once become a summary
LULL = 5  # seconds with no new alert that end a burst; a host's postings are read a second apart
LONGEST_GATHER = MINUTE  # a loop that is always busy must still deliver
SPELL = 6 * HOUR  # sources back off for up to this long, so an outage's notices trickle in over as much
FIRST_RETRY, LONGEST_RETRY = 5, 30 * MINUTE


def back_off(tries: int) -> float:
    return float(min(FIRST_RETRY * 3 ** min(tries - 1, 10), LONGEST_RETRY))


def _local(channel: Channel, moment: float) -> datetime:
    return datetime.fromtimestamp(moment, ZoneInfo(channel.timezone) if channel.timezone else None)


def _next(channel: Channel, minutes: int, after: float) -> float:
    """When the channel's clock next shows a time of day. One that a clock change repeats or skips counts once."""
    local = _local(channel, after)
    days = (local.date() + timedelta(days=ahead) for ahead in range(3))
    moments = (datetime.combine(day, time(*divmod(minutes, 60)), local.tzinfo).timestamp() for day in days)
    return next(moment for moment in moments if moment > after)


def has_digest(channel: Channel) -> bool:
    return channel.digest_at is not None or channel.digest_every is not None


def release(channel: Channel, queued: float, now: float) -> float:
    """The first moment, from now on, at which the channel's digest and quiet hours let an alert through."""
    if channel.digest_at is not None:
        now = max(now, _next(channel, channel.digest_at, queued))
    elif channel.digest_every is not None:
        now = max(now, queued + channel.digest_every)
    if channel.quiet:
        (start, end), local = channel.quiet, _local(channel, now)
        if (local.hour * 60 + local.minute - start) % 1440 < (end - start) % 1440:
            # In an hour that a clock change repeats, the end may be minutes away although it has passed once.
            return min(_next(channel, end, now), _repeated(local, end, now))
    return now


def _repeated(local: datetime, minutes: int, after: float) -> float:
    moment = local.replace(hour=minutes // 60, minute=minutes % 60, second=0, microsecond=0, fold=1).timestamp()
    return moment if moment > after else float("inf")


def _gathering(deliveries: Sequence[Delivery], now: float) -> bool:
    times = [delivery.queued for delivery in deliveries]
    return now - max(times) <= LULL and now - min(times) < LONGEST_GATHER


def recent_notices(standing: Standing, now: float) -> int:
    return standing.notices if 0 <= now - standing.notices_time < SPELL else 0


def parcels(
    channel: Channel, standing: Standing, pending: Sequence[Delivery], now: float, *, busy: bool, everything: bool
) -> list[Parcel]:
    """The messages that a chat or e-mail channel should get now.

    `busy`: checks are under way, so more alerts may follow. `everything`: ignore our own back-off.
    """
    ready = {d.id for d in pending if (everything or d.due <= now) and release(channel, d.queued, now) <= now}
    if not ready:
        return []
    notices = [delivery for delivery in pending if delivery.type in HEALTH]
    news = [delivery for delivery in pending if delivery.type not in HEALTH]
    if has_digest(channel):
        return [notices + news]
    if busy and _gathering(pending, now):
        return []
    groups = [news] if len(news) > BURST else [[delivery] for delivery in news]
    if everything or recent_notices(standing, now) < OUTAGE:
        groups.append(notices)
    found = [group for group in groups if any(delivery.id in ready for delivery in group)]
    return sorted(found, key=lambda group: min(delivery.tries for delivery in group))
