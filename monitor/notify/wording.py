"""What an alert says, whatever the channel."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from monitor.model import Event, Posting
from monitor.text import one_line

HEALTH = frozenset({"failing", "recovered", "quiet"})
OUTAGE = 3  # sources failing together, from which the network is the likelier cause
CONSOLE_LINES = 40  # of a diff; a rewritten page must not scroll the other alerts away

_STATES = {  # of one source, and of several
    "failing": ("is failing", "are failing"),
    "quiet": ("has gone quiet", "have gone quiet"),
    "recovered": ("has recovered", "have recovered"),
}


class AlertText(Struct, frozen=True):
    """An alert in parts. Each is one line of plain, printable text."""

    headline: str
    facts: str = ""
    details: tuple[str, ...] = ()  # a diff, or what is wrong
    why: str = ""
    url: str | None = None


def _pay(posting: Posting) -> str | None:
    if posting.salary_text:
        return posting.salary_text
    amounts = dict.fromkeys(f"{n:,.2f}".removesuffix(".00") for n in (posting.salary_min, posting.salary_max) if n)
    if not amounts:
        return None
    bound = "up to" if not posting.salary_min else "from" if not posting.salary_max else None
    period = posting.salary_period and f"per {posting.salary_period}"
    return " ".join(filter(None, (bound, "–".join(amounts), posting.salary_currency, period)))


def _facts(event: Event) -> str:
    facts = []
    if posting := event.posting:
        remote = posting.remote and "remote" not in (posting.location or "").casefold()
        facts = [posting.company, posting.location, "remote" if remote else None, _pay(posting)]
    return one_line(" · ".join(filter(None, [*facts, f"from {event.source}"])))


def _lines(text: str | None) -> tuple[str, ...]:
    return tuple(filter(None, map(one_line, (text or "").splitlines())))


def _about_source(event: Event) -> bool:
    return event.type in HEALTH and event.id >= 0  # see outbox.add_notice


def describe(event: Event) -> AlertText:
    url = one_line(event.url) if event.url else None
    if event.type in HEALTH or event.type == "test":
        headline = f"{event.source} {_STATES[event.type][0]}" if _about_source(event) else event.title
        return AlertText(one_line(headline), details=_lines(event.reason), url=url)
    why = one_line(event.reason) and f"Why: {one_line(event.reason)}"
    headline = f"{event.type.capitalize()}{' (its page could not be read)' * event.unread}: {one_line(event.title)}"
    return AlertText(headline, _facts(event), _lines(event.diff), why, url)


def describe_health(notices: Sequence[Event]) -> AlertText:
    """Any number of health notices as one, by how each source stands now."""
    if len(notices) == 1:
        return describe(notices[0])
    latest = {(notice.source if _about_source(notice) else notice.title): notice for notice in notices}
    counts = Counter(notice.type for notice in latest.values() if _about_source(notice))
    parts = [
        f"1 source {one}" if counts[state] == 1 else f"{counts[state]} sources {several}"
        for state, (one, several) in _STATES.items()
        if counts[state]
    ]
    entries = map(describe, sorted(latest.values(), key=lambda notice: (notice.type, notice.id)))
    hint = "So many at once may mean that the network is down. " if counts["failing"] >= OUTAGE else ""
    return AlertText(
        ", ".join(parts) or "Notices about your channels",
        details=tuple(": ".join((entry.headline, *entry.details[:1])) for entry in entries),
        why=f"{hint}`monitor status` has the details." if parts else "",
    )


def heading(events: Sequence[Event]) -> str:
    """Of a summary or digest."""
    counts = Counter("health" if event.type in HEALTH else event.type for event in events)
    parts = [f"{counts[kind]} {kind}" for kind in ("new", "changed", "closed") if counts[kind]]
    sources = {event.source for event in events if event.type not in HEALTH}
    origin = next(iter(sources)) if len(sources) == 1 else f"{len(sources)} sources"
    return one_line(f"{', '.join(parts)} from {origin}{', and a health notice' if counts['health'] else ''}")


def first_lines(details: Sequence[str], limit: int) -> list[str]:
    left = len(details) - limit
    return list(details) if left <= 0 else [*details[:limit], f"… and {left} more"]


def plain(event: Event) -> str:
    """The alert as text that is safe on a terminal."""
    entry = describe(event)
    lines = (entry.headline, entry.facts, *first_lines(entry.details, CONSOLE_LINES), entry.why, entry.url)
    return "\n  ".join(filter(None, lines))
