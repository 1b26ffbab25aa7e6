"""RSS, RDF and Atom: the feed as a whole. Its entries are only hashed here, and parsed if they are new."""

import re
from typing import NamedTuple

from msgspec import Struct, msgpack

from monitor.documents import html
from monitor.model import DAY, HOUR, MINUTE, WEEK, Context, Document, Hints, Posting, Reading, Request, Source
from monitor.noise import mask_noise
from monitor.read import xml
from monitor.read.size import check_entries
from monitor.text import digest, one_line

_PERIODS = {"hourly": HOUR, "daily": DAY, "weekly": WEEK, "monthly": 30 * DAY, "yearly": 365 * DAY}
_CHANNEL = re.compile(r"<((?:[\w.-]{1,40}:)?)channel(?:\s[^<>]*)?>", re.IGNORECASE)
_END = re.compile(r"</(?:[\w.-]{1,40}:)?(rss|feed|rdf|channel)\s*>", re.IGNORECASE)
_ENTRY_END = re.compile(r"</(?:[\w.-]{1,40}:)?(?:item|entry)>\Z")
_LINK = re.compile(r"<(?:\w{1,40}:)?link\s[^<>]*>")
_COMMENT_COUNT = re.compile(r"<slash:comments>\d+<")
LONGEST_AGE = 80  # characters in an element that says "Updated 5 minutes ago"; in prose the words are content


def feed_root(text: str) -> xml.Root | None:
    root = xml.find_root(text, "rss|feed|rdf|channel")
    if root and root.name == "rdf" and not re.search(r"purl\.org/rss/1\.0|channel[\s>]", text[: xml.SNIFFED_BYTES]):
        return None  # RDF describes much besides feeds
    return root


def read_xml_feed(document: Document, source: Source, context: Context) -> Reading:
    text = html.decode(document)
    root = feed_root(text) or xml.refuse(document, "a feed")
    channel = _CHANNEL.search(text, root.end, root.end + xml.SNIFFED_BYTES) if root.name in ("rss", "rdf") else None
    prefix = re.escape(channel[1] if channel else "" if root.name == "rdf" else root.prefix)
    name = f"{prefix}(?:item|entry)"
    row_hashes, fresh, around, learned = _as_before(text, name, context) or _split(text, name, context)
    root_tag = text[root.start : root.end]
    ends = {name.lower() for name in _END.findall(around[-1])}  # RDF's items come after the end of its channel
    whole = root.name in ends or (root.name != "rdf" and "channel" in ends) or root_tag.endswith("/>")
    notes = () if whole else xml.cut_off("feed", len(row_hashes), context)

    postings: tuple[Posting, ...] = ()
    if fresh:
        from monitor.read.feed.entries import read_entries

        postings = read_entries(fresh, [root_tag, channel[0]] if channel else [root_tag], document.url, source, context)
    header = xml.uncommented("".join(around)[root.start :])
    return Reading(
        kind="feed",
        title=one_line(xml.content(xml.child(header, f"{prefix}title"))) or None,
        postings=postings,
        row_hashes=row_hashes,
        next=_next_page(header, document.url),
        hints=_hints(header),
        partial=not whole,
        notes=notes,
        learned=learned,
    )


class _Parts(NamedTuple):
    row_hashes: tuple[int, ...]
    fresh: list[tuple[str, int]]  # the entries that were not seen at the last check, with their hashes
    around: list[str]  # the text before, between and after the entries
    learned: bytes  # an encoded `_Run`, if the entries are one


class _Run(Struct, frozen=True, array_like=True):
    """The text from the first entry to the last. Most feeds that differ at every request differ only outside it."""

    length: int
    digest: int
    row_hashes: tuple[int, ...]


def _split(text: str, name: str, context: Context) -> _Parts:
    entries, around = xml.split(text, name)
    check_entries(len(entries))
    row_hashes = tuple(map(_row_hash, entries))
    fresh = [pair for pair in zip(entries, row_hashes, strict=True) if pair[1] not in context.seen]
    learned = b""
    if entries and not "".join(around[1:-1]).strip() and _ENTRY_END.search(entries[-1][-80:]):
        run = text[len(around[0]) : len(text) - len(around[-1])]
        learned = msgpack.encode(_Run(len(run), digest(run), row_hashes))
    return _Parts(row_hashes, fresh, around, learned)


def _as_before(text: str, name: str, context: Context) -> _Parts | None:
    """What `_split` would give, if the entries are the same to the letter as at the last check."""
    known = context.learned and msgpack.decode(context.learned, type=_Run)
    if not known or not context.seen.issuperset(known.row_hashes):
        return None
    start = xml.first_start(text, name)
    run, after = text[start : start + known.length], text[start + known.length :]
    if digest(run) != known.digest or xml.first_start(after, name) < len(after):
        return None
    return _Parts(known.row_hashes, [], [text[:start], after], context.learned)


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
