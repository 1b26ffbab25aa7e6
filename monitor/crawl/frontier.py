"""The addresses that a source has met, and the queues that they wait in.

They outgrow any one check, so a check loads only those it asks for and the heads of the queues, and writes back
only those it changed.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from msgspec import Struct, msgpack
from msgspec.structs import replace

BATCH = 200  # slots loaded from a queue at a time

Position = tuple[float, int]  # a rank and a key


class Slot(NamedTuple):
    key: int
    lane: int | None  # the queue that it waits in, if any
    rank: float  # the lowest goes first
    data: bytes


@dataclass(frozen=True)
class FrontierStore:
    """The slots that earlier checks stored. By default there are none."""

    by_key: Callable[[Collection[int]], list[Slot]] = lambda keys: []
    in_lane: Callable[[int, Position, int], list[Slot]] = lambda lane, after, limit: []


class FrontierDelta(Struct, frozen=True):
    """What a check changes on the shelf."""

    wipe: bool = False  # all that was there is void
    slots: tuple[Slot, ...] = ()
    dropped: tuple[int, ...] = ()


class UrlRecord(Struct, frozen=True, omit_defaults=True):
    """What is known of one address."""

    url: str
    seen: tuple[str | None, str | None, int] | None = None  # its ETag, Last-Modified and a hash of its body


S = TypeVar("S", bound=UrlRecord)


class Frontier(Generic[S]):
    """The shelf with this check's changes laid over it. With no shelf, it starts afresh."""

    def __init__(self, kind: type[S], shelf: FrontierStore | None, secrets: Sequence[str] = ()) -> None:
        self._decode = msgpack.Decoder(kind).decode
        self._shelf, self._wipe = shelf or FrontierStore(), shelf is None
        self._masks = [(secret, f"\0{chr(0xE000 + number)}") for number, secret in enumerate(secrets)]
        self._slots: dict[int, Slot | None] = {}
        self._changed = set[int]()
        self._taken = set[int]()
        self._heaps = defaultdict[int, list[Position]](list)
        self._loaded_to: dict[int, Position] = {}

    def load(self, keys: Iterable[int]) -> None:
        """Fetch many at once, ahead of `get`."""
        if missing := dict.fromkeys(key for key in keys if key not in self._slots):
            self._slots |= missing | {slot.key: slot for slot in self._shelf.by_key(missing)}

    def note(self, key: int) -> bytes | None:
        self.load([key])
        slot = self._slots[key]
        return slot.data if slot else None

    def get(self, key: int) -> S | None:
        if (data := self.note(key)) is None:
            return None
        stop = self._decode(data)
        for secret, mask in self._masks:
            stop = replace(stop, url=stop.url.replace(mask, secret))
        return stop

    def lane_of(self, key: int) -> int | None:
        slot = self._slots.get(key)
        return slot.lane if slot else None

    def put(self, key: int, stop: S, lane: int | None = None, rank: float = 0.0) -> None:
        for secret, mask in self._masks:  # a site repeats the user's key in its links
            stop = replace(stop, url=stop.url.replace(secret, mask))
        self._set(key, Slot(key, lane, rank, msgpack.encode(stop)))
        if lane is not None:
            heapq.heappush(self._heaps[lane], (rank, key))

    def put_note(self, key: int, data: bytes) -> None:
        self._set(key, Slot(key, None, 0.0, data))

    def drop(self, key: int) -> None:
        self._set(key, None)

    def _set(self, key: int, slot: Slot | None) -> None:
        if key not in self._slots or self._slots[key] != slot:
            self._slots[key] = slot
            self._changed.add(key)

    def take(self, key: int) -> None:
        """Leave it out of every queue for the rest of this check."""
        self._taken.add(key)

    def head(self, lane: int, until: float = math.inf) -> tuple[int, S, float] | None:
        """The first in a queue and its rank, if that is at most `until`. It stays first until it is moved or taken."""
        heap = self._heaps[lane]
        while True:
            edge = self._loaded_to.get(lane, (-1e300, 0))
            if edge[0] < math.inf and (not heap or heap[0] > edge):
                self._load_lane(lane, edge)
                continue
            if not heap or heap[0][0] > until:
                return None
            rank, key = heap[0]
            slot = self._slots[key]
            if slot and (slot.lane, slot.rank) == (lane, rank) and key not in self._taken and (stop := self.get(key)):
                return key, stop, rank
            heapq.heappop(heap)

    def _load_lane(self, lane: int, after: Position) -> None:
        slots = self._shelf.in_lane(lane, after, BATCH)
        for slot in slots:
            self._slots.setdefault(slot.key, slot)
            heapq.heappush(self._heaps[lane], (slot.rank, slot.key))
        self._loaded_to[lane] = (slots[-1].rank, slots[-1].key) if len(slots) == BATCH else (math.inf, 0)

    def filing(self) -> FrontierDelta:
        slots = tuple(slot for key in self._changed if (slot := self._slots[key]))
        return FrontierDelta(self._wipe, slots, tuple(key for key in self._changed if self._slots[key] is None))
