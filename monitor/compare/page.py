"""Whether a watched page has really been edited, and whether to say so yet."""

from msgspec import DecodeError, Struct, msgpack

from monitor.compare.diff import describe
from monitor.compare.edits import Edits, find_edits, fingerprint
from monitor.model import HOUR, Block

CACHE_LIFE = 6 * HOUR  # a version not seen for this long is no stale copy: its return is news at once
REMEMBERED = 4  # former versions that a site's caches may still be serving
MOST_LOOKS = 16  # however much a page has flapped, a version that stays for this many checks is its own
COLLAPSE = 0.7  # a page that only loses text, and this much of it, may have been caught half built
WHOLE_DIFF = 1_000_000  # characters; `monitor diff` is read on purpose, so it is cut far later than an alert


class PageVerdict(Struct, frozen=True, kw_only=True):
    diff: str | None = None  # None: no real edit
    changed_text: str = ""  # what `match` looks at: the changed blocks, as they are and as they were
    memory: bytes = b""  # handed back at the next check
    unsettled: bool = False  # the next check must compare again, even if the body is the same


class _Memory(Struct, array_like=True):
    former: dict[int, int] = {}  # fingerprints of replaced versions, and when each was last seen
    waiting: int = 0  # the fingerprint of a version that needs another look
    since: int = 0
    looks: int = 0
    flaps: int = 0  # how often a version that was waiting has gone away again


def compare_page(old: tuple[Block, ...], new: tuple[Block, ...], memory: bytes, now: float) -> PageVerdict:
    """Compare with the last stored version. An edit is told at once, unless it may be a stale or half-built copy."""
    known = _recall(memory, now)
    edits = find_edits(old, new)
    version = fingerprint(new) if edits else 0
    if version != known.waiting:
        known.flaps += bool(known.waiting)
        known.waiting, known.since, known.looks = version, int(now) if version else 0, 0
    if not edits:
        return PageVerdict(memory=_pack(known))
    known.looks += 1
    returned = version in known.former
    if returned or _has_collapsed(edits):
        # Two caches served at random often give the same copy twice running, so each flap doubles the wait.
        needed = min(2 << min(known.flaps, MOST_LOOKS), MOST_LOOKS)
        if known.looks < needed and now - known.since < CACHE_LIFE:
            known.former[version] = int(now)
            return PageVerdict(memory=_pack(known), unsettled=True)
    known.former.pop(version, None)
    former = dict([*known.former.items(), (fingerprint(old), int(now))][-REMEMBERED:])
    return PageVerdict(
        diff=describe(edits.old, edits.new) or None,
        changed_text="\n".join(edits.added + edits.removed),
        memory=_pack(_Memory(former, flaps=known.flaps if returned else 0)),
    )


def page_diff(old: tuple[Block, ...], new: tuple[Block, ...]) -> str:
    """The real edits between any two versions; empty if there are none."""
    edits = find_edits(old, new)
    return describe(edits.old, edits.new, WHOLE_DIFF) if edits else ""


def _has_collapsed(edits: Edits) -> bool:
    return not edits.added and sum(map(len, edits.removed)) > sum(map(len, edits.old)) * COLLAPSE


def _recall(memory: bytes, now: float) -> _Memory:
    try:
        known = msgpack.decode(memory, type=_Memory)
    except DecodeError:
        return _Memory()
    known.former = {version: seen for version, seen in known.former.items() if now - seen < CACHE_LIFE}
    known.flaps = known.flaps if known.former else 0
    return known


def _pack(known: _Memory) -> bytes:
    return msgpack.encode(known) if known.former else b""
