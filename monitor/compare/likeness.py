"""Whether two titles or texts say the same thing."""

from rapidfuzz.distance import Indel

from monitor.model import Posting
from monitor.text import words

CORRECTED = 0.8  # the likeness of a title to itself with a word or a typo put right
TELLING_WORDS = 12  # a shorter text ("Full time, Leeds") is shared by unrelated postings


def overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    ours, theirs = set(words(one)), set(words(other))
    return len(ours & theirs) / max(len(ours | theirs), 1)


def numbers(text: str) -> list[str]:
    return sorted(word for word in words(text) if word.isdigit())


def same_title(one: str, other: str) -> bool:
    """Equal but for a correction. "Tender 12" and "Tender 13" are close in letters, and different."""
    close = Indel.normalized_similarity(one.casefold(), other.casefold()) >= CORRECTED
    return close and numbers(one) == numbers(other)


def same_text(one: str | None, other: str | None) -> bool:
    if not one or not other or len(words(one)) < TELLING_WORDS:
        return False
    return overlap(one, other) >= CORRECTED


def conflict(one: Posting, other: Posting) -> bool:
    """Whether both state a board id, company or place, and they differ. "Berlin" agrees with "Berlin, Germany"."""
    if one.board_id and other.board_id:
        return one.board_id != other.board_id
    for ours, theirs in ((one.company, other.company), (one.location, other.location)):
        fewer, more = sorted((set(words(ours or "")), set(words(theirs or ""))), key=len)
        if not fewer <= more:
            return True
    return False
