"""Whether a row and a known posting are one posting. identity.py says which key each test is for.

A shared name (an id, a link or a file) is believed unless the publisher has used it again. With no shared name, the
more the link has changed, the more of the title, text and time must be the same.
"""

import re
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property

from monitor.compare import links
from monitor.compare.likeness import (
    conflict,
    is_job,
    is_long,
    is_typo,
    numbers,
    overlap,
    same_text,
    same_title,
    word_set,
)
from monitor.compare.links import LONG_ID, Change, Link, Part
from monitor.model import HOUR, MINUTE, Keys, Posting, StoredPosting
from monitor.noise import mask_noise

RELATED = 0.3  # words shared by a headline and its rewrite
EDITED = 0.5  # words shared by a text and its next version
ANOTHER_DAY = 12 * HOUR  # dates further apart than this belong to two issues of a daily bulletin
ROUND_TIME = 15 * MINUTE  # midnight in any zone is a multiple of this, so such a time may be only a date


@dataclass
class Habits:
    """What the source's other postings show about its links and dates."""

    shared: Set[Part] = frozenset()  # tokens in the links of several postings, which therefore name none
    lasting: Set[str] = frozenset()  # parameters in the links that have stayed as they were
    retired: Set[str] = frozenset()  # sections of the site that a redesign emptied
    restamped: bool = False  # most dates moved at once
    alone: bool = False  # the source shows one posting, as it did before
    numbered: bool = False  # several postings have an id of their own in their links


@dataclass(eq=False)
class KeyedRow:
    """A row or a known posting, with the names by which it may be recognised."""

    row: Posting
    keys: Keys
    habits: Habits
    known: StoredPosting | None = None  # itself, or for a row the posting that it turned out to be
    just_left: bool = False  # a known posting that the last check showed, and this one does not show as it was
    row_hashes: list[int] = field(default_factory=list)  # of the rows that show it
    translated: bool = False  # the row shows the known posting in another language

    @cached_property
    def link(self) -> Link | None:
        return Link(self.row.url) if self.row.url else None

    @cached_property
    def guid(self) -> int | None:
        return self.keys.guid

    @cached_property
    def headline(self) -> bool:
        """Whether its title is unlikely to be used for another posting."""
        return not is_job(self.row) and is_long(self.row.title)

    @cached_property
    def link_id(self) -> str | None:
        return self.link and self.link.id(self.habits.shared)

    @cached_property
    def file(self) -> str | None:
        """The name of its enclosure, which outlasts a change of host or of download counter."""
        return Link(self.row.enclosure).path.rpartition("/")[2] if self.row.enclosure else None

    @property
    def address(self) -> str | None:
        return self.link and self.link.address

    @property
    def own_link(self) -> bool:
        return bool(self.link and self.link.is_specific)

    @property
    def section(self) -> str:
        return self.link.section if self.link else ""


def change(row: KeyedRow, old: KeyedRow) -> Change:
    if row.link and old.link:
        return links.change(row.link, old.link, row.row.title, row.habits.shared, row.habits.lasting)
    return Change.MOVED


def _other_id(row: KeyedRow, old: KeyedRow) -> bool:
    """Both have an id of their own, not just the link again, and the two differ."""
    if not (row.guid and old.guid) or row.guid == old.guid:
        return False
    return not all("://" in (entry.row.guid or "") for entry in (row, old))


def _serial(entry: KeyedRow) -> bool:
    """Whether its id is made for one posting, unlike "x", a place in the list, or the site's address."""
    guid = entry.row.guid or ""
    return Link(guid).is_specific if "://" in guid else bool(re.search(r"\d{3}|\w{16}", guid))


def other_day(row: KeyedRow, old: KeyedRow) -> bool:
    if row.habits.restamped and row.keys.content == old.keys.content:
        return False
    return bool(row.row.published and old.row.published and abs(row.row.published - old.row.published) > ANOTHER_DAY)


def _same_time(row: KeyedRow, old: KeyedRow) -> bool:
    return row.row.published is not None and row.row.published == old.row.published


def _same_instant(row: KeyedRow, old: KeyedRow) -> bool:
    return _same_time(row, old) and (row.row.published or 0) % ROUND_TIME != 0


def _reworded(row: KeyedRow, old: KeyedRow) -> bool:
    return same_title(row.row.title, old.row.title) or overlap(row.row.title, old.row.title) >= RELATED


