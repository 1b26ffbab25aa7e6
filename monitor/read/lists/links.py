"""A page's links, each with the part of the page that it is in and the markup around it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from lxml import etree

from monitor.model import SourceError
from monitor.read.html import Element, absolute
from monitor.read.lists.addresses import Shape, about_jobs, address, shape_of

MAX_LINKS = 50_000  # five links a row on a list of ten thousand
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TEMPLATE_DEPTH = 4  # a link, its heading, its card and the card's list; higher up, sections differ for no reason
WRAPPER_SHARE = 0.5  # "has-sidebar" or "menu-open" on something this much of the page describes the layout


class Zone(IntEnum):
    """From the likeliest place for postings to the least."""

    CONTENT = 0
    ASIDE = 1
    MENU = 2
    ADVERT = 3


_TAG_ZONES = {"aside": Zone.ASIDE, "nav": Zone.MENU, "menu": Zone.MENU, "dialog": Zone.MENU}
_ROLE_ZONES = dict.fromkeys(("navigation", "banner", "contentinfo", "menu", "menubar", "dialog"), Zone.MENU)
_ROLE_ZONES["complementary"] = Zone.ASIDE
_NAME_ZONES = {
    Zone.ADVERT: r"ads?|advert|adverts|advertisement|advertorial|adsbygoogle|anzeige|werbung|taboola|outbrain",
    Zone.MENU: r"nav|navbar|navigation|\w*menu|(?:sub|top|main)nav|breadcrumbs?|pagination|pager|cookies?|share|social"
    r"|(?:site|page|global)-(?:header|footer)|^(?:footer|foot)|facets?|tagcloud",
    Zone.ASIDE: r"side-?bar|sponsors?|sponsored|promo|related|popular|trending|most-?(?:read|viewed|popular)|recommended|similar",
}
_NAMED = [(zone, re.compile(rf"(?<![a-z\d])(?:{names})(?![a-z\d])")) for zone, names in _NAME_ZONES.items()]
# Content systems put a posting's own tags in its class, and layouts say what stands beside them.
_DESCRIPTIVE = re.compile(
    r"^(?:tag|category|topic|has|with|no|is|js)-|-(?:with|no|has|without)-|(?:job|stellen)-?a|[\[:]"
)
_STATE = re.compile(r"odd|even|first|last|active|current|clearfix|selected|alt|on|new|featured|sticky|visited")
_SIZE = etree.XPath("string-length(normalize-space())")


class Place(NamedTuple):
    zone: Zone = Zone.CONTENT
    steps: tuple[str, ...] = ()  # the innermost tags, each with its leading class
    landmark: str = ""  # the nearest named element above those
    in_main: bool = False
    in_item: bool = False  # here a <header> or <footer> is the item's own, not the page's
    heading: Element | None = None
    margin: bool = False  # within a sidebar or an advert, even if in a menu there


@dataclass(slots=True, eq=False)
class Link:
    element: Element
    url: str
    shape: Shape
    place: Place
    template: str  # equal for links that the same piece of the site's template wrote
    order: int


class Page:
    """The links that could lead to postings."""

    def __init__(self, root: Element, base: str, url: str, regions: Sequence[Element] = ()) -> None:
        """`regions` are the parts that the user chose to watch, if not the whole."""
        self.root, self.base, self.url = root, base, url
        self._places: dict[Element, Place] = dict.fromkeys(regions, Place(in_main=True, in_item=True))
        self._main = next(root.iter("main"), None)
        self.has_main = self._main is not None
        self.about_jobs = about_jobs(f"{url} {root.findtext('head/title')}".lower())
        self._size = 0
        self.links: list[Link] = []
        self.by_url: dict[str, list[Link]] = {}
        self.in_menus: set[str] = set()
        anchors = list(dict.fromkeys(anchor for region in regions or [root] for anchor in region.iter("a")))
        if len(anchors) > MAX_LINKS:
            raise SourceError(f"the page has more than {MAX_LINKS:,} links; name the part to read with `select`")
        for anchor in anchors:
            self._add(anchor)

    def _add(self, anchor: Element) -> None:
        href = href_of(anchor)
        url = href and absolute(self.base, href)
        if not url or (url := address(url)).rstrip("/") == self.url.rstrip("/"):
            return
        place = self.place(anchor)
        if place.zone is Zone.MENU:
            self.in_menus.add(url)
            if self._main is not None and not place.in_main:
                return
        if not (shape := shape_of(url)):
            return
        classed = any("." in step for step in place.steps[:-1])
        link = Link(
            anchor, url, shape, place, " ".join((("" if classed else place.landmark), *place.steps)), len(self.links)
        )
        self.links.append(link)
        self.by_url.setdefault(url, []).append(link)

    def place(self, element: Element) -> Place:
        unplaced: list[Element] = []
        node: Element | None = element
        while node is not None and node not in self._places:
            unplaced.append(node)
            node = node.getparent()
        place = Place() if node is None else self._places[node]
        for node in reversed(unplaced):
            place = self._places[node] = self._inside(place, node)
        return place

    def _inside(self, outer: Place, element: Element) -> Place:
        zone, steps, landmark, in_main, in_item, heading, margin = outer
        tag, name, role = str(element.tag), element.get("id"), element.get("role")
        step, guess = named(tag, element.get("class"), self.about_jobs)
        if tag == "td":  # columns with no class differ only by position
            step += str(sum(1 for _ in zip(element.itersiblings(preceding=True), range(9), strict=False)))
        if name:
            guess = max(guess, named(tag, name, self.about_jobs)[1])
        if len(steps) == TEMPLATE_DEPTH:
            landmark, steps = steps[0] if "." in steps[0] else landmark, steps[1:]
        if tag == "main" or role == "main":
            zone, in_main, in_item, margin = Zone.CONTENT, True, True, False
        elif tag in HEADINGS:
            heading = element
        elif tag in ("article", "li", "section", "tr"):
            in_item = True
        elif tag in ("header", "footer") and not in_item:
            guess = Zone.MENU
        zone = max(zone, _TAG_ZONES.get(tag, zone), _ROLE_ZONES.get(role or "", zone))
        if tag == "a" and "sponsored" in element.get("rel", "") and not self.about_jobs:
            zone = Zone.ADVERT
        if guess > zone and not self._wraps_page(element):
            zone = guess
        margin = margin or zone in (Zone.ASIDE, Zone.ADVERT)
        return Place(zone, (*steps, step), landmark, in_main, in_item, heading, margin)

    def _wraps_page(self, element: Element) -> bool:
        if element.tag in ("html", "body", "main"):
            return True
        if element.tag in ("a", "li"):
            return False
        if self._main is not None and not self.place(element.getparent()).in_main:
            return next(element.iter("main"), None) is not None
        self._size = self._size or size_of(self.root)
        return (
            size_of(element) > WRAPPER_SHARE * self._size and next(element.iter(*HEADINGS, "table"), None) is not None
        )


def size_of(element: Element) -> int:
    """The length of an element's text, measured without building it in Python."""
    return int(_SIZE(element))


