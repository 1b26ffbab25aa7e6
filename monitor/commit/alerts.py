"""Recording an event, and deciding whether it alerts. All of it happens inside the writer's transaction."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from monitor import query
from monitor.check.matching import matches
from monitor.compare import copies
from monitor.compare.closing import REOPENS_QUIETLY
from monitor.config import Channel
from monitor.model import Event, Posting, Source, StoredPosting
from monitor.notify import route
from monitor.store import events, postings
from monitor.store.database import Database
from monitor.text import scrub


def searchable(known: StoredPosting) -> Posting:
    """A feed's summary may hold words that the posting's own page lacks."""
    return replace(known.row, text="\n".join(filter(None, (known.body, known.row.text))) or None)


@dataclass
class Announcer:
    db: Database
    channels: Sequence[Channel]
    source: Source
    source_id: int
    now: float

    def _event(self, type: str, title: str, url: str | None = None) -> Event:
        return Event(type=type, time=self.now, source=self.source.name, title=title, url=url or self.source.shown_url)

    def _route(
        self, event: Event, family: Collection[int] = (), since: float = 0.0, only: Sequence[Channel] | None = None
    ) -> None:
        route(self.db, event, self.source.tags, self.channels if only is None else only, self.now, family, since)

    def health(self, type: str, reason: str) -> None:
        event = replace(self._event(type, self.source.name), reason=scrub(reason, self.source.secrets))
        self._route(events.add(self.db, self.source_id, event, "alerted"))

    def page_changed(self, title: str | None, diff: str, changed_text: str) -> None:
        subject = Posting(title="", text=changed_text)
        passed, reason = matches(self.source, subject)
        event = self._event("changed", title or self.source.name)
        event = replace(event, diff=scrub(diff, self.source.secrets), reason=reason, posting=subject)
        self._record(event, passed, self.source.on is None or "changed" in self.source.on)

    def _about(
        self, type: str, known: StoredPosting, diff: str | None = None, unread: bool = False
    ) -> tuple[Event, bool | None, Collection[int]]:
        """The event, whether `match` passes it, and the posting's copies."""
        subject = searchable(known)
        passed, reason = matches(self.source, subject, unread=unread)
        event = replace(
            self._event(type, known.row.title, known.row.url),
            diff=diff,
            reason=reason,
            unread=passed is None or (unread and self._a_channel_needs_text(subject)),
            posting_id=known.id,
            posting=subject,
        )
        return event, passed, postings.family(self.db, known.duplicate_of or known.id).keys() - {known.id}

    def _wants(self, type: str) -> bool:
        return type in (("new",) if self.source.on is None else self.source.on)

    def filled(self, known: StoredPosting) -> None:
        """A posting that came as a stub now has its text."""
        event, passed, family = self._about("changed", known)
        if passed and self._wants("new"):
            self._retested(event, family)

    def posting(self, type: str, known: StoredPosting, diff: str | None = None, *, unread: bool = False) -> None:
        event, passed, family = self._about(type, known, diff, unread)
        if type == "changed" and passed and self._wants("new") and self._retested(event, family):
            told = replace(event, reason="it now matches, and was told as new")
            events.add(self.db, self.source_id, told, "recorded")
            return
        # A copy is held back only by an alert about the same occasion, and not by one from before it closed.
        first_told = type == "new" and self.now - known.first_seen <= REOPENS_QUIETLY
        self._record(event, passed, self._wants(type), family, 0.0 if first_told else self.now - REOPENS_QUIETLY)

    def needs_text(self, known: StoredPosting) -> bool:
        """Whether its own page could decide the source's `match`, or a channel's."""
        passed, _ = matches(self.source, searchable(known), unread=True)
        return passed is None or (passed and self._a_channel_needs_text(searchable(known)))

    def _a_channel_needs_text(self, posting: Posting) -> bool:
        source = self.source
        wanted = (query.parse(channel.match) for channel in self.channels if channel.match)
        return any(each.test(posting, source=source.name, tags=source.tags, unread=True) is None for each in wanted)

    def _retested(self, edited: Event, family: Collection[int]) -> bool:
        """Tell an edited posting as new wherever a `match` had ruled it out. True if the source's own had."""
        first, verdict = events.latest_new(self.db, edited)
        if verdict == "unmatched":
            events.revive(self.db, first)
            self._route(first, family)
        elif verdict == "alerted" and self.now - first.time <= REOPENS_QUIETLY:
            self._route(first, family, only=[channel for channel in self.channels if channel.match])
        return verdict == "unmatched"

    def _record(
        self, event: Event, passed: bool | None, wanted: bool, family: Collection[int] = (), since: float = 0.0
    ) -> None:
        if not wanted:
            events.add(self.db, self.source_id, replace(event, reason=f"`on` leaves out {event.type}"), "recorded")
        elif passed is False:
            events.add(self.db, self.source_id, event, "unmatched")
        else:
            self._route(events.add(self.db, self.source_id, event, "alerted"), family, since)

    def arrived(self, known: StoredPosting, *, unread: bool = False) -> None:
        """A new posting, with all the text it is going to have."""
        bands = copies.bands(known.whole.text)
        if bands and known.duplicate_of is None:
            alike = postings.lookalikes(self.db, known.keys.title, bands)
            known = join_family(self.db, known, copies.by_text(known, alike, self.now))
        postings.add_bands(self.db, known.id, bands)
        self.posting("new", known, unread=unread)


def join_family(db: Database, known: StoredPosting, originals: Sequence[StoredPosting]) -> StoredPosting:
    """Make it a copy of the first original that has no copy in its source: two ids in one source are two postings."""
    for original in originals:
        root = original.duplicate_of or original.id
        if set(postings.family(db, root).values()).isdisjoint(postings.family(db, known.id).values()):
            postings.mark_copy(db, known.id, root)
            return replace(known, duplicate_of=root)
    return known
