"""Which known posting each row is.

No one sign can be trusted: ids and links change, repeat and collide, and headlines get corrected. So rows are paired
with known postings in passes, from the surest evidence to the weakest, and each posting is claimed by one row at most.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from monitor import urls
from monitor.compare.likeness import conflict, overlap, same_text, same_title
from monitor.compare.noise import calm
from monitor.model import HOUR, Keys, Known, Posting
from monitor.text import digest, words

RELATED = 0.3  # words shared by a headline and its rewrite
ANOTHER_DAY = 12 * HOUR  # dates further apart than this belong to two issues of a daily bulletin
HEADLINE_WORDS = 5  # a title this long is seldom used twice; a job's title often is
MANY_MOVED = 5  # this many equal titles in a new part of the site are a redesign, whatever became of their summaries
PROSE = 200  # characters; a longer line seldom holds a counter, and masking it is left until it differs
_NONCE = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w%=.~+-]{6,}|\d{10,}")


class Quirks(Struct, frozen=True, omit_defaults=True):
    """What a source has been seen to do to its links."""

    volatile: frozenset[str] = frozenset()  # query parameters that differ on every request
    retired: frozenset[str] = frozenset()  # parts of the site that a redesign emptied


def content_lines(row: Posting) -> list[str]:
    return [row.title, row.company or "", row.location or "", row.salary_text or "", row.text or ""]


def title_key(title: str) -> int:
    return digest(" ".join(words(calm(title))) or title)


def link_key(url: str) -> int:
    link = urls.canonical(url)
    return digest(urls.stem(link) or link)


def keys_of(row: Posting) -> Keys:
    lines = "\n".join(content_lines(row)).split("\n")
    return Keys(
        guid=digest(row.guid) if row.guid else None,
        link=link_key(row.url) if row.url else None,
        title=title_key(row.title),
        content=digest("\n".join(line if len(line) > PROSE else calm(line) for line in lines)),
    )


@dataclass(eq=False, slots=True)
class Entry:
    """A row or a known posting, with its link as this source's quirks have it."""

    row: Posting
    keys: Keys
    known: Known | None = None  # itself, or for a row the posting it turned out to be
    just_left: bool = False  # a known posting that the last check showed, and this one does not show as it was
    link: str | None = None
    marks: list[int] = field(default_factory=list)  # of the rows that show it


Key = Callable[[Entry], Hashable | None]
Test = Callable[[Entry, Entry], bool]


def identify(
    rows: Sequence[tuple[Posting, Keys]],
    known: Sequence[Known],
    taken: Collection[int],
    left: Collection[int],
    quirks: Quirks,
) -> tuple[list[Entry], Quirks]:
    """One entry for each distinct posting among the rows; those with no `known` are new.

    `taken` holds the ids of postings that the source still shows just as before, so that no other row can be them.
    `left` holds those of the others that it showed at the last check.
    """
    new = [Entry(row, keys, marks=[row.mark]) for row, keys in rows]
    old = [Entry(was.row, was.keys, was, was.id in left) for was in sorted(known, key=lambda was: -was.id)]
    volatile = quirks.volatile | _volatile(new, old, len(taken))
    for entry in (*new, *old):
        entry.link = entry.row.url and urls.canonical(entry.row.url, volatile)

    pairing = _Pairing(_without_twins(new), old, taken)
    pairing.pair(lambda e: (e.keys.guid, e.link, e.keys.content, e.row.published), _surely, repeats=True)
    pairing.pair(lambda e: e.keys.guid and (e.keys.guid, e.link, e.keys.title), _surely)
    pairing.pair(lambda e: (e.link, e.keys.title), _not_another_issue)
    pairing.pair(lambda e: e.keys.guid, _id_is_borne_out)
    pairing.pair(lambda e: e.link, _link_is_borne_out)
    pairing.pair(lambda e: e.link and urls.stem(e.link), _slug_was_rewritten)
    pairing.pair(lambda e: e.keys.title, lambda a, b: _moved_alone(a, b, quirks), repeats=True)
    return pairing.rows, Quirks(volatile, quirks.retired | pairing.pair_moved())


