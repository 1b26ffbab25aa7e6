"""Putting a new posting in its story. `compare.stories` does the judging."""

from msgspec.structs import replace

from monitor.compare import stories
from monitor.compare.stories import EVERY_POSTING, Story
from monitor.model import StoredPosting
from monitor.store import postings
from monitor.store import stories as stored
from monitor.store.database import Database


def link_to_story(db: Database, known: StoredPosting, now: float) -> StoredPosting:
    """Put a posting in its story. A copy joins its original's, and jobs and notices join none."""
    if known.duplicate_of:
        original = postings.by_id(db, [known.duplicate_of])[known.duplicate_of]
        story = original.story or (original.id if stories.is_news(known.whole) else None)
    else:
        story = _join(db, known, now) if stories.is_news(known.whole) else None
    if story:
        postings.set_story(db, known.id, story)
    return replace(known, story=story)


def _join(db: Database, known: StoredPosting, now: float) -> int | None:
    if not (weights := stories.terms_of(known.whole)):
        return None
    terms = stored.terms(db, [*weights, EVERY_POSTING])
    vector = stories.vector_of(weights, terms, now)
    story = stories.closest(vector, stored.by_id(db, stories.candidates(vector, terms)), bool(known.whole.text), now)
    if story is None or stories.is_series(known, postings.by_id(db, [story.id])[story.id]):
        story = Story(known.id, now)
    stored.save(db, stories.joined(story, vector), stories.counted(vector, terms, story.id, now))
    return story.id
