"""Whether two pages are built alike, by a sketch of their trees. The page and list readers and the crawl all ask."""

from collections.abc import Iterable

from msgspec import Struct, msgpack

from monitor.text import digest

SKETCH = 32  # hashes kept of a tree's shape: enough to tell "nothing alike" from "much the same"
ALIKE = 0.25  # trees that share less than this are different templates


class Template(Struct, frozen=True, array_like=True):
    shape: frozenset[int]  # the smallest hashes of its parent-and-child pairs
    size: int  # of the watched text, rounded down to a power of two so that edits seldom change it

    @classmethod
    def of(cls, parts: Iterable[str], size: int) -> "Template":
        hashes = sorted({digest(part) & 0xFFFF for part in parts})
        return cls(frozenset(hashes[:SKETCH]), 1 << size.bit_length() >> 1)

    @classmethod
    def recall(cls, learned: bytes) -> "Template | None":
        return msgpack.decode(learned, type=cls) if learned else None

    def pack(self) -> bytes:
        return msgpack.encode((sorted(self.shape), self.size))

    def is_like(self, other: "Template") -> bool:
        sample = sorted(self.shape | other.shape)[:SKETCH]
        return len(self.shape.intersection(other.shape, sample)) >= len(sample) * ALIKE
