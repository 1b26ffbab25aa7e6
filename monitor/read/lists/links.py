"""A page's links that could lead to postings."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice, takewhile
from zlib import crc32

from lxml import etree

from monitor.documents.html import Element, absolute
from monitor.model import SourceError
from monitor.read import phrases
from monitor.read.areas import Area, Placement, Placements, flat_text
from monitor.read.script_links import STAND_IN, Scripts, call_of, is_plain
from monitor.read.url_shapes import NO_ADDRESS, Shape, about_jobs, shape_of, shape_of_a_scan
from monitor.urls import page_of, tidy

MAX_LINKS = 50_000  # five links a row on a list of ten thousand
MOST_NOTICES = 10  # bounds the work on a page that says so over and over

_HOLDS_MAIN = etree.XPath("boolean(.//main | .//@role[. = 'main'])")
_HIDDEN = etree.XPath(
    "ancestor-or-self::*[@hidden or self::template or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(concat(' ', @class), ' hid') or contains(@class, 'd-none')]"
)


class Link:
    __slots__ = ("element", "key", "order", "place", "shape", "text", "titled", "url")

    def __init__(
        self, element: Element, url: str | None, shape: Shape, place: Placement, text: str, order: int
    ) -> None:
        self.element, self.shape, self.place, self.text, self.order = element, shape, place, text, order
        self.url = url  # None if only a script knows
        self.key = url or f"{call_of(element)} {text}"  # equal for links to one posting
        self.titled = phrases.reads_as_a_title(text)


class Page:
    def __init__(self, root: Element, base: str, url: str, scripts: Scripts, regions: Sequence[Element] = ()) -> None:
        """`regions` are the parts that the user chose to watch, if not the whole."""
        self.root, self.base, self.url, self.scripts, self.regions = root, base, url, scripts, regions
        self.title = root.findtext("head/title") or ""
        self.has_main = not regions and next(root.iter("main"), None) is not None
        self.about_jobs = about_jobs(f"{url} {self.title}".lower())
        self.shape = shape_of(tidy(url)) or NO_ADDRESS
        self.places = Placements(root, regions, self.about_jobs)
        self.anchors = list(dict.fromkeys(anchor for region in regions or [root] for anchor in region.iter("a")))
        if len(self.anchors) > MAX_LINKS:
            raise SourceError(f"the page has more than {MAX_LINKS:,} links; name the part to read with `select`")
        self.menu_hrefs: set[str | None] = set()  # the addresses of the menus' anchors that `links_at` has met
        self._in_menus: set[Element] = set()  # the anchors of each menu outside <main> that it has met
        self._links: dict[int, Link | None] = {}
        self._texts: dict[Element, str] = {}
        self._urls: dict[str | Element, str | None] = {}
        self._shapes: dict[str, Shape | None] = {}

    @cached_property
    def links(self) -> list[Link]:
        return self.links_at(range(len(self.anchors)))

    @cached_property
    def positions(self) -> list[int]:
        """A hash of each anchor and the one before it. One that moves to another part of the page gets a new hash."""
        hashes, before = [], ""
        for anchor in self.anchors:
            href = anchor.get("href") or "#"
            if href[0] in "#jJ":  # the address says nothing of where a script leads
                href = f"{anchor.values()}{self.text_of(anchor)}"
            hashes.append(crc32(f"{before} {href} {anchor.text}".encode(errors="replace")))
            before = href
        return hashes

    def links_at(self, positions: Iterable[int]) -> list[Link]:
        """The links among these of `anchors`. Each is worked out once, and only when asked for."""
        made = self._links
        return [link for n in positions if (link := made[n] if n in made else made.setdefault(n, self._link(n)))]

    def link_of(self, anchor: Element) -> Link | None:
        number = self._numbers.get(anchor)
        return None if number is None else next(iter(self.links_at([number])), None)

    @cached_property
    def _numbers(self) -> dict[Element, int]:
        return {anchor: number for number, anchor in enumerate(self.anchors)}

    @cached_property
    def by_id(self) -> dict[str, Element]:
        return {name: element for element in self.root.iter() if (name := element.get("id"))}

    def headings_before(self, anchor: Element) -> list[Element]:
        """The page's main headings that begin before a link."""
        headings, counts = self._headings
        return headings[: counts[anchor]]

    @cached_property
    def _headings(self) -> tuple[list[Element], dict[Element, int]]:
        headings: list[Element] = []
        counts = {}  # of the headings before each anchor
        for element in self.root.iter("a", "h1", "h2", "h3"):
            if element.tag == "a":
                counts[element] = len(headings)
            else:
                headings.append(element)
        return headings, counts

    def is_content(self, place: Placement) -> bool:
        return place.area is Area.CONTENT and (place.in_main or not self.has_main)

    def text_of(self, anchor: Element) -> str:
        """A link's words. One that stands in for a clicked element has that element's."""
        if (text := self._texts.get(anchor)) is None:
            text = flat_text(anchor)
            if not text and (clicked := anchor.get(STAND_IN)):
                text = flat_text(next(anchor.iterancestors(clicked), anchor))
            if text.endswith(("...", "…")):
                text = max(text, anchor.get("title", ""), key=len)
            self._texts[anchor] = text
        return text

    def url_of(self, anchor: Element) -> str | None:
        href = anchor.get("href", "")
        key = href if is_plain(href) else anchor
        if key not in self._urls:
            href = self.scripts.href_of(anchor) if key is anchor else href
            self._urls[key] = (url := absolute(self.base, href)) and page_of(url) if href else None
        return self._urls[key]

    @cached_property
    def says_empty(self) -> bool:
        """Whether the page says that it has nothing to list. Many carry that notice hidden, for when it is needed."""
        if not phrases.says_nothing_is_listed(flat_text(self.root).replace(".", " ")):
            return False
        notices = (text for text in self.root.xpath("//text()") if phrases.says_nothing_is_listed(text))
        return any(not _HIDDEN(text.getparent()) for text in islice(notices, MOST_NOTICES))

    def _is_in_a_new_menu(self, anchor: Element) -> bool:
        """Menus hold most of a page's links, so a menu's first link settles the place of the rest."""
        place = self.places.of(anchor)
        if place.area is not Area.MENU:
            return False
        self.menu_hrefs.add(anchor.get("href"))
        if not place.in_main:
            around = takewhile(lambda outer: self.places.of(outer).area is Area.MENU, anchor.iterancestors())
            menu = [anchor, *around][-1]
            anchors = [anchor] if _HOLDS_MAIN(menu) else list(menu.iter("a"))
            self._in_menus.update(anchors)
            self.menu_hrefs.update(each.get("href") for each in anchors)
        return not place.in_main

    def _link(self, position: int) -> Link | None:
        anchor = self.anchors[position]
        in_menu = anchor in self._in_menus or self._is_in_a_new_menu(anchor)
        if in_menu and self.has_main:
            return None
        text = self.text_of(anchor)
        # Style sheets call many a list a menu, but its links then have more to say than a menu's.
        if in_menu and phrases.length(text) < phrases.HEADLINE_WORDS:
            return None
        place = self.places.of(anchor)
        if not (url := self.url_of(anchor)):
            return Link(anchor, None, NO_ADDRESS, place, text, position) if _opens_by_script(anchor, text) else None
        if url not in self._shapes:
            self._shapes[url] = None if url.rstrip("/") == self.url.rstrip("/") else shape_of(url)
        shape = self._shapes[url] or (shape_of_a_scan(url) if text else None)
        return Link(anchor, url, shape, place, text, position) if shape else None


def _opens_by_script(anchor: Element, text: str) -> bool:
    """Whether a link with no address may open a posting, and is not a tab, a button or a table of contents."""
    href = anchor.get("href")
    if is_plain(href or "") or not any(map(str.isalpha, text)):  # mailto:, tel: or an icon
        return False
    if call_of(anchor)[0]:
        return True
    return href is not None and (href[:1] != "#" or href in ("#", "#none")) and phrases.reads_as_a_title(text)
