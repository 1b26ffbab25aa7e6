"""The files of a sitemap: which to read at this check, and what each held when last read."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from enum import IntEnum

from msgspec import msgpack
from msgspec.structs import replace

from monitor.crawl.frontier import Frontier, UrlRecord
from monitor.model import DAY
from monitor.text import digest

AUDIT_EVERY = 24  # checks between full looks at a child whose lastmod stands still, since lastmod lies
AUDITS = 2  # at one check, so that a thousand quiet children do not keep us busy for ever
LIVELY = 24  # checks for which a child that has changed goes ahead of those that have not
LAG = 3  # looks at a child after its lastmod moved: a cache may serve the old file for a while
MAX_LEVELS = 3  # the protocol allows no index within an index, but sites write them
BUCKET = 256  # row hashes to a slot: one new address then rewrites 2 KB, and not the whole file's hashes
RESTAMPED = 20  # fewer addresses than this may well have been edited in one minute

_LASTMOD = re.compile(rb"<lastmod>([\dTZ :.+-]{10,40})</lastmod>")
_MINUTE = len("2031-01-31T12:00")


class SitemapQueue(IntEnum):
    URGENT = 0  # it is new, its lastmod moved, or it changes often and has no lastmod to say so
    UNREAD = 1  # the baseline has yet to reach it
    ROUND = 2  # it has no lastmod, so it takes its turn
    AUDIT = 3


class SitemapFile(UrlRecord, frozen=True, omit_defaults=True):
    """A sitemap file. The source's own is one too, at level 0."""

    level: int = 0
    lastmod: float | None = None  # as its index has it
    old: bool = False  # it was there when watching began, and has not been read yet
    is_index: bool = False
    lies: bool = False  # it has changed while its lastmod did not
    expected: int = 0  # looks left for the change that its lastmod promised
    lively_until: int = 0  # a check's number
    failures: int = 0
    buckets: int = 0
    stamp: bytes = b""  # the lastmod that most of its addresses shared when that was first seen


