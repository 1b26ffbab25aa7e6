"""Whether two titles or texts say the same thing."""

from rapidfuzz.distance import OSA, Indel

from monitor import urls
from monitor.model import Posting
from monitor.text import words

CORRECTED = 0.8  # the likeness of a title to itself with a word or a typo put right
HEADLINE_WORDS = 5  # a title this long is seldom used twice; a job's title often is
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


def is_typo(one: str, other: str) -> bool:
    """Whether two titles differ by one slip in one long word. "Senior" and "Junior" differ by two."""
    changed = set(words(one)) ^ set(words(other))
    return len(changed) == 2 and all(w.isalpha() and len(w) > 4 for w in changed) and OSA.distance(*changed) == 1


def same_text(one: str | None, other: str | None) -> bool:
    if not one or not other or len(words(one)) < TELLING_WORDS:
        return False
    return overlap(one, other) >= CORRECTED


def is_made_for(link: str, title: str) -> bool:
    """Whether a canonical link has an id, or a slug that draws on the title, unlike `/all-open-positions`."""
    shared = set(words(link.partition("/")[2])) & set(words(title))
    return urls.is_numbered(link) or (urls.is_specific(link) and any(len(word) > 3 for word in shared))


def conflict(one: Posting, other: Posting) -> bool:
    """Whether both state a board id, company or place, and they differ. "Berlin" agrees with "Berlin, Germany"."""
    if one.board_id and other.board_id:
        return one.board_id != other.board_id
    for ours, theirs in ((one.company, other.company), (one.location, other.location)):
        fewer, more = sorted((set(words(ours or "")), set(words(theirs or ""))), key=len)
        if not fewer <= more:
            return True
    return False
