"""Telling that a page lists just what it listed before, without finding its rows afresh.

The rows' markup must be the same to the byte, and in the same place, and no other link may be one that a full
reading would consider. Any doubt costs a full reading, never a posting.
"""

from collections.abc import Collection

from lxml import etree

from monitor.documents.html import Element
from monitor.read.lists.gather import Entry
from monitor.read.lists.groups import key_of
from monitor.read.lists.links import Page
from monitor.read.lists.new_links import newcomers
from monitor.read.lists.rows import above
from monitor.read.lists.state import Fingerprint, Learned
from monitor.read.script_links import is_plain
from monitor.text import digest


def fingerprint_of(page: Page, entries: list[Entry], pager: list[Element], setting: str) -> Fingerprint:
    """What to know the same rows by. `setting` is whatever else the reading of the rows depends on."""
    heights = {page.positions[entry.link.order]: _height(entry) for entry in entries}
    turning = (position for position, anchor in zip(page.positions, page.anchors, strict=True) if anchor in pager)
    return Fingerprint(heights, _digest(page, heights, _blocks(page, heights), setting), frozenset(turning))


def _blocks(page: Page, heights: dict[int, int]) -> Collection[Element]:
    anchors = zip(page.anchors, page.positions, strict=True)
    return dict.fromkeys(above(anchor, heights[position]) for anchor, position in anchors if position in heights)


def lists_around(page: Page, known: Fingerprint) -> set[Element]:
    return {above(block, 1) for block in _blocks(page, known.heights)}


def _height(entry: Entry) -> int:
    """How far above its link the markup that decides a row begins: at a table's headings, or around bare rows."""
    chain = [entry.link.element, *entry.link.element.iterancestors()]
    core = next(n for n, element in enumerate(chain) if element in entry.row)
    if chain[core].tag == "tr":
        return next((n for n, element in enumerate(chain) if n > core and element.tag == "table"), core + 1)
    return core + (chain[core].tag not in ("li", "div", "article", "section"))


def _digest(page: Page, heights: dict[int, int], blocks: Collection[Element], setting: str) -> int:
    parts = [f"{setting} {page.has_main} {page.about_jobs}".encode(errors="replace")]
    # Where a link leads by script depends on a function that stands outside its row.
    scripted = (a for a, position in zip(page.anchors, page.positions, strict=True) if position in heights)
    parts += (str(page.url_of(a)).encode(errors="replace") for a in scripted if not is_plain(a.get("href", "")))
    for block in blocks:
        parts.append(etree.tostring(block, encoding="utf-8", with_tail=False))
        parts.append(repr(page.places.of(block)).encode(errors="replace"))
    # A row with no link may have joined the others.
    parts += (str(len(around)).encode() for around in dict.fromkeys(above(block, 1) for block in blocks))
    return digest(b"\0".join(parts))


def other_anchors(page: Page, learned: Learned, unknown: list[int], setting: str) -> list[Element] | None:
    """If the rows are as they were, the rest of the `unknown` anchors, among which the pager is. Otherwise None."""
    if not (known := learned.fingerprint):
        return None
    blocks = _blocks(page, known.heights)
    if _digest(page, known.heights, blocks, setting) != known.digest:
        return None
    others = [n for n in unknown if page.positions[n] not in known.heights]
    links = page.links_at(n for n in others if page.positions[n] not in known.pager)
    keys = {key for layout in learned.layouts for key in layout.keys}
    lists = {block.getparent() for block in blocks}  # a link in one of these may be an odd row's
    if any(key_of(link.place) in keys or not lists.isdisjoint(link.element.iterancestors()) for link in links):
        return None
    return None if newcomers(links, page, learned) else [page.anchors[n] for n in others]