class SitemapFiles:
    def __init__(self, frontier: Frontier[SitemapFile], check: int, now: float) -> None:
        self.frontier, self._check, self._now = frontier, check, now

    def due(self) -> Iterator[tuple[int, SitemapFile]]:
        """The files to read, the urgent first. Every fourth comes from another queue, so that none starves."""
        turn, audits = 0, AUDITS
        while True:
            turn += 1
            others = [SitemapQueue.UNREAD, SitemapQueue.ROUND, SitemapQueue.AUDIT][: 3 if audits else 2]
            shift = (turn - 1) % len(others)
            others = others[shift:] + others[:shift]
            for queue in [*others, SitemapQueue.URGENT] if turn % 4 == 0 else [SitemapQueue.URGENT, *others]:
                if head := self.frontier.head(queue, self._check):
                    self.frontier.take(head[0])
                    audits -= queue is SitemapQueue.AUDIT
                    yield head[:2]
                    break
            else:
                return

    def row_hashes(self, key: int, child: SitemapFile) -> set[int]:
        """The hashes of a file's entries when it was last read. Those of an index are its children's keys."""
        slots = _bucket_keys(key, child.buckets)
        self.frontier.load(slots)
        return {row_hash for slot in slots for row_hash in msgpack.decode(self.frontier.get_bytes(slot) or b"\x90")}

    def with_row_hashes(self, key: int, child: SitemapFile, row_hashes: Collection[int]) -> SitemapFile:
        fits = child.buckets and len(row_hashes) <= 4 * BUCKET * child.buckets
        count = child.buckets if fits else len(row_hashes) // BUCKET + 1
        buckets = [list[int]() for _ in range(count)]
        for row_hash in sorted(row_hashes):
            buckets[row_hash % count].append(row_hash)
        for slot, bucket in zip(_bucket_keys(key, count), buckets, strict=True):
            self.frontier.put_bytes(slot, msgpack.encode(bucket))
        return replace(child, buckets=count)

    def listed(
        self, key: int, index: SitemapFile, listing: Sequence[tuple[str, float | None]], whole: bool
    ) -> SitemapFile:
        """Take in what an index now lists."""
        before = self.row_hashes(key, index) if index.is_index else set()
        entries = {digest(url): (url, lastmod) for url, lastmod in listing} if index.level < MAX_LEVELS else {}
        self.frontier.load(entries)
        own = set() if whole else set(before)
        for position, (child_key, (url, lastmod)) in enumerate(entries.items()):
            known = self.frontier.get(child_key)
            from_end = min(position, len(entries) - 1 - position)  # with no dates, the newest is at one end
            if known is None:
                lively = self._check + LIVELY if from_end == 0 else 0
                child = SitemapFile(url, level=index.level + 1, lastmod=lastmod, old=index.old, lively_until=lively)
                self.frontier.put(
                    child_key,
                    child,
                    SitemapQueue.UNREAD if child.old else SitemapQueue.URGENT,
                    _rank(lastmod, from_end),
                )
            elif known.level <= index.level:  # an index that lists itself, or its own parent
                continue
            elif lastmod != known.lastmod:
                child = replace(known, lastmod=lastmod, expected=LAG)
                self.frontier.put(child_key, child, SitemapQueue.URGENT, _rank(lastmod, from_end))
            own.add(child_key)
        self._forget(before - own)
        return self.with_row_hashes(key, replace(index, is_index=True), own)

    def _forget(self, keys: Collection[int]) -> None:
        self.frontier.load(keys)
        for key in keys:
            if child := self.frontier.get(key):
                self.frontier.drop(key)
                self._forget(self.row_hashes(key, child) if child.is_index else ())
                for slot in _bucket_keys(key, child.buckets):
                    self.frontier.drop(slot)

    def read(self, key: int, before: SitemapFile, child: SitemapFile, changed: bool) -> None:
        """Queue a file that has been read, by how often it changes and whether its lastmod is true."""
        edited = changed and before.validators is not None
        child = replace(
            child,
            old=False,
            failures=0,
            lies=child.lies or (edited and not child.expected and not self._is_today(child.lastmod)),
            expected=0 if changed else max(0, child.expected - 1),
            lively_until=self._check + LIVELY if edited else child.lively_until,
        )
        untold = child.lastmod is None or child.lies
        if not child.level:
            self.frontier.put(key, replace(child, url=""))
        elif self._is_today(child.lastmod) or (untold and self._check < child.lively_until):
            self.frontier.put(key, child, SitemapQueue.URGENT, self._check + 1)
        elif untold or child.expected:
            self.frontier.put(key, child, SitemapQueue.ROUND, self._check + 1)
        else:
            self.frontier.put(key, child, SitemapQueue.AUDIT, self._check + AUDIT_EVERY)

    def failed(self, key: int, child: SitemapFile) -> None:
        wait = min(2 ** max(0, child.failures - 2), AUDIT_EVERY)
        self.frontier.put(key, replace(child, failures=child.failures + 1), SitemapQueue.ROUND, self._check + wait)

    def _is_today(self, lastmod: float | None) -> bool:
        """A date with no time of day cannot move again before tomorrow, in whatever zone."""
        return lastmod is not None and lastmod % 1800 == 0 and abs(self._now - lastmod) < 2 * DAY


def _rank(lastmod: float | None, from_end: int) -> float:
    """A rank that puts the newest first. It is below zero, so that the file is due at any check."""
    return -(lastmod or 0.0) - 1 / (1 + from_end)


def _bucket_keys(key: int, count: int) -> list[int]:
    return [digest(f"{key} {number}") for number in range(count)]


def without_restamping(body: bytes, stamp: bytes) -> tuple[bytes, bytes]:
    """Many sites date every address by when the sitemap was made. Put back the first such date, which is returned."""
    dates = _LASTMOD.findall(body)
    if len(dates) < RESTAMPED:
        return body, stamp
    minute, count = Counter(date[:_MINUTE] for date in dates).most_common(1)[0]
    if count * 2 <= len(dates):
        return body, stamp
    stamp = stamp or next(date for date in dates if date.startswith(minute))
    pattern = re.compile(b"<lastmod>%b[^<]*</lastmod>" % re.escape(minute))
    return pattern.sub(b"<lastmod>%b</lastmod>" % stamp, body), stamp
