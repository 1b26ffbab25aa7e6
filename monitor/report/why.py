"""Why a posting did or did not alert."""

from msgspec import Struct

from monitor import urls
from monitor.compare.identity import link_key
from monitor.model import Event, StoredPosting
from monitor.store import detail_tasks, events, marks, outbox, postings, reports
from monitor.store.database import Database

_VERDICTS = {"alerted": "alerted", "unmatched": "did not alert, as `match` ruled it out", "recorded": "did not alert"}
_DELIVERIES = {
    "sent": "sent to {}",
    "pending": "waiting to go to {}",
    "parked": "refused by {}, and parked in `monitor outbox`",
    "dropped": "dropped before it reached {}",
    "copy": "not sent to {}",
}


class Step(Struct, frozen=True):
    time: float
    what: str
    deliveries: tuple[str, ...] = ()


def postings_at(db: Database, url: str) -> list[StoredPosting]:
    """In any source, however the link was spelt, and even if it has changed since its alert."""
    found = postings.by_link(db, [link_key(url)]) or list(postings.by_id(db, events.postings_told_at(db, url)).values())
    return [known for known in found if urls.canonical(known.row.url or "") == urls.canonical(url)] or found


def posting_story(db: Database, known: StoredPosting) -> list[Step]:
    seen = "First seen"
    if known.baseline:
        seen += ". It did not alert: it was there already when the source, or that part of it, was first read"
    if known.duplicate_of and (original := postings.by_id(db, [known.duplicate_of]).get(known.duplicate_of)):
        source = reports.source_names(db, [original.source_id])[original.source_id]
        seen += f". It is a copy of “{original.row.title}” in {source}"
    story = [Step(known.first_seen, seen), *event_story(db, events.of_posting(db, known.id))]
    if (detail_task := detail_tasks.get(db, known.id)) and detail_task.delays_alert:
        story.append(Step(detail_task.since, "Waiting for its own page to be read, before `match` is tested"))
    if (mark := marks.get(db, known.id)).status and mark.changed:
        story.append(Step(mark.changed, f"You marked it {mark.status}"))
    return sorted(story, key=lambda step: int(step.time))


def event_story(db: Database, happened: list[Event]) -> list[Step]:
    verdicts = reports.verdicts(db, (event.id for event in happened))
    return [
        Step(
            event.time,
            f"{event.type.capitalize()}: {_VERDICTS[verdicts[event.id]]}" + (event.reason and f" ({event.reason})"),
            tuple(
                _DELIVERIES[delivery.state].format(delivery.label) + (f": {delivery.error}" if delivery.error else "")
                for delivery in outbox.of_event(db, event.id)
            ),
        )
        for event in happened
    ]
