"""Where an element stands in a page: in its content, a sidebar, a menu or an advert, and within what markup."""

import re
from collections import Counter
from collections.abc import Iterable
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from monitor.read.html import Element

HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
TEMPLATE_DEPTH = 4  # a link, its heading, its card and the card's list; higher up, sections differ for no reason
WRAPPER_SHARE = 0.5  # "sidebar" or "menu-open" on something this much of the page describes the layout
ADVERT_SIZE = 1200  # something with more text, and headings, is a section that has adverts in it
LANDMARK_SIZE = 120  # rows left unclosed nest ever deeper, and must come to look alike
MOST_COLUMNS = 12  # bounds the work on a row of thousands of cells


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
    Zone.ADVERT: r"ads?|adverts?|advertisement|advertorial|adsbygoogle|anzeige|werbung|taboola|outbrain",
    Zone.MENU: r"nav|navbar|navigation|(?:sub|top|main|mega|side)?(?:menu|nav)|breadcrumbs?|pagination|pager|cookies?"
    r"|share|social|(?:site|page|global)-(?:header|footer)|^foot(?:er)?|facets?|tagcloud",
    Zone.ASIDE: r"side-?bar|sponsors?|sponsored|related|popular|trending|most-?(?:read|viewed|popular)|recommended"
    r"|similar",
}
_NAMED = [(zone, re.compile(rf"(?<![a-z\d])(?:{names})(?![a-z\d])")) for zone, names in _NAME_ZONES.items()]
# Most classes hold none of those words, and this says so in a tenth of the time.
_MAYBE_NAMED = re.compile(
    r"ad(?![a-rt-uw-z])|an?zeig|werb|tabo|outb|nav|menu|crumb|pagin|pager|cooki|share|social|header|foot|facet|tagcl"
    r"|side|spons|relat|popul|trend|most|recom|simil"
)
# Content systems put a posting's own tags in its class, and layouts say what stands beside them.
_DESCRIPTIVE = re.compile(
    r"^(?:tag|category|topic|has|with|no|is|js)-|-(?:with|no|has|without)-|(?:job|stellen)-?a|[\[:]"
    r"|^(?:container|layout|content|wrapper|row|grid)(?:--|-sidebar)"
)
_STATE = re.compile(r"odd|even|first|last|active|current|clearfix|selected|alt|on|new|featured|sticky|visited")
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]{2})")
_DIGITS = str.maketrans("", "", "0123456789")
_SIZE = etree.XPath("string-length(normalize-space())")


class Place(NamedTuple):
    zone: Zone = Zone.CONTENT
    steps: tuple[str, ...] = ()  # the innermost tags, each with its leading class
    landmark: str = ""  # the way to those from the nearest element that has a class
    in_main: bool = False
    in_item: bool = False  # here a <header> or <footer> is the item's own, not the page's
    in_heading: bool = False
    margin: bool = False  # within a sidebar or an advert, even if in a menu there

    @property
    def template(self) -> str:
        """Equal for elements that the same piece of the site's template wrote."""
        steps = " ".join(self.steps)
        return steps if "." in steps.rpartition(" ")[0] else f"{self.landmark} {steps}"


_OUTERMOST = Place()


