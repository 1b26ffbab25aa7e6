"""RSS, RDF and Atom: the feed as a whole. Its entries are only hashed here, and parsed if they are new."""

import re
from itertools import chain
from typing import NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from monitor.documents import html
from monitor.model import DAY, HOUR, MINUTE, WEEK, Context, Document, Hints, Posting, Reading, Request, Source
from monitor.noise import mask_noise
from monitor.read import xml
from monitor.read.size import check_entries
from monitor.text import digest, one_line

_PERIODS = {"hourly": HOUR, "daily": DAY, "weekly": WEEK, "monthly": 30 * DAY, "yearly": 365 * DAY}
_CHANNEL = re.compile(r"<((?:[\w.-]{1,40}:)?)channel(?:\s[^<>]*)?>", re.IGNORECASE)
_END = re.compile(r"</(?:[\w.-]{1,40}:)?(rss|feed|rdf|channel)\s*>", re.IGNORECASE)
_ENTRY_END = re.compile(r"</((?:[\w.-]{1,40}:)?(?:item|entry))>\Z")
_LINK = re.compile(r"<(?:\w{1,40}:)?link\s[^<>]*>")
_COMMENT_COUNT = re.compile(r"<slash:comments>\d+<")
LONGEST_AGE = 80  # characters in an element that says "Updated 5 minutes ago"; in prose the words are content


def feed_root(text: str) -> xml.Root | None:
    root = xml.find_root(text, "rss|feed|rdf|channel")
    if root and root.name == "rdf" and not re.search(r"purl\.org/rss/1\.0|channel[\s>]", text[: xml.SNIFFED_BYTES]):
        return None  # RDF describes much besides feeds
    return root


class _Run(Struct, frozen=True, array_like=True):
    """The bytes from the first entry to the last. Most feeds that differ at every request differ only outside them."""

    stand_in: str  # an empty entry
    opening: bytes  # such as "<item>", by which the first entry is found again
    length: int
    digest: int
    row_hashes: tuple[int, ...]


class _Parts(NamedTuple):
    root: xml.Root
    outer_tags: list[str]  # the start tags of the root and of any channel
    prefix: str  # of the feed's own elements, as a pattern
    entries: list[str]
    around: list[str]  # the text before, between and after them


def read_xml_feed(document: Document, source: Source, context: Context) -> Reading:
    postings: tuple[Posting, ...] = ()
    if known := _as_before(document, context):
        (parts, row_hashes), fresh, learned = known, [], context.learned
    else:
        parts = _split(document) or xml.refuse(document, "a feed")
        check_entries(len(parts.entries))
        row_hashes = tuple(map(_row_hash, parts.entries))
        fresh = [pair for pair in zip(parts.entries, row_hashes, strict=True) if pair[1] not in context.seen]
        learned = _learned(document, parts, row_hashes)
    root, around = parts.root, parts.around
    ends = {name.lower() for name in _END.findall(around[-1])}  # RDF's items come after the end of its channel
    whole = root.name in ends or (root.name != "rdf" and "channel" in ends) or parts.outer_tags[0].endswith("/>")
    notes = () if whole else xml.cut_off("feed", len(row_hashes), context)
    if fresh:
        from monitor.read.feed.entries import read_entries

        postings = read_entries(fresh, parts.outer_tags, document.url, source, context)
    header = xml.uncommented("".join(around)[root.start :])
    return Reading(
        kind="feed",
        title=one_line(xml.content(xml.child(header, f"{parts.prefix}title"))) or None,
        postings=postings,
        row_hashes=row_hashes,
        next=_next_page(header, document.url),
        hints=_hints(header),
        partial=not whole,
        notes=notes,
        learned=learned,
    )


def _split(document: Document) -> _Parts | None:
    text = html.decode(document)
    if not (root := feed_root(text)):
        return None
    channel = _CHANNEL.search(text, root.end, root.end + xml.SNIFFED_BYTES) if root.name in ("rss", "rdf") else None
    prefix = re.escape(channel[1] if channel else "" if root.name == "rdf" else root.prefix)
    outer_tags = [text[root.start : root.end], *([channel[0]] if channel else [])]
    return _Parts(root, outer_tags, prefix, *xml.split(text, f"{prefix}(?:item|entry)"))


def _learned(document: Document, parts: _Parts, row_hashes: tuple[int, ...]) -> bytes:
    """An encoded `_Run`, if the entries are in UTF-8, closed, and have nothing between them."""
    entries, around = parts.entries, parts.around
    end = entries and _ENTRY_END.search(entries[-1][-80:])
    if not end or "".join(around[1:-1]).strip():
        return b""
    run = "".join(chain.from_iterable(zip(["", *around[1:-1]], entries, strict=True))).encode(errors="replace")
    if not document.body.endswith(run + around[-1].encode(errors="replace")):
        return b""
    return msgpack.encode(_Run(f"<{end[1]}>{end[0]}", run[: len(end[1]) + 2], len(run), digest(run), row_hashes))


def _as_before(document: Document, context: Context) -> tuple[_Parts, tuple[int, ...]] | None:
    """The rest of the feed and its entries' hashes, if they are the same to the byte as at the last check."""
    known = context.learned and msgpack.decode(context.learned, type=_Run)
    if not known or not context.seen.issuperset(known.row_hashes):
        return None
    body, start = document.body, document.body.find(known.opening)
    if start < 0 or digest(body[start : start + known.length]) != known.digest:
        return None
    parts = _split(replace(document, body=body[:start] + known.stand_in.encode() + body[start + known.length :]))
    return (parts, known.row_hashes) if parts and parts.entries == [known.stand_in] else None


def _row_hash(entry: str) -> int:
    """An entry in which only an age or a count of comments has moved need not be parsed again."""
    if "comments>" in entry:
        entry = _COMMENT_COUNT.sub("", entry)
    if " ago" in entry:
        entry = ">".join(_without_age(piece) if " ago" in piece else piece for piece in entry.split(">"))
    return digest(entry)


def _without_age(piece: str) -> str:
    text, bracket, tag = piece.partition("<")
    return mask_noise(text) + bracket + tag if len(text) <= LONGEST_AGE else piece


def _next_page(header: str, base: str) -> Request | None:
    for link in _LINK.findall(header):
        if re.search(r"""\srel\s*=\s*["']next["']""", link) and (
            href := re.search(r"""\shref\s*=\s*(["'])(.+?)\1""", link)
        ):
            url = html.absolute(base, xml.content(href[2]))
            return Request(url) if url and url != base else None
    return None


def _hints(header: str) -> Hints:
    period = _PERIODS.get(xml.child(header, r"\w{1,40}:updatePeriod").lower(), 0)
    interval = period / (_count(xml.child(header, r"\w{1,40}:updateFrequency")) or 1)
    hours = {int(hour) % 24 for hour in re.findall(r"<hour>\s*(\d\d?)\s*<", xml.child(header, "skipHours"))}
    return Hints(
        ttl=float(_count(xml.child(header, "ttl")) * MINUTE or interval),
        skip_hours=tuple(sorted(hours)) if len(hours) < 24 else (),  # a feed that skips every hour is mistaken
    )


def _count(text: str) -> int:
    return int(text) if re.fullmatch(r"\d{1,6}", text) else 0
