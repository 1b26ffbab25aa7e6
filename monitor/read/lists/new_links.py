"""The second look: which of the links that have appeared outside a page's known rows are postings."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice

from monitor.documents.html import HEADINGS, Element
from monitor.read import phrases
from monitor.read.areas import Area, Placement, flat_text
from monitor.read.lists import features
from monitor.read.lists.choice import could_be_a_posting, is_a_banner
from monitor.read.lists.groups import MANY
from monitor.read.lists.links import Link, Page
from monitor.read.lists.rows import MAX_HEIGHT, above
from monitor.read.lists.state import Learned, href_hash, short_hash, unpack
from monitor.read.script_links import is_plain
from monitor.read.url_shapes import Family, shape_of

CARD_LINKS = 30  # a job with its firm and its skills has fewer
TITLE_RUNS = 3  # a card's title comes first, or after its date and its section


def passed_hashes(anchors: Iterable[Element]) -> Iterator[int]:
    """A link is known again by its address or its words: either may carry a token that changes at each visit."""
    for anchor in anchors:
        if is_plain(href := anchor.get("href", "")):
            yield href_hash(href)
        if phrases.length(text := flat_text(anchor)) >= phrases.HEADLINE_WORDS:
            yield short_hash(text)
        elif "?" in href:
            yield short_hash(text + href.partition("?")[0])


class PassedOver:
    """The links that earlier checks saw and did not take."""

    def __init__(self, page: Page, learned: Learned | None) -> None:
        self._page, self._hashes = page, set(unpack(learned.passed if learned else b""))
        self.listed = set(unpack(learned.listed if learned else b""))  # the links that the last check did take

    def has_any(self, anchors: Iterable[Element]) -> bool:
        return not self._hashes.isdisjoint(passed_hashes(anchors))

    def is_new(self, link: Link) -> bool:
        """Known words at a new address are an old link with a new token, unless the old one still stands beside it."""
        anchor = link.element
        if not self.has_any([anchor]):
            return True
        if not is_plain(anchor.get("href", "")) or self._has_address(anchor):
            return False
        return any(self._page.places.of(twin) == link.place for twin in self._standing.get(link.text, ()))

    def card_of(self, link: Link) -> Element:
        """What has come with a new link: the largest element around it in which no link is an old one."""
        card = link.element
        for parent in islice(card.iterancestors(), 2 * MAX_HEIGHT):
            anchors = list(islice(parent.iter("a"), CARD_LINKS + 1))
            if parent.tag in ("main", "body") or len(anchors) > CARD_LINKS or any(map(self._is_old, anchors)):
                break
            card = parent
        return card

    def has_kin(self, link: Link, card: Element) -> bool:
        """Whether a new link's card has joined older links with its kind of URL."""
        old = filter(self._has_address, islice(above(card, 1).iter("a"), CARD_LINKS))
        shapes = (shape_of(self._page.url_of(anchor) or "") for anchor in old)
        return any(shape and shape.home == link.shape.home for shape in shapes)

    def _is_old(self, anchor: Element) -> bool:
        return self._has_address(anchor) or short_hash(self._page.url_of(anchor) or "") in self.listed

    @cached_property
    def _standing(self) -> dict[str, list[Element]]:
        """The known links that are still on the page, by their words."""
        found: dict[str, list[Element]] = {}
        for anchor in filter(self._has_address, self._page.anchors):
            found.setdefault(self._page.text_of(anchor), []).append(anchor)
        return found

    def _has_address(self, anchor: Element) -> bool:
        return href_hash(anchor.get("href", "")) in self._hashes


def newcomers(links: list[Link], page: Page, learned: Learned) -> set[Link]:
    """Of links that are in no row, the new ones that have a posting's words or URL, or a card that reads as one."""
    return set(filter(_SecondLook(page, learned).takes, links))


class _SecondLook:
    def __init__(self, page: Page, learned: Learned) -> None:
        self._page, self._learned = page, learned
        self._family, self._passed = Family(learned.homes), PassedOver(page, learned)
        self._main = learned.layouts[0] if learned.layouts else None
        self._never_listed = not (self._main or learned.unlinked or learned.data_key)

    def takes(self, link: Link) -> bool:
        if link.place.area > Area.SIDEBAR and not self._is_misnamed(link):
            return False
        new = self._passed.is_new(link) and not is_a_banner(link, self._page, self._family)
        return new and self._looks_like_a_posting(link)

    def _is_misnamed(self, link: Link) -> bool:
        """Whether a link outside the content may be a posting all the same.

        A front page lists the whole site's news, so the headlines in its menus are its own too.
        """
        own, front_page = link.place.area, self._page.url.rstrip("/").count("/") == 2
        if self._never_listed:  # nothing shows yet what the page calls its list
            return own is Area.MENU and link.titled and link.shape.specific
        area = self._main.area if self._main else Area.CONTENT
        return own is area > Area.CONTENT or (own is Area.MENU and link.place.in_heading and front_page)

    def _is_content(self, place: Placement) -> bool:
        """The content is also wherever the main list stands, whatever the markup calls that."""
        main = self._main
        return self._page.is_content(place) or bool(main and (place.area, place.in_main) == (main.area, main.in_main))

    def _looks_like_a_posting(self, link: Link) -> bool:
        page, learned, related = self._page, self._learned, self._family.holds(link.shape)
        if link.titled and (related or self._never_listed) and self._is_misnamed(link):
            return True
        card = self._passed.card_of(link)
        runs, only_jobs = features.runs_of((card,)), learned.sure and page.about_jobs
        if features.in_a_sentence(link) or (only_jobs and not (related or features.is_job(link, runs, page))):
            return False
        if not self._is_content(link.place):  # there, the list's own kind of URL is "Most read" or "Related"
            in_a_box = link.titled and link.shape.specific and _is_in_a_news_box(link, self._passed)
            return not related and (in_a_box or _is_a_dated_card(link, card, runs))
        known = related or (link.titled and link.shape.home in learned.homes)
        return known or could_be_a_posting(link, self._family) or self._has_a_postings_card(link, card, runs)

    def _has_a_postings_card(self, link: Link, card: Element, runs: list[str]) -> bool:
        """Until the page has a sure list or a long one, any link to its own site will do."""
        shape, young = link.shape, not self._learned.sure and len(self._passed.listed) < MANY
        plain = young and shape.host == self._page.shape.host and len(link.text) > 2
        marked = shape.specific or next(card.iter(*HEADINGS), None) is not None
        titled = marked and any(map(phrases.reads_as_a_title, runs[:TITLE_RUNS]))
        covers = bool(runs) and not link.text and len(link.element) == 0  # an empty link makes its card clickable
        by_url = shape.specific and (covers or self._passed.has_kin(link, card))
        return not shape.general and (plain or titled or by_url)


def _is_in_a_news_box(link: Link, passed: PassedOver) -> bool:
    """A box of notices dates them, or keeps the older ones beside the new. One of teasers changes them all."""
    item = next(link.element.iterancestors("li", "tr", "article", "p", "dd"), link.element)
    others = (
        anchor
        for sibling in (item.getnext(), item.getprevious())
        if sibling is not None
        for anchor in sibling.iter("a")
    )
    return phrases.has_a_date(flat_text(item)) or passed.has_any(others)


def _is_a_dated_card(link: Link, card: Element, runs: list[str]) -> bool:
    headed = next(card.iter(*HEADINGS), None) is not None
    return headed and not link.shape.general and any(map(phrases.is_date, runs[:TITLE_RUNS]))