class Places:
    """Works out each element's place once, from its parent's."""

    def __init__(self, root: Element, regions: Iterable[Element], jobs: bool) -> None:
        self._root, self._jobs = root, jobs
        self._known = dict.fromkeys(regions, Place(in_main=True, in_item=True))
        self._alike: dict[tuple[object, ...], Place] = {}  # the rows of a list repeat the same few places

    def of(self, element: Element) -> Place:
        unplaced: list[Element] = []
        node: Element | None = element
        while node is not None and node not in self._known:
            unplaced.append(node)
            node = node.getparent()
        place = _OUTERMOST if node is None else self._known[node]
        for node in reversed(unplaced):
            place = self._known[node] = self._inside(place, node)
        return place

    def _inside(self, outer: Place, element: Element) -> Place:
        tag, get = str(element.tag), element.get
        classes, name, role, rel = get("class"), get("id"), get("role"), get("rel") if tag == "a" else None
        if place := self._alike.get(key := (id(outer), tag, classes, name, role, rel)):
            return place
        zone, steps, landmark, in_main, in_item, in_heading, margin = outer
        step, guess = step_of(tag, classes), zone_named(f"{classes} {name}" if name else classes, self._jobs)
        if len(steps) == TEMPLATE_DEPTH:
            landmark, steps = steps[0] if "." in steps[0] else f"{landmark} {steps[0]}"[-LANDMARK_SIZE:], steps[1:]
        if tag == "main" or role == "main":
            zone, guess, in_main, in_item, margin = Zone.CONTENT, Zone.CONTENT, True, True, False
        elif tag == "a":
            if rel and "sponsored" in rel and not self._jobs:
                guess = Zone.ADVERT
        elif tag == "td":  # columns with no class differ only by position
            step += str(len(list(islice(element.itersiblings(preceding=True), MOST_COLUMNS))))
        elif tag in HEADINGS:
            in_heading = True
        elif tag in ("article", "li", "section", "tr"):
            in_item = True
        elif tag in ("header", "footer") and not in_item and not self._is_a_cards(element):
            guess = Zone.MENU
        if role or tag in _TAG_ZONES:
            zone = max(zone, _TAG_ZONES.get(tag, zone), _ROLE_ZONES.get(role or "", zone))
        by_markup_alone = guess <= zone and tag != "td" and (in_item or tag not in ("header", "footer"))
        if guess > zone and not self._is_layout(element, guess):
            zone = guess
        margin = margin or zone is Zone.ASIDE or zone is Zone.ADVERT
        place = Place(zone, (*steps, step), landmark, in_main, in_item, in_heading, margin)
        if by_markup_alone:
            self._alike[key] = place
        return place

    def _is_a_cards(self, band: Element) -> bool:
        """The page has one header and one footer. Cards have one each."""
        titled = band.tag == "header" and band.find("h2/a") is not None and band.find(".//ul") is None
        return titled or self._bands[band.tag, band.get("class")] > 2

    def _is_layout(self, element: Element, guess: Zone) -> bool:
        if element.tag in ("html", "body") or next(element.iter("main"), None) is not None:
            return True
        if element.tag in ("a", "li", "footer") or next(element.iter(*HEADINGS, "table"), None) is None:
            return False
        return size_of(element) > (ADVERT_SIZE if guess is Zone.ADVERT else WRAPPER_SHARE * self._size)

    @cached_property
    def _size(self) -> int:
        return size_of(self._root)

    @cached_property
    def _bands(self) -> Counter[tuple[object, str | None]]:
        return Counter((band.tag, band.get("class")) for band in self._root.iter("header", "footer"))


def size_of(element: Element) -> int:
    """The length of an element's text, measured without building it in Python."""
    return int(_SIZE(element))


@lru_cache(maxsize=4096)
def step_of(tag: str, classes: str | None) -> str:
    """A tag with its leading class, less the digits that number a row or a build."""
    for name in (classes or "").split():
        if not _STATE.fullmatch(name):
            return f"{tag}.{name.translate(_DIGITS)}"
    return tag


@lru_cache(maxsize=4096)
def zone_named(names: str | None, jobs: bool) -> Zone:
    """What an element's classes and id suggest. Among `jobs`, one that someone paid to list is still a job."""
    if not names or not _MAYBE_NAMED.search(names.lower()):
        return Zone.CONTENT
    tokens = _CAMEL.sub("-", names).lower().replace("_", "-").split()
    telling = [token for token in tokens if not _DESCRIPTIVE.search(token) and not (jobs and "sponsored" in token)]
    return next((zone for zone, pattern in _NAMED if any(map(pattern.search, telling))), Zone.CONTENT)
