"""What differs between two versions of a page once noise, reordering and changes of markup are set aside."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import unquote

from msgspec import Struct

from monitor.blocks import MARGIN, document_name, watched
from monitor.compare.diff import Gap, gaps
from monitor.model import Block
from monitor.noise import MASK, mask_noise, undated
from monitor.text import digest

NEW_LINKS = 3  # when more plain lines turn into links at once, a plug-in did it

_TYPOGRAPHY = str.maketrans("‘’‚“”„«»–—‑", '\'\'\'"""""---', "\u00ad\u200b\u200c\u200d\u2060\ufeff")
# Space is layout, except between digits: 1 25 is not 12 5.
_SPACE = re.compile(r"(?<!\d)\s+|\s+(?!\d)")
# Scripts add these to links and headings, so they are there in one copy and not in the next.
_LINK_HINT = re.compile(
    r"\(?(opens? in (a )?new (window|tab)|link (is external|sends e-?mail)|external (link|icon)|pdf icon)\)?|[¶↗]", re.I
)
_AT_DOT = re.compile(r"[\[({](at|dot)[\])}]", re.I)  # jobs [at] example [dot] org
_HASH = re.compile(r"(?=\d{0,40}[a-f])[0-9a-f]{8,64}")


class Edits(Struct, frozen=True):
    """Both versions as lines that differ only where there was a real edit."""

    old: list[str]
    new: list[str]
    removed: list[str]
    added: list[str]


class _Line(NamedTuple):
    key: str  # equal for lines that say the same
    text: str
    place: str
    links: tuple[str, ...]

    def plus(self, words: str) -> "_Line":
        return self._replace(key=self.key + words, text=self.text + words)


def fingerprint(blocks: Sequence[Block]) -> int:
    return digest("\n".join(sorted(f"{line.key} {line.place} {_documents(line)}" for line in _lines(watched(blocks)))))


def find_edits(old: Sequence[Block], new: Sequence[Block]) -> Edits | None:
    was, now = watched(old), watched(new)
    if was == now:
        return None
    a, b = _lines(was), _lines(now)
    if not a and not b:  # the user has selected a counter or a clock, and so wants to hear of it
        a, b = ([_Line(block.text, block.text, "", ()) for block in blocks] for blocks in (was, now))
    _spell_out_changed_links(a, b)
    _spell_out_changed_places(a, b)
    if _joined(a) == _joined(b) and len(a) != len(b):
        return None

    removed: set[int] = set()
    added: set[int] = set()
    differences = list(gaps([line.key for line in a], [line.key for line in b]))
    for start, end, new_start, new_end in differences:
        if not _says_the_same(a[start:end], b[new_start:new_end]):
            removed.update(range(start, end))
            added.update(range(new_start, new_end))
    _excuse_moves(a, b, removed, added)
    removed -= _moved_margin(a, removed, old, new)
    added -= _moved_margin(b, added, new, old)
    if not removed and not added:
        return None
    return Edits(
        _without_noise(a, b, differences, removed, added),
        [line.text for line in b],
        [a[i].text for i in sorted(removed)],
        [b[j].text for j in sorted(added)],
    )


def _without_noise(
    a: list[_Line], b: list[_Line], differences: list[Gap], removed: set[int], added: set[int]
) -> list[str]:
    """The new version with only the real edits undone."""
    lines: list[str] = []
    j = 0
    for gap in (*differences, Gap(len(a), len(a), len(b), len(b))):
        lines += [line.text for line in b[j : gap.new_start]]
        lines += [a[x].text for x in range(gap.start, gap.end) if x in removed]
        lines += [b[y].text for y in range(gap.new_start, gap.new_end) if y not in added]
        j = gap.new_end
    return lines


def _key(text: str) -> str:
    if MASK in text:  # its separators come and go with it
        text = "".join(part.strip(" ·•|,()") for part in text.split(MASK))
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(_TYPOGRAPHY))
    text = _SPACE.sub("", _LINK_HINT.sub("", text)).strip("|·•")
    return _AT_DOT.sub(lambda found: "@" if found[1].lower() == "at" else ".", text)


