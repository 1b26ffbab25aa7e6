"""Marking a new posting as a job that was advertised before. `compare.reposts` does the judging."""

from collections.abc import Collection

from msgspec.structs import replace

from monitor.check.state import decode
from monitor.compare import reposts
from monitor.compare.snapshot import SeenRows
from monitor.kinds import kind_named
from monitor.model import Source, StoredPosting
from monitor.store import postings, sources
from monitor.store.database import Database


def link_to_earlier_advert(
    db: Database, known: StoredPosting, source: Source, listed: Collection[int] | None
) -> StoredPosting:
    """Mark a posting as a repost if it is one. `listed` holds the ids that the source shows; None looks them up."""
    if not (earlier := postings.same_title(db, known)):
        return known
    status = sources.status(db, known.source_id)
    kind = kind_named(status.kind)
    complete = kind.is_complete(source.complete)
    if kind.archive and not complete:
        listed = {other.id for other in earlier}
    elif listed is None:
        state = decode(status.state)
        listed = set((state.seen if state else SeenRows()).rows.values())
    if original := reposts.original(known, earlier, listed, complete):
        postings.rewrite(db, known, replace(known, repost_of=original.id))
        return replace(known, repost_of=original.id)
    return known
