"""Which known posting each row is.

No one sign can be trusted: ids and links change, repeat and collide, and headlines get corrected. So rows are paired
with known postings in passes, from the surest evidence to the weakest, and each posting is claimed by one row at most.
A row that no pass can pair is new.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import NamedTuple

from msgspec import Struct

from monitor.compare import bulk_changes, evidence, links
from monitor.compare.bulk_changes import Pairs
from monitor.compare.keyed_row import KeyedRow, SourceTraits, content_of, could_be
from monitor.model import DAY, LookupKeys, Posting, StoredPosting
from monitor.noise import mask_ignored, mask_noise
from monitor.text import digest, words

TRIED = 20  # postings under one key that a row is tested against, so that a thousand of one title stay cheap
MOST_RETIRED = 50  # sections; a token in the first folder would make a new one at every check


class LinkQuirks(Struct, frozen=True, omit_defaults=True):
    """What a source has been seen to do to its links. Each is forgotten as soon as the source does otherwise."""

    retired: frozenset[str] = frozenset()  # sections of the site that a redesign emptied
    renews: bool = False  # at the last check that showed a difference, it had replaced every link
    # A hash of the new address of the source's only row. The row is new if the next check shows that address again.
    on_trial: int = 0


def title_key(title: str) -> int:
    return digest(" ".join(words(mask_noise(title))) or title)


def link_key(url: str) -> int:
    return digest(links.parse(url).key)


def keys_of(row: Posting, ignore_text: Sequence[str] = ()) -> LookupKeys:
    return LookupKeys(
        guid=digest(row.guid) if row.guid else None,
        link=link_key(row.url) if row.url else None,
        title=title_key(mask_ignored(row.title, ignore_text) or row.title),
        content=digest(content_of(row, ignore_text)),
    )


class Pass(NamedTuple):
    """Pairs rows and postings that share a key, if they pass a test."""

    key: Callable[[KeyedRow], Hashable | None]
    test: Callable[[KeyedRow, KeyedRow], bool]
    repeats: bool = False  # the key counts even if several postings have it


def _title(entry: KeyedRow) -> int:
    return entry.keys.title


def _rewritten(row: KeyedRow, old: KeyedRow) -> bool:
    return evidence.is_translation(row, old) or evidence.slug_was_rewritten(row, old)


_BY_NAME = (
    Pass(lambda e: (e.guid, e.address, e.keys.content, e.row.published, e.file), lambda row, old: True, repeats=True),
    Pass(lambda e: (e.address, e.keys.title), evidence.title_and_link_hold),
    Pass(lambda e: e.guid, evidence.id_holds),
    Pass(lambda e: (e.address, e.content), evidence.title_and_link_hold),
    Pass(lambda e: (e.address, e.keys.title), evidence.namesake_holds, repeats=True),
    Pass(lambda e: e.address, evidence.link_holds),
    Pass(lambda e: e.link and (e.keys.title, e.link_id or e.link.path), evidence.link_was_respelt, repeats=True),
    Pass(lambda e: e.link and e.keys.link, _rewritten),
    Pass(lambda e: e.link_id, evidence.slug_was_rewritten),
    Pass(lambda e: e.file, evidence.file_holds),
)
# These passes run after `claim_moved`, which would otherwise count the postings that they pair as having stayed.
_BY_CONTENT = (
    Pass(lambda e: e.row.published and (e.keys.title, e.row.published), evidence.was_reissued, repeats=True),
    Pass(_title, evidence.moved_alone, repeats=True),
    Pass(_title, evidence.gained_or_lost_its_link),
    Pass(lambda e: e.row.published, evidence.lost_its_papers, repeats=True),
    Pass(
        lambda e: (e.section, e.link and tuple(e.link.figures), e.row.text), evidence.slug_was_corrected, repeats=True
    ),
)
# Another board gives every job a new id, link and date, and words its employer and its text in its own way.
_AFTER_A_MOVE = (
    Pass(lambda e: (e.keys.title, *words(e.row.location or "")[:1]), lambda row, old: old.just_left, repeats=True),
    Pass(_title, lambda row, old: old.just_left, repeats=True),
)


def identify(
    rows: Sequence[tuple[Posting, LookupKeys]],
    known: Sequence[StoredPosting],
    stayed: Collection[int],
    left: Sequence[int],
    quirks: LinkQuirks,
    found_again: bool = False,
    ignore_text: Sequence[str] = (),
) -> tuple[list[KeyedRow], LinkQuirks]:
    """Return one entry for each distinct posting among the rows. Those with no `known` are new.

    `stayed` holds the ids of postings that the source still shows just as before, so that no other row can be them.
    `left` holds those of the others that it showed at the last check, in their order.
    """
    traits = SourceTraits(ignore_text, retired=quirks.retired)
    positions = {number: position for position, number in enumerate(left)}
    new = _merged([KeyedRow(row, keys, traits, row_hashes=[row.row_hash]) for row, keys in rows])
    ranked = sorted(known, key=lambda was: (positions.get(was.id, len(positions)), -was.id))
    old = [KeyedRow(was.row, was.keys, traits, was, was.id in positions) for was in ranked]
    pairing = _Pairing(new, old, stayed)
    if not old:
        return pairing.distinct_rows(), quirks
    pairing.observe(traits)
    pairing.run(_BY_NAME)
    lasted = any(digest(row.address or "") == quirks.on_trial for row in new)
    learned = pairing.claim_moved(quirks.retired, quirks.renews and not lasted)
    pairing.run(_BY_CONTENT + _AFTER_A_MOVE * found_again)
    if not quirks.on_trial and (lone := pairing.pairs(Pass(_title, evidence.may_have_a_new_token, repeats=True))):
        pairing.claim(lone)
        learned = LinkQuirks(learned.retired, renews=True, on_trial=digest(new[0].address or ""))
    return pairing.distinct_rows(), learned


class _Pairing:
    def __init__(self, rows: list[KeyedRow], old: list[KeyedRow], stayed: Collection[int]) -> None:
        self.rows, self.old, self.stayed = rows, old, len(stayed)
        self.shown = [entry for entry in old if entry.known and entry.known.id in stayed]
        self.claimed = set(self.shown)
        shown = {_repeat_key(entry): entry.known for entry in self.shown}
        for row in rows:
            row.known = shown.get(_repeat_key(row))

    def observe(self, traits: SourceTraits) -> None:
        """Work out the source's traits from all its postings, and forget ids and links that are only list positions."""
        rows, left = self.rows, [entry for entry in self.old if entry.just_left]
        by_content = {row.keys.content: row for row in rows}
        for entry in self.old:  # a posting may have been pruned, or filled from its own page, since its row was hashed
            if entry.keys.content in by_content:
                entry.content = by_content[entry.keys.content].content
        traits.alone = not self.stayed and len(rows) == len(left) == 1
        traits.shared = bulk_changes.shared_tokens(rows) | bulk_changes.shared_tokens(self.old)
        traits.lasting = {name for entry in self.shown if entry.link for name in entry.link.parameters}
        traits.numbered = sum(entry.link_id is not None for entry in (*self.shown, *left)) > 1
        times_of_day = {date % DAY for entry in self.old if (date := entry.row.published)}
        # Dates with no time of day show two times at most: midnight in summer and in winter.
        traits.timed = len(times_of_day) > 2
        traits.renewed_ids = not self.stayed and bulk_changes.ids_were_renewed(rows, self.old, len(left))
        traits.restamped = bulk_changes.were_restamped(rows, left, self.stayed)
        if bulk_changes.are_positions(rows, left, lambda entry: entry.guid):
            for entry in (*rows, *self.old):
                entry.guid = None
        if bulk_changes.are_positions(rows, left, lambda entry: entry.address):
            for entry in (*rows, *self.old):
                entry.link = entry.link_id = None

    def run(self, passes: Iterable[Pass]) -> None:
        for each in passes:
            self.claim(self.pairs(each))

    def pairs(self, by: Pass) -> Pairs:
        """The unpaired rows and postings that a pass would pair."""
        key, test, repeats = by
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
            entries = free[value]
            for position in range(len(entries) - 1, max(len(entries) - 1 - TRIED, -1), -1):
                if test(row, entries[position]):
                    pairs[row] = entries.pop(position)
                    break
        return pairs

    def claim(self, pairs: Pairs) -> None:
        for row, match in pairs.items():
            row.known, row.translated = match.known, evidence.is_translation(row, match)
            row.renewed = evidence.may_be_advertised_again(row, match)
        self.claimed.update(pairs.values())

    def claim_moved(self, retired: frozenset[str], renews: bool) -> LinkQuirks:
        """Trust titles alone when most links changed at once, and remember what the source did."""
        unknown = [row for row in self.rows if row.known is None]
        left = [entry for entry in self.old if entry.just_left and entry not in self.claimed]
        stayed = self.stayed + len(self.rows) - len(unknown)
        titled = self.pairs(Pass(_title, could_be, repeats=True))
        moved = bulk_changes.moved_together(titled, unknown, left, stayed, renews) if titled else {}
        self.claim(moved)
        emptied = {old.section for old in moved.values()}.union(retired if len(retired) < MOST_RETIRED else ())
        if emptied:
            emptied -= {entry.section for entry in (*self.rows, *self.shown)}
        return LinkQuirks(frozenset(emptied), renews=any(row.section == old.section for row, old in moved.items()))

    def distinct_rows(self) -> list[KeyedRow]:
        """The rows, less those that only show another row's posting again."""
        groups = defaultdict[Hashable, list[KeyedRow]](list)
        rows = set(self.rows)
        for entry in sorted((*self.shown, *self.rows), key=lambda entry: entry.known is None):
            dated = entry.row.published and (entry.keys.title, entry.row.published)
            keys = [key for key in (entry.keys.link, entry.file, dated) if key]
            others = [other for key in keys for other in groups[key][-3:]] if entry.known is None else ()
            first = next((other for other in others if evidence.is_shown_twice(entry, other)), None)
            if first and first in rows:
                first.row_hashes += entry.row_hashes
                rows.remove(entry)
                continue
            if first:
                entry.known = first.known
            for key in keys:
                groups[key].append(entry)
        return [row for row in self.rows if row in rows]


def _repeat_key(entry: KeyedRow) -> Hashable:
    keys, row = entry.keys, entry.row
    return keys.guid, row.url, keys.content, row.published, row.enclosure


def _merged(rows: list[KeyedRow]) -> list[KeyedRow]:
    """Merge equal rows. A pinned post, or one pushed over a page break while we read, is shown twice."""
    first: dict[Hashable, KeyedRow] = {}
    for row in rows:
        if (twin := first.setdefault(_repeat_key(row), row)) is not row:
            twin.row_hashes += row.row_hashes
    return list(first.values())