def _retold(row: KeyedRow, old: KeyedRow) -> bool:
    return bool(row.row.text and row.row.text == old.row.text) or same_text(row.row.text, old.row.text)


def says_the_same(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether one text is the other, or a shortening of it. No text at all contradicts nothing."""
    if row.keys.content == old.keys.content:
        return True
    shorter, longer = sorted((mask_noise(row.row.text or ""), mask_noise(old.row.text or "")), key=len)
    return shorter.rstrip(".… ") in longer


def text_was_edited(row: KeyedRow, old: KeyedRow) -> bool:
    return says_the_same(row, old) or overlap(row.row.text or "", old.row.text or "") >= EDITED


def _differ(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether they state different companies, places or files."""
    return conflict(row.row, old.row) or bool(row.file and old.file and row.file != old.file)


def could_be(row: KeyedRow, old: KeyedRow) -> bool:
    same = bool(row.row.text) and row.keys.content == old.keys.content
    return not _differ(row, old) and (same or not other_day(row, old))


def _spelt(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether their link, however short, is made from the title: `/jobs/data-analyst`."""
    slug = row.link.slug if row.link else set()
    return len(slug) > 1 and any(slug == word_set(entry.row.title) for entry in (row, old))


def _next_issue(row: KeyedRow, old: KeyedRow) -> bool:
    """A bulletin keeps its title and link, and comes with a new id on another day."""
    if not (_other_id(row, old) and other_day(row, old)) or (row.link and row.link.is_numbered):
        return False
    return not (row.own_link and _retold(row, old))


def title_and_link_hold(row: KeyedRow, old: KeyedRow) -> bool:
    if _next_issue(row, old):
        return False
    if row.own_link and not (_other_id(row, old) and _differ(row, old)):
        return True
    if _differ(row, old):
        return False
    if row.keys.content == old.keys.content:
        return bool(row.row.text) or _spelt(row, old) or not other_day(row, old)
    if row.guid == old.guid or _same_time(row, old):
        return row.link is not None or not other_day(row, old)
    return row.row.published is None and same_text(row.row.text, old.row.text)


def namesake_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """For a title and link that several postings have, so that only the text tells them apart."""
    same_name = not _other_id(row, old) and not other_day(row, old) and not _differ(row, old)
    return same_name and old.just_left and bool(row.row.text and old.row.text) and text_was_edited(row, old)


def id_holds(row: KeyedRow, old: KeyedRow) -> bool:
    if row.row.board_id and row.row.board_id == old.row.board_id:
        return True
    if row.address == old.address is not None:
        return row.own_link or _serial(row) or _reworded(row, old) or _retold(row, old)
    if same_title(row.row.title, old.row.title):
        return _serial(row) or change(row, old) not in (Change.RENUMBERED, Change.TOKEN) or _same_instant(row, old)
    if _same_time(row, old) and _reworded(row, old):
        return True
    if not (row.headline or old.headline):  # different jobs share their wording, and half their titles
        return _serial(row) and same_text(row.row.text, old.row.text)
    if _serial(row) and numbers(row.row.title) == numbers(old.row.title):
        return _reworded(row, old) or _retold(row, old)
    return same_text(row.row.text, old.row.text)


def link_holds(row: KeyedRow, old: KeyedRow) -> bool:
    if _next_issue(row, old):
        return False
    if row.own_link:
        return not _other_id(row, old) or _retold(row, old) or _reworded(row, old)
    if _spelt(row, old) and not _other_id(row, old) and _reworded(row, old):
        return not _differ(row, old)
    return same_title(row.row.title, old.row.title) and not other_day(row, old) and not _differ(row, old)


def file_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """For a shared enclosure. An hourly bulletin's is always `latest.mp3`."""
    named = Link(row.row.enclosure or "").is_made_for(row.row.title)
    renumbered = numbers(row.row.title) != numbers(old.row.title)
    return named and (_retold(row, old) or (_reworded(row, old) and not renumbered and says_the_same(row, old)))


def link_was_respelt(row: KeyedRow, old: KeyedRow) -> bool:
    """For a shared title, under a link that may be the old one in another form."""
    how = change(row, old)
    if how is Change.SPELLING:
        own_page = row.link_id is not None or (row.link and row.link.draws_on(row.row.title))
        same = own_page or (could_be(row, old) and says_the_same(row, old))
        return row.address != old.address and same and title_and_link_hold(row, old)
    if how is Change.AROUND_ID:
        anchors = {entry.link.parameters.get("#") for entry in (row, old) if entry.link} - {None}
        return not _differ(row, old) and (len(anchors) < 2 or says_the_same(row, old))  # two comments on one thread
    return how is Change.COUNTER and row.headline and could_be(row, old) and text_was_edited(row, old)


def is_translation(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two links differ in their language, and lead to one id or one long slug."""
    if not (row.link and old.link) or row.link.language == old.link.language or row.link.site != old.link.site:
        return False
    if row.row.board_id and old.row.board_id:
        return row.row.board_id == old.row.board_id
    if len(row.link.id() or "") >= LONG_ID:
        return row.link.id() == old.link.id() and (row.keys.title == old.keys.title or not other_day(row, old))
    # A short slug may be one role in two countries, and "it" may be a department.
    same = (row.link.path, row.link.parameters) == (old.link.path, old.link.parameters)
    return same and len(row.link.slug) > 3 and not _differ(row, old)


def slug_was_rewritten(row: KeyedRow, old: KeyedRow) -> bool:
    """For links that share an id, under different titles. The id may be that of the postings' owner."""
    if row.address == old.address or not row.own_link or _differ(row, old):
        return False
    if change(row, old) not in (Change.SPELLING, Change.AROUND_ID):
        return False
    if row.link and old.link and row.link.parameters.get("#") != old.link.parameters.get("#"):
        return same_title(row.row.title, old.row.title) and text_was_edited(row, old)  # entries of one live blog
    if same_title(row.row.title, old.row.title):
        return True
    if _other_id(row, old) and not (_reworded(row, old) and _retold(row, old)):
        return False
    if _same_instant(row, old) or (row.headline and (_reworded(row, old) or _retold(row, old))):
        return True
    in_place = old.just_left and row.section == old.section and not other_day(row, old)
    return in_place and (_reworded(row, old) or (row.habits.numbered and (row.headline or text_was_edited(row, old))))


def slug_was_corrected(row: KeyedRow, old: KeyedRow) -> bool:
    """Where the link and the id are made from the headline, one correction changes all three."""
    if not old.just_left or not could_be(row, old):
        return False
    timed = bool(row.row.text) and _same_instant(row, old)
    return is_typo(row.row.title, old.row.title) or (timed and row.headline and _reworded(row, old))


def was_reissued(row: KeyedRow, old: KeyedRow) -> bool:
    """For a shared title, under a link and an id that are both new: the text and the time must be the same too."""
    if not (_same_time(row, old) and says_the_same(row, old)) or _differ(row, old):
        return False
    if _same_instant(row, old):
        return row.headline or bool(row.row.text and old.row.text and old.just_left)
    return row.headline and (bool(row.row.text and old.row.text) or change(row, old) is Change.TOKEN) and old.just_left


def moved_alone(row: KeyedRow, old: KeyedRow) -> bool:
    """For a shared title, whose link was moved by an earlier redesign, or says nothing that the old one did not."""
    if not row.link or not old.link or not could_be(row, old) or not says_the_same(row, old):
        return False
    retired = row.habits.retired
    if (old.section in retired) != (row.section in retired) and (row.headline or (row.row.text and old.row.text)):
        return True
    how = change(row, old)
    if not (row.headline and old.just_left):
        return False
    if how is Change.TOKEN:
        return row.habits.alone
    title = word_set(row.row.title)
    swapped = row.link.slug - old.link.slug - title and old.link.slug - row.link.slug - title  # "-berlin" for "-lisbon"
    same_query = row.link.parameters == old.link.parameters
    return how is Change.MOVED and not swapped and same_query and (row.habits.alone or not _other_id(row, old))


def is_shown_twice(row: KeyedRow, other: KeyedRow) -> bool:
    """Whether two rows that stand in the source together are one posting: pinned, translated, or under two ids."""
    if is_translation(row, other):
        return True
    if row.keys.title != other.keys.title or _differ(row, other) or not row.link or not other.link:
        return False
    how = Change.SPELLING if row.address == other.address else change(row, other)
    if how is Change.TOKEN:
        return row.headline and _same_instant(row, other) and _retold(row, other)
    if how is not Change.SPELLING or not row.own_link or not says_the_same(row, other):
        return False
    own_page = row.link_id is not None or row.link.draws_on(row.row.title)
    if _other_id(row, other) or row.address != other.address:
        return own_page and not other_day(row, other)
    return own_page or row.guid is not None or not other_day(row, other)
