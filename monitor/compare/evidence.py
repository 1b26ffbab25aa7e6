"""Whether a row and a known posting are one posting. identity.py says which key each test is for.

A shared name (an id, a link or a file) is believed unless the publisher has used it again. With no shared name, the
more the link has changed, the more of the title, text and time must be the same.
"""

from monitor.compare.keyed_row import (
    KeyedRow,
    change,
    could_be,
    other_day,
    other_facts,
    other_id,
    other_text,
    retold,
    reworded,
    same_instant,
    same_time,
    says_the_same,
)
from monitor.compare.links import LONG_ID, LinkChange
from monitor.compare.similarity import is_typo, numbers, same_text, same_title, word_set

STORY_ID, LONG_SLUG = 6, 5  # characters in an id, and words in a slug with it


def _slug_is_the_title(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether their link, however short, is made from the title: `/jobs/data-analyst`."""
    slug = row.link.slug if row.link else set()
    return len(slug) > 1 and any(slug == word_set(entry.row.title) for entry in (row, old))


def _next_issue(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether the row is a bulletin's next issue: the same title and link, on another day with a new id or text."""
    if not other_day(row, old):
        return False
    numbered = bool(row.link and row.link.is_numbered)
    if other_id(row, old):
        return other_text(row, old) or not (numbered or (row.own_link and retold(row, old)))
    return other_text(row, old) and not (row.serial or numbered or (row.headline and row.titled_link))


def _advertised_again(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a job has come back with its title and a new id, at a link that has no id to change, or with no link."""
    if not other_id(row, old) or row.traits.renewed_ids or row.headline or row.link_id or same_instant(row, old):
        return False
    return row.keys.title == old.keys.title


def title_and_link_hold(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows that share a title and a link, or a title and the lack of one, are one posting."""
    if _next_issue(row, old) or _advertised_again(row, old):
        return False
    if other_facts(row, old):
        return row.own_link and not other_id(row, old)
    if row.own_link:
        return True
    if row.content == old.content:
        return bool(row.row.text) or not other_day(row, old)
    return (row.guid == old.guid or same_time(row, old)) and (row.link is not None or not other_day(row, old))


def namesake_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows are one posting, where several have their title and link and only the text tells them apart."""
    if other_id(row, old) or other_day(row, old) or other_facts(row, old) or other_text(row, old):
        return False
    return old.just_left and bool(row.row.text and old.row.text)


def id_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows that share the publisher's id are one posting."""
    if row.row.board_id and row.row.board_id == old.row.board_id:
        return True
    if row.address == old.address is not None:
        # The numbers must stay, since a title with "May" for "April" is the next issue.
        same_issue = reworded(row, old) and numbers(old.row.title) <= numbers(row.row.title)
        named = row.own_link or row.serial or same_issue or retold(row, old)
        return named and not _next_issue(row, old)
    if same_title(row.row.title, old.row.title):
        return row.serial or change(row, old) not in (LinkChange.RENUMBERED, LinkChange.TOKEN) or same_instant(row, old)
    return _id_holds_through_a_rewrite(row, old)


def _id_holds_through_a_rewrite(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a shared id still names one posting, although the link and the title have both changed."""
    if same_time(row, old) and reworded(row, old):
        return True
    if not (row.headline or old.headline):  # different jobs share their wording, and half their titles
        return row.serial and same_text(row.row.text, old.row.text)
    if row.serial and numbers(row.row.title) == numbers(old.row.title):
        return reworded(row, old) or retold(row, old)
    return same_text(row.row.text, old.row.text)


def link_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows that share a link are one posting, under a title that may have changed."""
    if _next_issue(row, old) or _advertised_again(row, old):
        return False
    if row.link and row.own_link:
        made_for_it = row.link.is_made_for(f"{row.row.title} {old.row.title}") and not other_id(row, old)
        return (
            retold(row, old)
            or reworded(row, old)
            or (made_for_it and not (other_day(row, old) and other_text(row, old)))
        )
    if _slug_is_the_title(row, old) and not other_id(row, old) and reworded(row, old):
        return not other_facts(row, old)
    if other_day(row, old) or other_facts(row, old) or (other_id(row, old) and other_text(row, old)):
        return False
    return same_title(row.row.title, old.row.title)


def file_holds(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a shared enclosure names one posting. A bulletin's is always `latest.mp3`, and many may link one form."""
    name = row.file or ""
    if not numbers(name) and not any(map(str.isdigit, name)):
        return name.count("-") + name.count("_") > 1 and retold(row, old) and row.keys.title == old.keys.title
    if not numbers(old.row.title) <= numbers(row.row.title):
        return False
    return reworded(row, old) and (not other_text(row, old) or (len(name) >= LONG_ID and row.headline))


def link_was_respelt(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows that share a title have one link, written in two ways."""
    how = change(row, old)
    if how is LinkChange.SPELLING:
        same = row.link_id is not None or row.titled_link or (could_be(row, old) and says_the_same(row, old))
        return row.address != old.address and same and title_and_link_hold(row, old)
    if how is LinkChange.AROUND_ID:  # two anchors on one thread are two comments, unless they say the same
        return not other_facts(row, old) and (not (row.anchor and old.anchor) or says_the_same(row, old))
    return how is LinkChange.COUNTER and row.headline and could_be(row, old) and not other_text(row, old)


def is_translation(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two links differ in their language, and lead to one id or one long slug."""
    if not (row.link and old.link) or row.link.language == old.link.language or row.link.site != old.link.site:
        return False
    if row.row.board_id and old.row.board_id:
        return row.row.board_id == old.row.board_id
    same_path = (row.link.path, row.link.parameters) == (old.link.path, old.link.parameters)
    if (found := row.link.id()) and (same_path or len(found) >= LONG_ID):
        return found == old.link.id() and (row.keys.title == old.keys.title or not other_day(row, old))
    # A short slug may be one role in two countries, and "it" may be a department.
    return same_path and len(row.link.slug) > 3 and not other_facts(row, old)


def slug_was_rewritten(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether two rows with different titles are one posting, given that their links share an id or a page."""
    if row.address == old.address or not row.own_link:
        return False
    if change(row, old) not in (LinkChange.SPELLING, LinkChange.AROUND_ID):
        return False
    corrected = same_title(row.row.title, old.row.title)
    if row.link_id and old.just_left and not (row.traits.numbered or corrected or _is_the_same_story(row, old)):
        return False  # with no other ids beside it, this one may be the employer's or the section's
    if _keeps_id_after_slug(row, old):
        return True
    if other_facts(row, old):
        return False
    if row.anchor != old.anchor or not (row.link_id or old.titled_link):  # entries of a live blog, or signed links
        return corrected and not other_text(row, old)
    return (corrected and not other_day(row, old)) or _is_rewrite(row, old)


def _is_the_same_story(row: KeyedRow, old: KeyedRow) -> bool:
    return same_instant(row, old) or (row.headline and retold(row, old))


def _keeps_id_after_slug(row: KeyedRow, old: KeyedRow) -> bool:
    """A long id that ends a long slug is the story's own, as in `storm-nears-the-north-coast-91267535`."""
    found = (row.link_id or "").casefold()
    if not (row.link and old.link) or len(found) < STORY_ID or other_id(row, old) or row.anchor != old.anchor:
        return False
    slugged = all(link.path.endswith(found) and len(link.slug) > LONG_SLUG for link in (row.link, old.link))
    return slugged and (len(row.link.slug & old.link.slug) > 2 or reworded(row, old))


def _is_rewrite(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether the row rewrites the known posting. The id that their links share may only be their owner's."""
    if other_id(row, old) and not (reworded(row, old) and retold(row, old)):
        return False
    if _is_the_same_story(row, old):
        return True
    if other_day(row, old):  # a tender's award has the number of its notice
        return False
    if not old.just_left or row.section != old.section:
        return row.headline and reworded(row, old)
    return reworded(row, old) or (row.traits.numbered and (row.headline or not other_text(row, old)))


def slug_was_corrected(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a headline was corrected, which changes the link and the id too where those are made from it."""
    if not old.just_left or not could_be(row, old):
        return False
    timed = bool(row.row.text) and same_instant(row, old)
    return is_typo(row.row.title, old.row.title) or (timed and row.headline and reworded(row, old))


def was_reissued(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a posting came back under a new link and a new id, given that its title and time are the same."""
    if not says_the_same(row, old) or other_facts(row, old):
        return False
    texts = bool(row.row.text and old.row.text)
    if same_instant(row, old):
        return row.headline or (texts and old.just_left)
    return row.headline and old.just_left and (texts or change(row, old) is LinkChange.TOKEN)


def moved_alone(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether one posting's link moved by itself: after an earlier redesign, or to one that says nothing new."""
    if not row.link or not old.link or not could_be(row, old) or not says_the_same(row, old):
        return False
    retired = row.traits.retired
    if (old.section in retired) != (row.section in retired) and (row.headline or (row.row.text and old.row.text)):
        return True
    return row.headline and old.just_left and _names_nothing_else(row, old)


def gained_or_lost_its_link(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a row under the title of one that has just left differs in having a link, as when its file is added."""
    return old.just_left and bool(row.row.url) != bool(old.row.url) and could_be(row, old)


def lost_its_papers(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a meeting of the same day has lost its link. A row with no link has its date before its title."""
    return old.just_left and bool(old.row.url) and not row.row.url and row.row.title.endswith(old.row.title)


def _names_nothing_else(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether the new link has no number, parameter or word in place of the old one's."""
    how = change(row, old)
    if how is not LinkChange.MOVED or not row.link or not old.link:
        return how is LinkChange.TOKEN and row.traits.alone
    title = word_set(row.row.title)
    ours, theirs = (word_set(link.path) - title - word_set(link.section) for link in (row.link, old.link))
    swapped = ours - theirs and theirs - ours  # "-berlin" for "-lisbon"
    return not swapped and row.link.parameters == old.link.parameters and (row.traits.alone or not other_id(row, old))


def may_be_advertised_again(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether a row that is taken for a known posting could as well be a new one with its title."""
    if same_time(row, old) or (row.guid and row.guid == old.guid) or (row.file and row.file == old.file):
        return False
    if row.address == old.address:
        return other_id(row, old) and not (row.own_link or row.headline)
    return change(row, old) in (LinkChange.TOKEN, LinkChange.RENUMBERED)


def may_have_a_new_token(row: KeyedRow, old: KeyedRow) -> bool:
    """Whether the source's one row differs from the last only by a token, which may change at every request."""
    same = row.traits.alone and old.just_left and could_be(row, old) and says_the_same(row, old)
    return same and change(row, old) is LinkChange.TOKEN and not (row.link and row.link.has_plain_id)


def is_shown_twice(row: KeyedRow, other: KeyedRow) -> bool:
    """Whether two rows that stand in the source together are one posting: pinned, translated, or under two ids."""
    if is_translation(row, other):
        return True
    if row.keys.title != other.keys.title or other_facts(row, other):
        return False
    if row.file and row.file == other.file:
        return file_holds(row, other)
    if row.address == other.address:
        return row.own_link and _repeats_at_one_link(row, other)
    how = change(row, other)
    if how is LinkChange.TOKEN:
        return row.headline and same_instant(row, other) and retold(row, other)
    own_page = row.link_id is not None or (row.own_link and row.titled_link)
    return how is LinkChange.SPELLING and own_page and says_the_same(row, other) and not other_day(row, other)


def _repeats_at_one_link(row: KeyedRow, other: KeyedRow) -> bool:
    """Whether two rows with one title and one specific link are one posting."""
    if other_id(row, other):
        own_page = row.link_id is not None or (row.titled_link and not _advertised_again(row, other))
        return own_page and says_the_same(row, other) and not other_day(row, other)
    if row.serial and "://" not in (row.row.guid or ""):
        return True
    return (row.titled_link and not other_day(row, other)) or says_the_same(row, other)
