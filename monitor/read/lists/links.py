"""A page's links that could lead to postings."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice

from lxml import etree

from monitor.model import SourceError
from monitor.read.html import Element, absolute
from monitor.read.lists import wording
from monitor.read.lists.addresses import NO_ADDRESS, Shape, about_jobs, shape_of
from monitor.read.lists.places import Area, Place, Places, flat_text
from monitor.read.lists.scripts import STAND_IN, Scripts, call_of, is_plain
from monitor.urls import page_of

MAX_LINKS = 50_000  # five links a row on a list of ten thousand
MOST_NOTICES = 10  # bounds the work on a page that says so over and over

_HIDDEN = etree.XPath(
    "ancestor-or-self::*[@hidden or self::template or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(concat(' ', @class), ' hid') or contains(@class, 'd-none')]"
)


class Link:
    __slots__ = ("element", "key", "order", "place", "shape", "text", "titled", "url")

    def __init__(self, element: Element, url: str | None, shape: Shape, place: Place, text: str, order: int) -> None:
        self.element, self.shape, self.place, self.text, self.order = element, shape, place, text, order
        self.url = url  # None if only a script knows
        self.key = url or f"{call_of(element)} {text}"  # equal for links to one posting
        self.titled = wording.reads_as_a_title(text)


class Page:
    def __init__(self, root: Element, base: str, url: str, scripts: Scripts, regions: Sequence[Element] = ()) -> None:
        """`regions` are the parts that the user chose to watch, if not the whole."""
        self.root, self.base, self.url, self.scripts, self.regions = root, base, url, scripts, regions
        self.title = root.findtext("head/title") or ""
        self.has_main = not regions and next(root.iter("main"), None) is not None
        self.about_jobs = about_jobs(f"{url} {self.title}".lower())
        self.shape = shape_of(url) or NO_ADDRESS
        self.places = Places(root, regions, self.about_jobs)
        self.anchors = list(dict.fromkeys(anchor for region in regions or [root] for anchor in region.iter("a")))
        if len(self.anchors) > MAX_LINKS:
            raise SourceError(f"the page has more than {MAX_LINKS:,} links; name the part to read with `select`")
        self.menu_hrefs: set[str | None] = set()  # of the anchors that `links_at` has met
        self._links: dict[int, Link | None] = {}
        self._targets: dict[str, tuple[str | None, Shape | None]] = {}

    @cached_property
    def links(self) -> list[Link]:
        return self.links_at(range(len(self.anchors)))

    def links_at(self, positions: Iterable[int]) -> list[Link]:
        """The links among these of `anchors`. Each is worked out once, and only when asked for."""
        made = self._links
        return [link for n in positions if (link := made[n] if n in made else made.setdefault(n, self._link(n)))]

    def url_of(self, anchor: Element) -> str | None:
        return self._target(anchor)[0]

    def document_at(self, anchor: Element) -> str | None:
        url, shape = self._target(anchor)
        return url if shape and shape.document else None

    @cached_property
    def says_empty(self) -> bool:
        """Whether the page says that it has nothing to list. Many carry that notice hidden, for when it is needed."""
        if not wording.says_nothing_is_listed(flat_text(self.root).replace(".", " ")):
            return False
        notices = (text for text in self.root.xpath("//text()") if wording.says_nothing_is_listed(text))
        return any(not _HIDDEN(text.getparent()) for text in islice(notices, MOST_NOTICES))

    def _target(self, anchor: Element) -> tuple[str | None, Shape | None]:
        href = anchor.get("href", "")
        if not is_plain(href) and not (href := self.scripts.href_of(anchor)):
            return None, NO_ADDRESS
        if href not in self._targets:
            url = absolute(self.base, href)
            url = url and page_of(url)
            self._targets[href] = url, shape_of(url) if url and url.rstrip("/") != self.url.rstrip("/") else None
        return self._targets[href]

    def _link(self, position: int) -> Link | None:
        anchor = self.anchors[position]
        place = self.places.of(anchor)
        if place.area is Area.MENU:
            self.menu_hrefs.add(anchor.get("href"))
            if self.has_main and not place.in_main:
                return None
        clicked = anchor.get(STAND_IN)
        text = flat_text(next(anchor.iterancestors(clicked)) if clicked else anchor)
        if text.endswith(("...", "…")):
            text = max(text, anchor.get("title", ""), key=len)
        # Style sheets call many a list a menu, but its links then have more to say than a menu's.
        if place.area is Area.MENU and not place.in_main and wording.length(text) < wording.HEADLINE_WORDS:
            return None
        url, shape = self._target(anchor)
        if not shape or (not url and not _opens_by_script(anchor, text)):
            return None
        return Link(anchor, url, shape, place, text, position)


def _opens_by_script(anchor: Element, text: str) -> bool:
    """Whether a link with no address may open a posting, and is not a tab, a button or a table of contents."""
    href = anchor.get("href")
    if call_of(anchor)[0]:
        return any(map(str.isalpha, text))
    return href is not None and (href[:1] != "#" or href in ("#", "#none")) and wording.reads_as_a_title(text)