class _Pairing:
    def __init__(self, rows: list[Entry], old: list[Entry], taken: Collection[int]) -> None:
        self.rows, self.old, self.stayed = rows, old, len(taken)
        self.claimed = {entry for entry in old if entry.known and entry.known.id in taken}
        shown = {_twin_key(entry): entry.known for entry in self.claimed}
        for row in rows:
            row.known = shown.get(_twin_key(row))

    def _pairs(self, key: Key, test: Test, repeats: bool) -> dict[Entry, Entry]:
        """Unless `repeats`, a key that several rows or several known postings share proves nothing."""
        waiting = [row for row in self.rows if row.known is None]
        if not waiting or len(self.claimed) == len(self.old):
            return {}
        index = defaultdict[Hashable, list[Entry]](list)
        for entry in self.old:
            index[key(entry)].append(entry)
        uses = Counter(map(key, self.rows))
        free = {value: [e for e in reversed(entries) if e not in self.claimed] for value, entries in index.items()}
        pairs = {}
        for row in waiting:
            value = key(row)
            if value is None or not free.get(value) or (not repeats and max(uses[value], len(index[value])) > 1):
                continue
            # The latest few are enough, and a thousand rows of one title then cost no more than a thousand titles.
            if match := next((entry for entry in free[value][:-21:-1] if test(row, entry)), None):
                pairs[row] = match
                free[value].remove(match)
        return pairs

    def _claim(self, pairs: dict[Entry, Entry]) -> None:
        for row, match in pairs.items():
            row.known = match.known
        self.claimed.update(pairs.values())

    def pair(self, key: Key, test: Test, *, repeats: bool = False) -> None:
        self._claim(self._pairs(key, test, repeats))

    def pair_moved(self) -> set[str]:
        """Trust titles alone when most links changed at once. One that changes is a new opening with an old title.

        Only different titles count, and only those of the last check: a busy job search repeats its titles all day.
        """
        moved = self._pairs(lambda e: e.keys.title, _could_be, repeats=True)
        rebuilt = {row.keys.title for row, old in moved.items() if old.just_left and _section(row) != _section(old)}
        if len(rebuilt) < MANY_MOVED:
            moved = {row: old for row, old in moved.items() if _says_the_same(row, old)}
        titles = {row.keys.title for row, old in moved.items() if old.just_left}
        stayed = self.stayed + sum(row.known is not None for row in self.rows)
        vanished = sum(entry.just_left and entry not in self.claimed for entry in self.old)
        unknown = sum(row.known is None for row in self.rows)
        if len(titles) < max(2, stayed, min(vanished, unknown) / 2):
            return set()
        self._claim(moved)
        left = Counter(_section(old) for old in moved.values())
        return {section for section, count in left.items() if count > 1} - {_section(row) for row in self.rows}


def _twin_key(entry: Entry) -> Hashable:
    own = entry.link and urls.is_specific(entry.link)
    return entry.keys.guid, entry.link, entry.keys.title, own or (entry.keys.content, entry.row.published)


def _without_twins(rows: list[Entry]) -> list[Entry]:
    """A pinned post, or one pushed over a page break while we read, is shown twice."""
    first: dict[Hashable, Entry] = {}
    for row in rows:
        if (twin := first.setdefault(_twin_key(row), row)) is not row:
            twin.marks += row.marks
    return list(first.values())


def _differing(one: Entry, other: Entry) -> set[str]:
    """The query parameters in which two links to the same path differ."""
    if not one.row.url or not other.row.url or one.row.url.partition("?")[0] != other.row.url.partition("?")[0]:
        return set()
    return {name for name, _ in urls.parameters(one.row.url).items() ^ urls.parameters(other.row.url).items()}


def _volatile(rows: list[Entry], old: list[Entry], stayed: int) -> set[str]:
    """Parameters that changed under most titles at once, and that are not needed to tell the rows apart."""
    titled = {entry.keys.title: entry for entry in reversed(old)}
    pairs = [(row, titled[row.keys.title]) for row in rows if row.keys.title in titled]
    votes = Counter(name for row, match in pairs for name in _differing(row, match))
    names = {name for name, count in votes.items() if count >= 2 and 2 * count >= len(pairs) + stayed}
    links = {(row.keys.title, row.row.url) for row in rows if row.row.url} if names else set()
    apart = len({urls.canonical(url, names) for _, url in links}) >= len({title for title, _ in links})
    return names if apart else set()


