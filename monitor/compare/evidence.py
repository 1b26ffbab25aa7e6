"""Whether a row and a known posting that share a key are one posting. identity.py says which key each test is for."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from monitor import urls
from monitor.compare.likeness import (
    HEADLINE_WORDS,
    conflict,
    is_made_for,
    is_typo,
    numbers,
    overlap,
    same_text,
    same_title,
)
from monitor.model import HOUR, Keys, Posting, StoredPosting
from monitor.noise import mask_noise
from monitor.text import words

RELATED = 0.3  # words shared by a headline and its rewrite
ANOTHER_DAY = 12 * HOUR  # dates further apart than this belong to two issues of a daily bulletin
_NONCE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%=.~+-]{6,}|\d{10,}")


@dataclass(eq=False, slots=True)
class KeyedRow:
    """A row or a known posting, with its link as this source's quirks have it."""

    row: Posting
    keys: Keys
    known: StoredPosting | None = None  # itself, or for a row the posting it turned out to be
    just_left: bool = False  # a known posting that the last check showed, and this one does not show as it was
    link: str | None = None
    row_hashes: list[int] = field(default_factory=list)  # of the rows that show it

    @property
    def own_link(self) -> bool:
        return bool(self.link and urls.is_specific(self.link))

    @property
    def headline(self) -> bool:
        return len(words(self.row.title)) >= HEADLINE_WORDS

    @property
    def section(self) -> str:
        host, _, path = (self.link or "").partition("/")
        first, *rest = re.split(r"[/?]", path)
        return host + "/" + (re.sub(r"\d+", "0", first) if rest else "")

    @property
    def slug(self) -> set[str]:
        return set(words(re.split("[?#]", self.link or "")[0].rpartition("/")[2]))

    @property
    def figures(self) -> tuple[str, ...]:
        return tuple(re.findall(r"\d+", (self.link or "").partition("/")[2]))


def differing(one: KeyedRow, other: KeyedRow) -> set[str]:
    """The query parameters in which two links to the same path differ."""
    if not one.row.url or not other.row.url or one.row.url.partition("?")[0] != other.row.url.partition("?")[0]:
        return set()
    return {name for name, _ in urls.parameters(one.row.url).items() ^ urls.parameters(other.row.url).items()}


def _other_id(row: KeyedRow, old: KeyedRow) -> bool:
    """Both have an id of their own, not just the link again, and the two differ."""
    ids = (row.row.guid, old.row.guid)
    return all(ids) and ids[0] != ids[1] and not all(guid and "://" in guid for guid in ids)


def _other_day(row: KeyedRow, old: KeyedRow) -> bool:
    return bool(row.row.published and old.row.published and abs(row.row.published - old.row.published) > ANOTHER_DAY)


def _same_moment(row: KeyedRow, old: KeyedRow) -> bool:
    return row.row.published is not None and row.row.published == old.row.published


def _reworded(row: KeyedRow, old: KeyedRow) -> bool:
    return same_title(row.row.title, old.row.title) or overlap(row.row.title, old.row.title) >= RELATED


def _retold(row: KeyedRow, old: KeyedRow) -> bool:
    return bool(row.row.text and row.row.text == old.row.text) or same_text(row.row.text, old.row.text)


