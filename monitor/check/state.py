"""What one check of a source leaves for the next. It is stored in the same transaction as what the check found."""

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from monitor.compare.postings import BaselineStatus, SeenRows
from monitor.model import Document, Hints, Request, Source
from monitor.text import digest


class PageCache(Struct, frozen=True, array_like=True):
    """One page as last read: enough to know it again, and to carry on from it, without parsing it."""

    etag: str | None
    modified: str | None
    body: int  # a hash
    row_hashes: tuple[int, ...] = ()
    next: Request | None = None
    partial: bool = False

    @classmethod
    def of(cls, document: Document) -> "PageCache":
        return cls(document.headers.get("etag"), document.headers.get("last-modified"), digest(document.body))

    @property
    def seen(self) -> tuple[str | None, str | None, int]:
        return self.etag, self.modified, self.body


class ResolvedKind(Struct, frozen=True, omit_defaults=True):
    """How the source is read."""

    kind: str | None = None
    via: Request | None = None  # a feed or a board's listing, read in place of the source's own URL
    render: bool = False
    ragged: bool = False  # its pages never come to a proper end
    decided: float = 0.0


class SourceState(Struct, frozen=True, kw_only=True, omit_defaults=True):
    address: int = 0  # a hash of the settings that say where to read, and as what kind
    selection: int = 0  # and of those that say what to read there
    way: ResolvedKind = ResolvedKind()
    learned: bytes = b""  # the reader's
    hints: Hints = Hints()
    leaves: dict[int, PageCache] = {}  # by a hash of the request
    depths: tuple[int, ...] = ()  # for each first request, how many pages a baseline has covered
    unfinished: bool = False  # the last check could not read all the pages it wanted
    newest_first: bool = False
    began: float = 0.0  # when a sitemap's or a crawl's frontier was started
    ledger: SeenRows = SeenRows()
    page: bytes = b""  # the page comparison's


_decode = msgspec.msgpack.Decoder(SourceState).decode


def recall(stored: bytes | None) -> SourceState | None:
    return None if stored is None else _decode(stored)


def encode(memory: SourceState) -> bytes:
    return msgspec.msgpack.encode(memory)


def for_settings(memory: SourceState | None, source: Source) -> tuple[SourceState, BaselineStatus]:
    """The memory less what the user's edits have made void, and how far the last reading can still be trusted."""
    address = digest(msgspec.msgpack.encode((source.url, source.method, source.body, source.form, source.kind)))
    what = (source.select, source.ignore, source.items, source.fields, source.allow, source.deny)
    selection = digest(msgspec.msgpack.encode((what, source.paging, source.depth, source.browser or None)))
    if memory is None:
        return SourceState(address=address, selection=selection), "baseline"
    if (address, selection) == (memory.address, memory.selection):
        return memory, "steady"
    fresh = SourceState(address=address, selection=selection, ledger=replace(memory.ledger, absent={}))
    return fresh, "moved" if selection == memory.selection else "reselected"
