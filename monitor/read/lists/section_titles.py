"""Which elements of a page may head a section: a heading, a toggle, a bold line, a bullet or a table's cell."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import islice, takewhile

from monitor.documents.html import HEADINGS, INLINE_TAGS, UNSEEN_TAGS, Element, text_of
from monitor.read import phrases
from monitor.read.areas import Area, flat_text, size_of
from monitor.read.lists.links import Page
from monitor.read.lists.pieces import columns_of, pieces_of, role_captioned, role_of
from monitor.read.lists.rows import MAX_HEIGHT
from monitor.read.script_links import is_plain

TITLE_SIZE = 100  # in letters; longer is a sentence, unless it is marked as a heading
TITLE_PARTS = 20  # elements; rows left unclosed each hold the rest of the page
CAPTION_SIZE = 16  # letters

BOLD = ("b", "strong")
_KINDS = {
    **dict.fromkeys(HEADINGS, "heading"),
    **dict.fromkeys(("summary", "dt", "button", "label", "a"), "toggle"),
    **dict.fromkeys(("td", "th"), "cell"),
    **dict.fromkeys(BOLD, "bold"),
    "li": "bullet",
}
_TOGGLE = re.compile(r"(?:accordion|collapse|toggle)[\w-]*?[-_](?:head(?:er)?|trigger)\b")
_NAME = re.compile(r"(?<![a-z])name(?![\w-])")
_BESIDE_A_TITLE = ("unseen", "kicker", "location", "date", "department", "salary", "deadline")


def titles_in(page: Page) -> Iterator[tuple[Element, str]]:
    """The elements that may be titles, with their kinds. A long item that marks none has its first words for one."""
    item, columns = None, cache(columns_of)
    for element in (element for region in page.regions or [page.root] for element in region.iter()):
        kind = _cell_kind(element, columns) if element.tag in ("td", "th") else _kind_of(element, page)
        if item is not None and (element.text or "").strip():
            kind, item = kind or ("first" if item in element.iterancestors() else ""), None
        if kind and _is_brief(element) and in_content(page, element):
            item = None
            yield element, kind
        elif (element.tag == "li" or element.get("role") == "listitem") and not (element.text or "").strip():
            item = element if page.places.of(element).area is Area.CONTENT else None


def in_content(page: Page, element: Element) -> bool:
    """Whether an element is shown, and in no sidebar or menu. A box of notices may stand outside <main>."""
    tab = element.get("role") == "tab" or "tab" in (element.get("data-toggle"), element.get("data-bs-toggle"))
    placed = tab or page.places.of(element).area is Area.CONTENT
    return placed and next(element.iterancestors(*UNSEEN_TAGS), None) is None


def _kind_of(element: Element, page: Page) -> str:
    """What kind of title an element is, if any."""
    tag = str(element.tag)
    if tag in BOLD:
        return "bold" if opens_a_line(element) else ""
    if tag == "a" and not _is_a_toggle(element, page):
        return _kind_named(element.get("class", ""))
    if tag == "label" and next(element.iterancestors("form"), None) is not None:
        return ""
    return _KINDS.get(tag) or _kind_named(element.get("class", ""))


@lru_cache(maxsize=1024)
def _kind_named(classes: str) -> str:
    if _TOGGLE.search(classes):
        return "toggle"
    role = role_of(classes)
    return "named" if role == "title" or (not role and _NAME.search(classes)) else ""


def _cell_kind(cell: Element, columns_in: Callable[[Element], tuple[str, ...]]) -> str:
    """A table's titles are in the column that is headed so, or else in the first with words."""
    row, table = cell.getparent(), next(cell.iterancestors("table"), None)
    if row is None or table is None or row.tag != "tr":
        return ""
    if follows_its_caption(cell):
        return "captioned"
    if "title" in (columns := columns_in(table)) and len(columns) == len(row):
        heads = row is next(table.iter("tr")) or row.find("td") is None
        return "cell" if row.index(cell) == columns.index("title") and not heads else ""
    return "cell" if _opens_a_record(cell) else ""


def follows_its_caption(cell: Element) -> bool:
    """Whether a cell comes after "Position:", in a table that is all about one posting."""
    before = cell.getprevious()
    if before is None or cell.tag == "th" or size_of(before) > CAPTION_SIZE:
        return False
    caption, own = (flat_text(each).rstrip(":： ") for each in (before, cell))
    return not role_captioned(own) and (role_captioned(caption) == "title" or phrases.announces_openings(caption))


def _is_a_toggle(anchor: Element, page: Page) -> bool:
    """Whether a link only unfolds a part of its own page."""
    href = anchor.get("href", "")
    return (not is_plain(href) or ("#" in href and not page.link_of(anchor))) and opens_a_line(anchor)


def _opens_a_record(cell: Element) -> bool:
    """Whether a cell is the first with words in its row, and that row is not the table's headings."""
    after = cell.getnext()
    if after is None or after.tag == "th" or (_is_bold(cell) and _is_bold(after)):
        return False
    before = cell.getprevious()
    return before is None or (before.getprevious() is None and phrases.is_label(flat_text(before)))


def _is_bold(block: Element) -> bool:
    return not (block.text or "").strip() and len(block) > 0 and block[0].tag in BOLD


def opens_a_line(element: Element) -> bool:
    """Whether nothing stands before an inline element on its line, and no sentence goes on after it."""
    if (element.tail or "").strip()[:1].isalpha():
        return False
    for inline in (element, *islice(element.iterancestors(), MAX_HEIGHT)):
        before, parent = inline.getprevious(), inline.getparent()
        if inline.tag not in INLINE_TAGS or parent is None:
            break
        if before is not None:
            return before.tag not in INLINE_TAGS - {"br"} and not (before.tail or "").strip()
        if (parent.text or "").strip():
            return False
    return True


def _is_brief(element: Element) -> bool:
    most = TITLE_SIZE * (2 if element.tag in HEADINGS else 1)
    return next(islice(element.iter(), TITLE_PARTS, None), None) is None and 0 < size_of(element) <= most


def words_of(element: Element) -> str:
    """A title's first line, without the badges and facts that are set beside it."""
    if len(element) and element.find(".//button") is None:
        pieces = [p for p in pieces_of((element,)) if p.role not in _BESIDE_A_TITLE and any(map(str.isalnum, p.text))]
        line = [*pieces[:1], *takewhile(lambda piece: piece.inline and element.tag in HEADINGS, pieces[1:])]
        if line:
            return " ".join(piece.text for piece in line)
    return text_of(element).partition("\n")[0]
