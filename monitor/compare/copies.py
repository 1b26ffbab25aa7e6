"""One story or job in several sources."""

import re
from collections.abc import Callable, Sequence

from xxhash import xxh64_digest

from monitor import urls
from monitor.compare.likeness import HEADLINE_WORDS, conflict, is_made_for, numbers, overlap
from monitor.model import DAY, Posting, StoredPosting
from monitor.text import words

ORIGINAL_AGE = 30 * DAY  # an older story told again is news again
LEAST_WORDS = 40  # below this, SimHash and shared wording are both chance
MOST_WORDS = 5000  # enough to tell a copy; bounds the cost of a very long text
SHARED_WORDING = 0.8  # of the shorter text; leaves room for a credit line and light edits
LONG_HEADLINE, SHARED_HEADLINE = 7, 0.6  # words in a title that can be reworded and still be known, and the share kept
_ASIDES = frozenset("mwdfxh")  # "(m/w/d)" and its kin
_LABEL = re.compile(r" [-–—|] |: |[()\[\]]")  # what sets off "Update" or a paper's name


def _shingles(text: str | None) -> set[str]:
    tokens = words(text or "")[:MOST_WORDS]
    return {" ".join(tokens[at : at + 3]) for at in range(len(tokens) - 2)} if len(tokens) >= LEAST_WORDS else set()


def bands(text: str | None) -> list[int]:
    """The four quarters of a text's SimHash, each tagged with its place. Near copies mostly share one."""
    if not (shingles := _shingles(text)):
        return []
    from simhash import Simhash

    value: int = Simhash(shingles, hashfunc=xxh64_digest).value
    return [part << 16 | value >> 16 * part & 0xFFFF for part in range(4)]


def _alike_titles(one: Posting, other: Posting) -> bool:
    """Headlines get trimmed and reworded. In a job's title one word ("Senior") makes another job."""
    ours, theirs = (set(words(posting.title)) - _ASIDES for posting in (one, other))
    if ours == theirs:
        return True
    is_job = any(posting.location or posting.board_id or posting.salary_text for posting in (one, other))
    if is_job or numbers(one.title) != numbers(other.title) or (_names(one) - theirs and _names(other) - ours):
        return False
    shorter, parts = min(ours, theirs, key=len), _LABEL.split(f"{one.title} | {other.title}")
    if len(shorter) >= HEADLINE_WORDS and sum(set(words(part)) == shorter for part in parts) > 1:
        return True
    return len(shorter) >= LONG_HEADLINE and overlap(one.title, other.title) >= SHARED_HEADLINE


def _names(posting: Posting) -> set[str]:
    """Titles that swap one of these, "Berlin" for "Lisbon", are of two postings however long they are."""
    return {word for token in re.findall(r"\w+", posting.title) if token[0].isupper() for word in words(token)}


def _address(posting: StoredPosting) -> str:
    return urls.bare(urls.canonical(posting.row.url or ""))


def by_address(posting: StoredPosting, others: Sequence[StoredPosting], now: float) -> list[StoredPosting]:
    """Of those that share its board id or link key, the postings it is a copy of."""
    row = posting.row
    found = [other for other in others if row.board_id and other.row.board_id == row.board_id]
    if row.url:
        linked = _sharing(posting, others, lambda known: urls.canonical(known.row.url or ""))
        for other in linked or _sharing(posting, others, _address):
            own = linked and is_made_for(_address(posting), f"{row.title} {other.row.title}")
            alike = _alike_titles(row, other.row) and (own or not conflict(row, other.row))
            if alike or (own and now - other.first_seen < ORIGINAL_AGE):
                found.append(other)
    return _eligible(posting, found)


def _sharing(
    posting: StoredPosting, others: Sequence[StoredPosting], link_of: Callable[[StoredPosting], str]
) -> list[StoredPosting]:
    """Those with its link. One that several rows of a source share, such as a careers page, proves nothing."""
    link = link_of(posting)
    linked = {other.id: other for other in (posting, *others) if link_of(other) == link}
    sources = {other.source_id for other in linked.values()}
    return _eligible(posting, list(linked.values())) if len(sources) == len(linked) else []


def by_text(posting: StoredPosting, others: Sequence[StoredPosting], now: float) -> list[StoredPosting]:
    """Of those that share its title or a part of its SimHash, the postings it is a copy of."""
    alike = [
        other
        for other in _eligible(posting, others)
        if now - other.first_seen < ORIGINAL_AGE
        and other.closed_at is None
        and not conflict(posting.row, other.row)
        and not urls.are_siblings(_address(posting), _address(other))  # two ids, in two feeds of one site
        and _alike_titles(posting.row, other.row)
    ]
    ours = _shingles(posting.whole.text) if alike else set()

    def is_copy(other: StoredPosting) -> bool:
        theirs = _shingles(other.whole.text)
        # Measured against the longer text too, or a company's boilerplate would match all its jobs.
        needed = max(SHARED_WORDING * min(len(ours), len(theirs)), max(len(ours), len(theirs)) / 2)
        return len(ours & theirs) >= needed

    return [other for other in alike if ours and is_copy(other)]


def _eligible(posting: StoredPosting, others: Sequence[StoredPosting]) -> list[StoredPosting]:
    return sorted((other for other in others if other.source_id != posting.source_id), key=lambda other: other.id)
