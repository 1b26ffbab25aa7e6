"""Finding a list's following page."""

import re
from collections.abc import Collection, Iterator
from itertools import islice

from monitor.read.html import Element, absolute
from monitor.read.lists.addresses import address, site_of
from monitor.read.lists.links import Page

PAGER_HEIGHT = 3  # a > span > li > ul
PAGER_TEXT = 30  # letters; a longer link is a headline

_NEXT = re.compile(
    r"(?:go to |show |view )?(?:the )?(?:next|older)(?: (?:page|posts|entries|articles|stories|results|jobs|news|\d+))*"
    r"|nächste(?: seite)?|weiter|vor(?:wärts)?|ältere(?: \w+)?|(?:page )?suivante?|(?:página )?(?:siguiente|seguinte)"
    r"|pr[oó]xim[ao](?: página)?|(?:pagina )?successiv[aoi]|avanti|volgende(?: pagina)?|nästa|neste|næste"
    r"|następna|další|следующая(?: страница)?|далее|вперед|[下后後]一?[页頁]|次へ|次のページへ?|다음(?: ?페이지)?"
)
_MORE = re.compile(r"(?:load|show|view|see)? ?more(?: \w+)?|mehr(?: \w+)?|(?:加载|查看)?更多")
_BACK = re.compile(r"prev|newer|\bback\b|zurück|vorherige|précédent|anterior|上一?[页頁]|前へ|이전")
_NEXT_CLASS = re.compile(r"(?<![a-z])next(?![a-z])|nextpage|pagenext", re.I)
_NOT_A_PAGER = re.compile(r"calend|kalend|datepick|month|carousel|slide|swiper|slick|gallery|comment", re.I)
_CALENDAR = re.compile(
    r"[?&](?:(?:month|year|week|day)=\w+|(?:\w*date|cal\w*|m)=\d{4}[\d-]*)|/(?:19|20)\d\d[/-]\d\d?(?:[/-]\d\d?)?/?(?:$|\?)"
)
_PAGE_NUMBER = re.compile(r"(?:\b|_)(?:page\w{0,6}|p|pg|pn|seite|start|offset|from|index|list)[=/_-]?(\d{1,6})\b", re.I)
_ARROWS = " <>«»‹›←→⟶❯▶►.…[]"


def next_page(page: Page, postings: Collection[str | None]) -> str | None:
    """`postings` are this page's URLs: an article's "Next" leads to another article."""
    taken = {link.element for link in page.links if link.url in postings}
    for _, element in sorted(_offers(page, taken), key=lambda offer: offer[0]):
        url = absolute(page.base, element.get("href", ""))
        if not url or (url := address(url)) == address(page.url) or url in postings:
            continue
        if site_of(url) == site_of(page.url) and not _goes_back(url, page.url) and not _is_widget(element, url, page):
            return url
    return None


def _offers(page: Page, taken: Collection[Element]) -> Iterator[tuple[int, Element]]:
    """Links that may lead on, each with a rank: the lower, the surer."""
    anchors = page.root.iter("a") if page.selected else page.anchors
    for element in (*page.root.iter("link"), *anchors):
        rel, label, href = element.get("rel"), element.get("aria-label"), element.get("href")
        if rel and "next" in rel.lower().split() and not _BACK.search("".join(element.itertext()).lower()):
            yield 0, element
        elif label and _NEXT.fullmatch(label.lower().strip(_ARROWS)):
            yield 1, element
        if element in taken or element.tag != "a" or href is None:
            continue
        raw = " ".join((element.text or "" if not len(element) else "".join(element.itertext())).lower().split())
        if len(raw) >= PAGER_TEXT:
            continue
        text = raw.strip(_ARROWS)
        if text.isdecimal():
            if _follows_current(element, int(text), page):
                yield 2, element
        elif _NEXT.fullmatch(text or _described(element)):
            yield 1, element
        elif _MORE.fullmatch(text) and _PAGE_NUMBER.search(href):
            yield 4, element
        elif not text and (raw in (">", "›", "→") or _NEXT_CLASS.search(_names(element, 1))) and re.search(r"\d", href):
            yield 3, element


def _described(element: Element) -> str:
    return str(element.get("title") or next((image.get("alt", "") for image in element.iter("img")), "")).lower()


def _names(element: Element, height: int) -> str:
    chain = (element, *islice(element.iterancestors(), height))
    return " ".join(f"{e.get('class', '')} {e.get('id', '')}" for e in chain if e.tag not in ("body", "html"))


def _follows_current(element: Element, number: int, page: Page) -> bool:
    """Whether the number before this one in its pager is the page that we are on."""
    if number < 2 or not re.search(r"\d", element.get("href", "")):
        return False
    for item in islice((element, *islice(element.iterancestors(), PAGER_HEIGHT)), PAGER_HEIGHT):
        previous, parent = item.getprevious(), item.getparent()
        between = (previous.tail if previous is not None else None if parent is None else parent.text) or ""
        if figures := re.findall(r"\d+", between[-20:]):
            return bool(figures[-1] == str(number - 1))
        if previous is not None:
            shown = re.findall(r"\d+", "".join(islice(previous.itertext(), 6)))
            return shown == [str(number - 1)] and _is_current(previous, number - 1, page)
    return False


def _is_current(item: Element, number: int, page: Page) -> bool:
    link = next(item.iter("a"), None)
    if link is None or not (url := absolute(page.base, link.get("href", ""))) or address(url) == address(page.url):
        return True
    marked = link.get("aria-current") or re.search(r"current|active|selected|\b(?:on|cur)\b", _names(link, 1))
    return bool(marked) or (number == 1 and not _PAGE_NUMBER.search(page.url))


def _goes_back(url: str, here: str) -> bool:
    """Only a query's number says so: some systems number their files from the oldest page."""
    there, now = _PAGE_NUMBER.search(url), _PAGE_NUMBER.search(here)
    return bool(now and there and "=" in there[0] and int(there[1]) < int(now[1]))


def _is_widget(element: Element, url: str, page: Page) -> bool:
    if _CALENDAR.findall(url) != _CALENDAR.findall(page.url) and not _PAGE_NUMBER.search(url):
        return True
    return element.tag == "a" and bool(
        _NOT_A_PAGER.search(_names(element, PAGER_HEIGHT + 1)) or page.place(element).margin
    )