def _section(entry: Entry) -> str:
    host, _, path = (entry.link or "").partition("/")
    return host + "/" + re.sub(r"\d+", "0", re.split(r"[/?]", path)[0])


def _other_id(row: Entry, old: Entry) -> bool:
    """Both have an id of their own, not just the link again, and the two differ."""
    ids = (row.row.guid, old.row.guid)
    return all(ids) and ids[0] != ids[1] and not all(guid and "://" in guid for guid in ids)


def _other_day(row: Entry, old: Entry) -> bool:
    return bool(row.row.published and old.row.published and abs(row.row.published - old.row.published) > ANOTHER_DAY)


def _surely(row: Entry, old: Entry) -> bool:
    return True


def _not_another_issue(row: Entry, old: Entry) -> bool:
    """ "Today's forecast" keeps its title and link, and comes with a new id, date and text."""
    if row.keys.content == old.keys.content:
        return bool(row.row.text or (row.link and urls.is_specific(row.link)) or not _other_day(row, old))
    if not (row.link and urls.is_specific(row.link)) and conflict(row.row, old.row):
        return False
    if row.keys.guid == old.keys.guid or row.row.published == old.row.published is not None:
        return row.link is not None or not _other_day(row, old)
    return bool(row.link and urls.is_specific(row.link)) or (
        row.row.published is None and same_text(row.row.text, old.row.text)
    )


def _reworded(row: Entry, old: Entry) -> bool:
    return same_title(row.row.title, old.row.title) or overlap(row.row.title, old.row.title) >= RELATED


def _id_is_borne_out(row: Entry, old: Entry) -> bool:
    if row.row.board_id and row.row.board_id == old.row.board_id:
        return True
    if same_title(row.row.title, old.row.title):
        return True
    same_moment = row.row.published is not None and row.row.published == old.row.published
    return same_text(row.row.text, old.row.text) or ((same_moment or row.link == old.link) and _reworded(row, old))


def _link_is_borne_out(row: Entry, old: Entry) -> bool:
    if row.keys.guid and row.keys.guid == old.keys.guid:
        return True
    if not (row.link and urls.is_specific(row.link)):
        return same_title(row.row.title, old.row.title) and not _other_day(row, old) and not conflict(row.row, old.row)
    retold = bool(row.row.text) and row.row.text == old.row.text
    return not _other_id(row, old) or retold or _reworded(row, old) or same_text(row.row.text, old.row.text)


def _slug_was_rewritten(row: Entry, old: Entry) -> bool:
    return not conflict(row.row, old.row) and (not _other_id(row, old) or same_title(row.row.title, old.row.title))


def _says_the_same(row: Entry, old: Entry) -> bool:
    shorter, longer = sorted((calm(row.row.text or ""), calm(old.row.text or "")), key=len)
    return shorter.rstrip(".… ") in longer


def _could_be(row: Entry, old: Entry) -> bool:
    same = bool(row.row.text) and row.keys.content == old.keys.content
    return not conflict(row.row, old.row) and (same or not _other_day(row, old))


def _moved_alone(row: Entry, old: Entry, quirks: Quirks) -> bool:
    """One link changed under the same title: by a token, by an earlier redesign, or with its numbers kept."""
    if not row.link or not old.link or not _could_be(row, old) or not _says_the_same(row, old):
        return False
    headline = len(words(row.row.title)) >= HEADLINE_WORDS
    if _section(old) in quirks.retired and (headline or (row.row.text and old.row.text)):
        return True
    if _other_id(row, old):
        return False
    if names := _differing(row, old):
        values = [urls.parameters(entry.row.url or "").get(name) for entry in (row, old) for name in names]
        tokens = all(value is None or _NONCE.fullmatch(value) for value in values)
        return tokens and urls.is_specific(urls.canonical(row.row.url or "", names))
    figures, before = (re.findall(r"\d+", link.partition("/")[2]) for link in (row.link, old.link))
    return figures == before and (any(len(n) > 2 for n in figures) or (headline and old.just_left))
