"""The versions of a watched page. The latest is stored whole, and each earlier one against the one after it."""

from collections.abc import Iterator

import msgspec
import zstandard
from peewee import Database

from monitor.model import Block
from monitor.store.statements import insert, rows, update
from monitor.store.tables import VersionRow
from monitor.text import from_iso

Blocks = tuple[Block, ...]


def _dictionary(later: bytes) -> zstandard.ZstdCompressionDict | None:
    return zstandard.ZstdCompressionDict(later, zstandard.DICT_TYPE_RAWCONTENT) if later else None


def _pack(version: bytes, later: bytes = b"") -> bytes:
    return zstandard.ZstdCompressor(dict_data=_dictionary(later)).compress(version)


def _unpack(data: bytes, later: bytes = b"") -> bytes:
    return zstandard.ZstdDecompressor(dict_data=_dictionary(later)).decompress(data)


def _latest(db: Database, source_id: int) -> list[tuple[int, bytes]]:
    return rows(db, "SELECT id, data FROM version WHERE source_id = ? ORDER BY id DESC LIMIT 1", source_id)


def latest(db: Database, source_id: int) -> Blocks | None:
    found = _latest(db, source_id)
    return msgspec.msgpack.decode(_unpack(found[0][1]), type=Blocks) if found else None


def latest_time(db: Database, source_id: int) -> float:
    found = rows(db, "SELECT time FROM version WHERE source_id = ? ORDER BY id DESC LIMIT 1", source_id)
    return from_iso(found[0][0]) if found else 0.0


def add(db: Database, source_id: int, blocks: Blocks, now: float) -> None:
    version = msgspec.msgpack.encode(blocks)
    for earlier, data in _latest(db, source_id):
        update(db, VersionRow, earlier, {"data": _pack(_unpack(data), version)})
    insert(db, VersionRow, {"source_id": source_id, "time": now, "data": _pack(version)})


def times(db: Database, source_id: int) -> list[float]:
    """When each version was seen, oldest first."""
    query = VersionRow.select(VersionRow.time).where(VersionRow.source_id == source_id).order_by(VersionRow.id)
    return [time for (time,) in query.tuples().execute(db)]


def newest_first(db: Database, source_id: int) -> Iterator[tuple[float, Blocks]]:
    later = b""
    for row in VersionRow.select().where(VersionRow.source_id == source_id).order_by(VersionRow.id.desc()).execute(db):
        later = _unpack(row.data, later)
        yield row.time, msgspec.msgpack.decode(later, type=Blocks)
