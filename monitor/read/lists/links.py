"""A page's links that could lead to postings."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from lxml import etree

from monitor.model import SourceError
from monitor.read.html import Element, absolute
from monitor.read.lists.addresses import Shape, about_jobs, address, shape_of
from monitor.read.lists.places import Place, Places, Zone
from monitor.read.lists.wording import says_nothing_is_listed

MAX_LINKS = 50_000  # five links a row on a list of ten thousand
LONG_MENU = 20  # links; a shorter menu costs little, and may hold the way to the next page
MOST_NOTICES = 10  # bounds the work on a page that says so over and over

_HIDDEN = etree.XPath(
    "ancestor-or-self::*[@hidden or self::template or contains(translate(@style, ' ', ''), 'display:none')"
    " or contains(concat(' ', @class), ' hid') or contains(@class, 'd-none')]"
)
_BANDS = ("header", "footer", "nav")
_LINKS = etree.XPath("count(descendant-or-self::a[@href])")
_HOLDS_MAIN_OR_PAGER = etree.XPath("boolean(.//main | .//@role[. = 'main'] | .//a[@rel = 'next' or . = 2])")
_OPENS = re.compile(r"""(?:\bopen\(|location(?:\.href)?\s*=)\s*['"]([^'"]+)['"]\s*+(?!\+)""")


@dataclass(slots=True, eq=False)
class Link:
    element: Element
    url: str
    shape: Shape
    place: Place
    order: int


class Page:
    def __init__(self, root: Element, base: str, url: str, regions: Sequence[Element] = ()) -> None:
        """`regions` are the parts that the user chose to watch, if not the whole."""
        self.root, self.base, self.url = root, base, url
        self.title = root.findtext("head/title") or ""
        self.has_main = next(root.iter("main"), None) is not None
        self.about_jobs = about_jobs(f"{url} {self.title}".lower())
        own = shape_of(url)
        self.host = own and own.host
        self.home = own and own.home  # the form and folder of its own URL, which its filters share
        self.place = Places(root, regions, self.about_jobs).of
        self.selected = bool(regions)
        self.links: list[Link] = []
        self.by_url: dict[str, list[Link]] = {}
        anchors = dict.fromkeys(anchor for region in regions or [root] for anchor in region.iter("a"))
        if len(anchors) > MAX_LINKS:
            raise SourceError(f"the page has more than {MAX_LINKS:,} links; name the part to read with `select`")
        self.menus = self._site_menus() if self.has_main and not regions else []
        shed = {anchor for menu in self.menus for anchor in menu.iter("a")}
        self._menu_links = list(shed)
        self.anchors = [anchor for anchor in anchors if anchor not in shed]
        for anchor in self.anchors:
            self._add(anchor)

    def _site_menus(self) -> list[Element]:
        """The long menus beside <main>. They hold most of a page's links, and none needs a closer look."""
        bands = (band for band in self.root.iter(*_BANDS) if next(band.iterancestors(*_BANDS), None) is None)
        long = (band for band in bands if count_links(band) > LONG_MENU and not _HOLDS_MAIN_OR_PAGER(band))
        return [band for band in long if self.place(band).zone is Zone.MENU and not self.place(band).in_main]

    @cached_property
    def in_menus(self) -> set[str]:
        urls = (absolute(self.base, href) for link in self._menu_links if (href := href_of(link)))
        return {address(url) for url in urls if url}

    @cached_property
    def says_empty(self) -> bool:
        """Whether the page says that it has nothing to list. Many carry that notice hidden, for when it is needed."""
        notices = (text for text in self.root.xpath("//text()") if says_nothing_is_listed(text))
        return any(not _HIDDEN(text.getparent()) for text in islice(notices, MOST_NOTICES))

    def _add(self, anchor: Element) -> None:
        href = href_of(anchor)
        url = href and absolute(self.base, href)
        if not url or (url := address(url)).rstrip("/") == self.url.rstrip("/"):
            return
        place = self.place(anchor)
        if place.zone is Zone.MENU:
            self._menu_links.append(anchor)
            if self.has_main and not place.in_main:
                return
        twins = self.by_url.get(url)
        if shape := twins[0].shape if twins else shape_of(url):
            self.links.append(Link(anchor, url, shape, place, len(self.links)))
            self.by_url.setdefault(url, []).append(self.links[-1])


def count_links(element: Element) -> int:
    return int(_LINKS(element))


def href_of(anchor: Element) -> str:
    """Where a link leads. Older sites open a posting from a script: onclick="window.open('/news/7.html')"."""
    href = anchor.get("href", "")
    if href and (href.startswith(("#/", "#!/")) or not href.startswith(("javascript:", "#"))):
        return href
    found = _OPENS.search(anchor.get("onclick", "") + href)
    return found[1] if found else ""