@lru_cache(maxsize=4096)
def named(tag: str, classes: str | None, jobs: bool) -> tuple[str, Zone]:
    """A tag with its leading class, and the zone that its classes suggest."""
    tokens = re.sub(r"(?<=[a-z])(?=[A-Z][a-z]{2})", "-", classes or "").lower().replace("_", "-").split()
    leading = next((token for token in tokens if not _STATE.fullmatch(token)), "")
    telling = [token for token in tokens if not _DESCRIPTIVE.search(token)]
    if jobs:  # a job that someone paid to list is still a job
        telling = [token for token in telling if "sponsored" not in token and "promo" not in token]
    zone = next((zone for zone, names in _NAMED if any(map(names.search, telling))), Zone.CONTENT)
    return tag + (leading and "." + re.sub(r"\d+", "", leading)), zone


def href_of(anchor: Element) -> str:
    """Where a link leads. Older sites open a posting from a script: onclick="window.open('/news/7.html')"."""
    href = anchor.get("href", "")
    if href and (href.startswith(("#/", "#!/")) or not href.startswith(("javascript:", "#"))):
        return href
    script = anchor.get("onclick", "") + href
    found = re.search(r"""(?:\bopen\(|location(?:\.href)?\s*=)\s*['"]([^'"]+)['"]\s*(?!\s|\+)""", script)
    return found[1] if found else ""