def _spelt(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether their link, however short, is made from the title: `/jobs/data-analyst`."""
    return len(row.slug) > 1 and any(row.slug == set(words(entry.row.title)) for entry in (row, old))


def _serial(entry: KeyedRow) -> bool:
    """Whether its id is made for one posting, unlike "x", a place in the list, or the site's address."""
    guid = entry.row.guid or ""
    return urls.is_specific(urls.canonical(guid)) if "://" in guid else bool(re.search(r"\d{3}|\w{16}", guid))


def _next_issue(row: KeyedRow, old: KeyedRow) -> bool:
    """A bulletin keeps its title and link, and comes with a new id on another day."""
    if not (_other_id(row, old) and _other_day(row, old)) or urls.is_numbered(row.link or ""):
        return False
    return not (row.own_link and _retold(row, old))


def title_and_link_hold(row: KeyedRow, old: KeyedRow) -> bool:
    if _next_issue(row, old):
        return False
    if row.own_link:
        return True
    if row.keys.content == old.keys.content:
        return bool(row.row.text) or _spelt(row, old) or not _other_day(row, old)
    if conflict(row.row, old.row):
        return False
    if row.keys.guid == old.keys.guid or _same_moment(row, old):
        return row.link is not None or not _other_day(row, old)
    return row.row.published is None and same_text(row.row.text, old.row.text)


def id_holds(row: KeyedRow, old: KeyedRow) -> bool:
    if (row.row.board_id and row.row.board_id == old.row.board_id) or same_title(row.row.title, old.row.title):
        return True
    if row.link == old.link is not None:
        return row.own_link or _serial(row) or _reworded(row, old) or _retold(row, old)
    if not (row.headline or old.headline):  # different jobs share their wording, and half their titles
        return (_same_moment(row, old) and _reworded(row, old)) or (
            _serial(row) and same_text(row.row.text, old.row.text)
        )
    if _serial(row) and numbers(row.row.title) == numbers(old.row.title):
        return _reworded(row, old) or _retold(row, old)
    return same_text(row.row.text, old.row.text) or (_same_moment(row, old) and _reworded(row, old))


def link_holds(row: KeyedRow, old: KeyedRow) -> bool:
    if _next_issue(row, old):
        return False
    if row.own_link:
        return not _other_id(row, old) or _retold(row, old) or _reworded(row, old)
    if _spelt(row, old) and not _other_id(row, old) and _reworded(row, old):
        return not conflict(row.row, old.row)
    return same_title(row.row.title, old.row.title) and not _other_day(row, old) and not conflict(row.row, old.row)


def slug_was_rewritten(row: KeyedRow, old: KeyedRow) -> bool:
    same_id = not _other_id(row, old) or same_title(row.row.title, old.row.title)
    return same_id and not conflict(row.row, old.row)


def slug_was_corrected(row: KeyedRow, old: KeyedRow) -> bool:
    """Where the link and the id are made from the headline, one correction changes all three."""
    if not old.just_left or not could_be(row, old):
        return False
    timed = bool(row.row.text) and _same_moment(row, old) and (row.row.published or 0) % HOUR != 0
    return is_typo(row.row.title, old.row.title) or (timed and row.headline and _reworded(row, old))


def says_the_same(row: KeyedRow, old: KeyedRow) -> bool:
    shorter, longer = sorted((mask_noise(row.row.text or ""), mask_noise(old.row.text or "")), key=len)
    return shorter.rstrip(".… ") in longer


def could_be(row: KeyedRow, old: KeyedRow) -> bool:
    same = bool(row.row.text) and row.keys.content == old.keys.content
    return not conflict(row.row, old.row) and (same or not _other_day(row, old))


def moved_alone(row: KeyedRow, old: KeyedRow, retired: Collection[str]) -> bool:
    """One link changed under the same title: by a token, by an earlier redesign, or with its numbers kept."""
    if not row.link or not old.link or not could_be(row, old) or not says_the_same(row, old):
        return False
    if (old.section in retired) != (row.section in retired) and (row.headline or (row.row.text and old.row.text)):
        return True
    if _other_id(row, old):
        return False
    if names := differing(row, old):
        values = [urls.parameters(entry.row.url or "").get(name) for entry in (row, old) for name in names]
        # A short value is the row's place in the list.
        tokens = all(not value or _NONCE.fullmatch(value) or (row.headline and len(value) < 3) for value in values)
        return tokens and is_made_for(urls.canonical(row.row.url or "", names), row.row.title)
    if row.figures != old.figures:
        return False
    title = set(words(row.row.title))
    swapped = row.slug - old.slug - title and old.slug - row.slug - title  # "-berlin" for "-lisbon"
    return any(len(n) > 2 for n in row.figures) or (row.headline and old.just_left and not swapped)


def renumbered(row: KeyedRow, old: KeyedRow) -> bool:
    return bool(row.link and old.link and urls.are_siblings(row.link, old.link))
