"""One job that is advertised again later, or in several places at once."""

import re
from collections.abc import Collection, Iterable

from monitor.compare.similarity import TELLING_WORDS, conflict, is_job, is_long, overlap, word_set
from monitor.model import DAY, Posting, StoredPosting
from monitor.text import digest, words

SAME_ADVERT = 0.75  # words shared by an advert and its next run, with new dates and a sentence changed
SECOND_OPENING = 3 * DAY  # an equal advert that comes sooner, while the first is still listed, is another vacancy
_TITLE_PARTS = re.compile(r" [-–—|@] |[,/()（）\[\]]| in ")


def original(
    posting: StoredPosting, earlier: Iterable[StoredPosting], listed: Collection[int], complete: bool
) -> StoredPosting | None:
    """The latest of a source's postings with the same title that this one advertises again.

    `listed` holds the ids that the source shows now. A `complete` source shows every open job, so there an equal
    advert beside the first is always another vacancy.
    """

    def is_over(other: StoredPosting) -> bool:
        age = posting.first_seen - min(other.first_seen, other.row.published or other.first_seen)
        return other.id not in listed or (not complete and age > SECOND_OPENING and _texts(posting, other) is not None)

    latest_first = sorted((other for other in earlier if other.id < posting.id), key=lambda other: -other.id)
    return next((other for other in latest_first if is_over(other) and _is_same_job(posting, other, complete)), None)


def _texts(one: StoredPosting, other: StoredPosting) -> tuple[str, str] | None:
    """The texts of two postings' pages, or else their summaries, if both say enough to tell one job from another."""
    for ours, theirs in ((one.body, other.body), (one.row.text, other.row.text), (one.whole.text, other.whole.text)):
        if ours and theirs and min(len(word_set(ours)), len(word_set(theirs))) >= TELLING_WORDS:
            return ours, theirs
    return None


def _is_same_job(one: StoredPosting, other: StoredPosting, complete: bool) -> bool:
    ours, theirs = one.row, other.row
    if conflict(ours, theirs, ids=False) or len({ours.department, theirs.department} - {None}) > 1:
        return False
    if texts := _texts(one, other):
        return overlap(*texts) >= SAME_ADVERT
    if ours.text and theirs.text and word_set(ours.text) != word_set(theirs.text):
        return False
    if is_long(ours.title) and not (is_job(ours) or complete):  # a weekly column
        return False
    # A bare "Nurse" in a window of the latest jobs may be any employer's.
    return complete or any(getattr(ours, name) and getattr(theirs, name) for name in ("company", "location", "text"))


def opening_key(posting: Posting) -> int | None:
    """A key that is equal for postings that differ only in their place. None for a posting that names no place."""
    if not posting.location:
        return None
    place = word_set(posting.location)
    title = [part for part in map(words, _TITLE_PARTS.split(posting.title)) if part and not place.issuperset(part)]
    return digest(repr((title or posting.title, posting.company, posting.department)))