def _lines(blocks: Sequence[Block]) -> list[_Line]:
    calmed = ((mask_noise(block.text), block) for block in blocks)
    # A card may open with "2 hours ago", which names nothing.
    places = {place: "" if MASK in mask_noise(place) else place for place in {block.place for block in blocks}}
    return [_Line(key, text, places[block.place], block.links) for text, block in calmed if (key := _key(text))]


def _joined(lines: Sequence[_Line]) -> str:
    return "".join(line.key.replace("|", "") for line in lines)


def _says_the_same(a: Sequence[_Line], b: Sequence[_Line]) -> bool:
    """Whether lines were only split or joined, or "6 days ago" has aged into a date."""
    if len(a) != len(b):
        return _joined(a) == _joined(b)
    aged = all(MASK in x.text and x.key == _key(undated(y.text)) for x, y in zip(a, b, strict=True))
    return aged or "".join(x.key for x in a) == "".join(y.key for y in b)


def _documents(line: _Line) -> list[str]:
    """The names of the files that a line links to. Their folders, and the hashes in them, change with each build."""
    names = (unquote(name).casefold() for name in map(document_name, line.links) if name)
    return sorted({_HASH.sub("", name) for name in names})


def _spell_out_changed_links(a: list[_Line], b: list[_Line]) -> None:
    """Where the same words have become a link, or lead to another document, make the address part of the line.

    Other changes of address are trackers, redirectors and moved sites far more often than they are news.
    """
    counts = Counter(line.key for line in (*a, *b))
    where = {line.key: i for i, line in enumerate(a) if counts[line.key] == 2}
    pairs = [(i, j) for j, line in enumerate(b) if (i := where.get(line.key)) is not None and a[i].links != line.links]
    linked = [(i, j) for i, j in pairs if not a[i].links]
    replaced = [(i, j) for i, j in pairs if a[i].links and _documents(b[j]) not in ([], _documents(a[i]))]
    for i, j in replaced + (linked if len(linked) <= NEW_LINKS else []):
        before, after = a[i].links, b[j].links
        for lines, n, others in ((a, i, after), (b, j, before)):
            lines[n] = lines[n].plus("".join(f" <{link}>" for link in lines[n].links if link not in others))


def _spell_out_changed_places(a: list[_Line], b: list[_Line]) -> None:
    """Where a line has moved from under one heading to under another, make the heading part of the line."""
    common = {line.key for line in a} & {line.key for line in b}
    if [line.key for line in a if line.key in common] == [line.key for line in b if line.key in common]:
        return  # nothing has moved, so only the markup round it has changed
    lasting = {line.place for line in a} & {line.place for line in b} - {""}
    was, now = (Counter((line.key, line.place) for line in lines if line.place in lasting) for lines in (a, b))
    left, came = was - now, now - was
    moved = {key for key, _ in left} & {key for key, _ in came}
    for lines, changed in ((a, left), (b, came)):
        for n, line in enumerate(lines):
            if line.key in moved and changed[line.key, line.place] > 0:
                changed[line.key, line.place] -= 1
                lines[n] = line.plus(f" ({line.place})")


def _excuse_moves(a: list[_Line], b: list[_Line], removed: set[int], added: set[int]) -> None:
    """Take lines that left one spot and came to another out of both sets."""
    moved = Counter(a[i].key for i in removed) & Counter(b[j].key for j in added)
    for lines, changed in ((a, removed), (b, added)):
        left = moved.copy()
        for n in sorted(changed):
            if left[lines[n].key] > 0:
                left[lines[n].key] -= 1
                changed.remove(n)


def _moved_margin(lines: list[_Line], changed: set[int], page: Sequence[Block], other: Sequence[Block]) -> set[int]:
    """Which changed lines of one version the other has in its margins instead."""
    here, there = (Counter(block.text for block in blocks if block.place == MARGIN) for blocks in (page, other))
    moved = {_key(text) for text in there - here}
    return {n for n in changed if lines[n].key in moved}
