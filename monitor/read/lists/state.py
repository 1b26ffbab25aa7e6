"""What is remembered of a list between checks."""

from array import array
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple
from urllib.parse import unquote
from zlib import crc32

from lxml import etree
from msgspec import Struct, msgpack

from monitor.documents.html import Element
from monitor.model import Reading, Source
from monitor.read.areas import Area, step_of
from monitor.read.template import Template
from monitor.read.url_shapes import Home

MOST_LAYOUTS = 40  # a busy front page has half as many
MOST_HOMES = 8  # kinds of URL
MOST_FORMER = 200  # links that have left the page, and are still known if a carousel brings them back


class Layout(Struct, frozen=True, array_like=True):
    """How to find one group's rows again."""

    keys: frozenset[int]  # its links' templates
    area: Area
    height: int  # how far above its links the rows stand
    settled: bool  # there were enough rows to be sure of that
    home: Home | None = None  # the only kind of URL that it has, where other links share its markup
    labels: frozenset[str] = frozenset()  # words that it puts on every row's link
    skipped: frozenset[int] = frozenset()  # links in the same markup that were there at first, and are no postings
    in_main: bool = False  # it stands within <main>


class Fingerprint(Struct, frozen=True, array_like=True):
    """How to tell that the rows have not changed."""

    heights: dict[int, int]  # the position of each posting's link, and how far above it the hashed markup begins
    digest: int
    pager: frozenset[int]  # the positions of the pager's links


class Volatile(NamedTuple):
    """A chunk of markup that changes from visit to visit."""

    gap: int  # the number of steady bytes before it
    is_read: bool  # its text and addresses may decide the reading


class Outline(Struct, frozen=True, array_like=True):
    """What shows from a page's bytes, without a parse, that it reads as it did."""

    digest: int
    volatile: tuple[Volatile, ...]
    reading: Reading  # without its postings


class Learned(Struct, frozen=True, array_like=True):
    selectors: int  # what was learned under other selectors says nothing about these
    frame: Template  # the page around its rows
    bulk: int = 0  # the number of elements around the rows, when last there were any
    layouts: tuple[Layout, ...] = ()  # the main list's first
    homes: tuple[Home, ...] = ()  # the kinds of URL that the postings have
    sure: bool = False  # the main list was convincing
    static: bytes = b""  # the positions, as `Page.positions` gives them, of the links that are no postings
    passed: bytes = b""  # and their addresses and words, which tell a link that has moved from a new one
    rows: dict[int, int] = {}  # each row's markup, hashed, and the row hash that it was read as, in order
    fingerprint: Fingerprint | None = None
    data_key: str = ""  # where in the page's data the postings were, if they were there
    unlinked: bool = False  # the postings had no links to tell them apart
    chunks: bytes = b""  # a short hash of each chunk of the markup
    outline: Outline | None = None
    listed: bytes = b""  # the postings' links, hashed
    title_templates: tuple[str, ...] = ()  # the pieces of the site's template that have written openings' titles
    passed_titles: bytes = b""  # a careers page's other titles, hashed


def short_hash(text: str) -> int:
    return crc32(text.encode(errors="replace"))


def href_hash(href: str) -> int:
    """The same however much of the address its site has escaped."""
    return short_hash(unquote(href))


def selectors_of(source: Source) -> int:
    return short_hash(repr((source.select, source.ignore, source.items, source.fields, source.timezone)))


def recall(learned: bytes, source: Source) -> Learned | None:
    found = msgpack.decode(learned, type=Learned) if learned else None
    return found if found and found.selectors == selectors_of(source) else None


def pack(hashes: Iterable[int]) -> bytes:
    return array("I", dict.fromkeys(hashes)).tobytes()


def unpack(packed: bytes) -> "array[int]":
    return array("I", packed)


def around(root: Element, rows: Collection[Element]) -> Iterator[Element]:
    """The elements outside the rows: the part of a page that stays as postings come and go."""
    walk = etree.iterwalk(root, events=("start",))
    for _, element in walk:
        if element in rows or element.tag in ("head", "select", "svg"):
            walk.skip_subtree()
        else:
            yield element


def frame_of(elements: Collection[Element]) -> Template:
    kinds = {(element.tag, element.get("class")) for element in elements}
    return Template.of((step_of(str(tag), classes) for tag, classes in kinds), 0)
