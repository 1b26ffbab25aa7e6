"""Which known posting each row is.

No one sign can be trusted: ids and links change, repeat and collide, and headlines get corrected. So rows are paired
with known postings in passes, from the surest evidence to the weakest, and each posting is claimed by one row at most.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Sequence

from msgspec import Struct

from monitor import urls
from monitor.compare import evidence
from monitor.compare.evidence import KeyedRow
from monitor.model import Keys, Posting, StoredPosting
from monitor.noise import mask_noise
from monitor.text import digest, words

MANY_MOVED = 5  # this many equal titles in a new part of the site are a redesign, whatever became of their summaries
PROSE = 200  # characters; a longer line seldom holds a counter, and masking it is left until it differs


class Quirks(Struct, frozen=True, omit_defaults=True):
    """What a source has been seen to do to its links."""

    volatile: frozenset[str] = frozenset()  # query parameters that differ on every request
    retired: frozenset[str] = frozenset()  # parts of the site that a redesign emptied


def content_lines(row: Posting) -> list[str]:
    return [row.title, row.company or "", row.location or "", row.salary_text or "", row.text or ""]


def title_key(title: str) -> int:
    return digest(" ".join(words(mask_noise(title))) or title)


def link_key(url: str) -> int:
    link = urls.bare(urls.canonical(url))
    return digest(urls.stem(link) or link)


def keys_of(row: Posting) -> Keys:
    lines = "\n".join(content_lines(row)).split("\n")
    return Keys(
        guid=digest(row.guid) if row.guid else None,
        link=link_key(row.url) if row.url else None,
        title=title_key(row.title),
        content=digest("\n".join(line if len(line) > PROSE else mask_noise(line) for line in lines)),
    )


Key = Callable[[KeyedRow], Hashable | None]
Test = Callable[[KeyedRow, KeyedRow], bool]


def identify(
    rows: Sequence[tuple[Posting, Keys]],
    known: Sequence[StoredPosting],
    taken: Collection[int],
    left: Collection[int],
    quirks: Quirks,
) -> tuple[list[KeyedRow], Quirks]:
    """One entry for each distinct posting among the rows; those with no `known` are new.

    `taken` holds the ids of postings that the source still shows just as before, so that no other row can be them.
    `left` holds those of the others that it showed at the last check.
    """
    new = [KeyedRow(row, keys, row_hashes=[row.row_hash]) for row, keys in rows]
    old = [KeyedRow(was.row, was.keys, was, was.id in left) for was in sorted(known, key=lambda was: -was.id)]
    volatile = quirks.volatile | _volatile(new, [e for e in old if e.known and e.known.id not in taken], len(taken))
    for entry in (*new, *old):
        entry.link = entry.row.url and urls.canonical(entry.row.url, volatile)

    pairing = _Pairing(_without_twins(new), old, taken)
    pairing.pair(lambda e: (e.keys.guid, e.link, e.keys.content, e.row.published), repeats=True)
    pairing.pair(lambda e: e.keys.guid and (e.keys.guid, e.link, e.keys.title))
    pairing.pair(lambda e: (e.link, e.keys.title), evidence.title_and_link_hold)
    pairing.pair(lambda e: e.keys.guid, evidence.id_holds)
    pairing.pair(lambda e: e.link, evidence.link_holds)
    pairing.pair(lambda e: e.link and urls.stem(e.link), evidence.slug_was_rewritten)
    pairing.pair(lambda e: e.keys.title, lambda a, b: evidence.moved_alone(a, b, quirks.retired), repeats=True)
    pairing.pair(lambda e: (e.section, e.figures, e.row.text), evidence.slug_was_corrected, repeats=True)
    retired = (quirks.retired | pairing.pair_moved()) - {row.section for row in pairing.rows}
    return pairing.rows, Quirks(volatile, retired)


class _Pairing:
    def __init__(self, rows: list[KeyedRow], old: list[KeyedRow], taken: Collection[int]) -> None:
        self.rows, self.old, self.stayed = rows, old, len(taken)
        self.claimed = {entry for entry in old if entry.known and entry.known.id in taken}
        shown = {_twin_key(entry): entry.known for entry in self.claimed}
        for row in rows:
            row.known = shown.get(_twin_key(row))

    def _pairs(self, key: Key, test: Test, repeats: bool) -> dict[KeyedRow, KeyedRow]:
        """Unless `repeats`, a key that several rows or several known postings share proves nothing."""
        waiting = [row for row in self.rows if row.known is None]
        if not waiting or len(self.claimed) == len(self.old):
            return {}
        index = defaultdict[Hashable, list[KeyedRow]](list)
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

    def _claim(self, pairs: dict[KeyedRow, KeyedRow]) -> None:
        for row, match in pairs.items():
            row.known = match.known
        self.claimed.update(pairs.values())

    def pair(self, key: Key, test: Test = lambda row, old: True, *, repeats: bool = False) -> None:
        self._claim(self._pairs(key, test, repeats))

    def pair_moved(self) -> set[str]:
        """Trust titles alone when most links changed at once. One that changes is a new opening with an old title.

        Only different titles count, and only those of the last check: a busy job search repeats its titles all day.
        Returns the parts of the site that they left.
        """
        moved = self._pairs(lambda e: e.keys.title, evidence.could_be, repeats=True)
        stayed = self.stayed + sum(row.known is not None for row in self.rows)
        vanished = sum(entry.just_left and entry not in self.claimed for entry in self.old)
        unknown = sum(row.known is None for row in self.rows)
        # A site often shows nothing for a while as it is rebuilt, so that no posting has just left.
        elsewhere = {
            row for row, old in moved.items() if row.section != old.section and (old.just_left or not vanished)
        }
        if len({row.keys.title for row in elsewhere}) < MANY_MOVED:
            moved = {row: old for row, old in moved.items() if evidence.says_the_same(row, old)}
        if stayed:  # the old links are still in use, so these are old titles advertised again
            moved = {row: old for row, old in moved.items() if not evidence.renumbered(row, old)}
        titles = {row.keys.title for row, old in moved.items() if old.just_left or row in elsewhere}
        least = 1 if not stayed and vanished == 1 and any(row.headline for row in elsewhere) else 2
        if len(titles) < max(least, stayed, min(vanished, unknown) / 2):
            return set()
        self._claim(moved)
        left = Counter(old.section for old in moved.values())
        return {section for section, count in left.items() if count >= least}


def _twin_key(entry: KeyedRow) -> Hashable:
    return entry.keys.guid, entry.link, entry.keys.title, entry.own_link or (entry.keys.content, entry.row.published)


def _without_twins(rows: list[KeyedRow]) -> list[KeyedRow]:
    """A pinned post, or one pushed over a page break while we read, is shown twice."""
    first: dict[Hashable, KeyedRow] = {}
    for row in rows:
        if (twin := first.setdefault(_twin_key(row), row)) is not row:
            twin.row_hashes += row.row_hashes
    return list(first.values())


def _volatile(rows: list[KeyedRow], old: list[KeyedRow], stayed: int) -> set[str]:
    """Parameters that changed under most titles at once, and that are not needed to tell the rows apart."""
    titled = {entry.keys.title: entry for entry in reversed(old)}
    pairs = [(row, titled[row.keys.title]) for row in rows if row.keys.title in titled]
    votes = Counter(name for row, match in pairs for name in evidence.differing(row, match))
    names = {name for name, count in votes.items() if count >= 2 and 2 * count >= len(pairs) + stayed}
    links = {(row.keys.title, row.row.url) for row in rows if row.row.url} if names else set()
    apart = len({urls.canonical(url, names) for _, url in links}) >= len({title for title, _ in links})
    return names if apart else set()
