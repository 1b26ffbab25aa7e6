"""Which lines of a page are its margins: menus, footers, banners and widgets.

Markup lies: a whole article may sit in `<div class="has-sidebar">`, and a privacy policy has a section called
"cookies". So a name or a label counts only where the text looks the part, and doubt leaves a line watched.
"""

import re
from functools import lru_cache
from itertools import accumulate

from monitor.read.html import Element
from monitor.read.page.layout import Box, Layout, Line

PROSE = 80  # unlinked bytes that make a line a sentence rather than a label
MOST = 0.5  # a box with more than this share of the page is the page, whatever it is called
CORE = 0.8  # the share of the text that the content must hold, where no <main> says which it is
MAIN = 0.3  # a <main> with less than this share has been put round the wrong thing
WIDGET = 300  # a share bar, advert or counter says no more than this outside its links
TEASERS = 3000  # a rail of teasers says no more than this
MENU_ITEM = 40  # a link longer than this is a headline

_LANDMARKS = {
    "nav": "menu", "navigation": "menu", "menubar": "menu", "menu": "menu", "search": "menu", "toolbar": "menu",
    "header": "header", "banner": "header", "footer": "footer", "contentinfo": "footer",
    "aside": "sidebar", "complementary": "sidebar", "dialog": "pop-up", "alertdialog": "pop-up", "timer": "widget",
}  # fmt: skip
# Words in a class or id, and what they make of the element.
_NAMES = {
    "consent banner": r"cookies?|consent|gdpr|cmp|onetrust|cookiebot|cookie(consent|banner|notice|bar|law)|didomi"
    r"|usercentrics|truste|osano|cky|cmplz",
    "advert": r"ads?|adverts?|advertisements?|advertising|adsbygoogle|ad(slot|unit|box)|sponsored|dfp|taboola|outbrain"
    r"|werbung|anzeige|publicite",
    "widget": r"share|sharing|sharethis|sharedaddy|addthis|addtoany|a2a|bdsharebuttonbox|bshare|social|socials|twitter"
    r"|translate|skiptranslate|gtranslate|goog te|(lang|language|locale) (switch|select|pick)\w*|weather widget"
    r"|newsletter (signup|form)|captcha|recaptcha|chat (widget|bubble)|skip (link|to|nav)\w*",
    "counter": r"(view|like|comment|share|visit|visitor|hit|read|vote)s? (count|counter|num)|pageviews|hits|likes"
    r"|clock|countdown|timeago",
    "teasers": r"related|recommend(ed|ations?)|trending|popular|most (read|viewed)|teasers?|promos?|promotion"
    r"|testimonials?|read (next|more)|more (stories|articles|posts)|random",
    "menu": r"nav|navbar|navigation|(top|main|sub|side|global|mega)(nav|menu|bar)|menu|breadcrumbs?|pagination|pager"
    r"|toc|tagcloud|sidebar",
    "header": r"header|masthead|banner|announcement bar|top bar",
    "footer": r"footer|foot|colophon|copyright",
    "pop-up": r"modal|popup|toast",
}
_NAMED = re.compile("|".join(rf"\b({re.sub(r'[(]', '(?:', words)})\b" for words in _NAMES.values()))
_NAME_WORDS = re.compile(r"[A-Z]?[a-z][a-z\d]*|[A-Z]+(?![a-z])")
# Classes that describe a state, a style or a post's subject rather than the element: has-sidebar, tag-social.
_NOT_A_NAME = re.compile(r"(?<!\S)(?:(?:has|with|no|is|not|tag|category|bg|text|icon|fa)[-_]\S+|\S*[\[:]\S*)")
_LABEL = re.compile(
    r"(related|similar|recommended|popular|trending|sponsored|promoted)( (articles?|posts?|stories|content|reading|news"
    r"|jobs|products|videos|topics|now|for you))?|you (may|might) also (like|enjoy|be interested in)|most (read|popular|viewed)"
    r"|(people|customers|readers) also \w+|more (stories|articles|like this)|read next|advertisement|share this( \w+)?|follow us"
    r"|(quote|tip|word|photo|fact) of the day|相关(文章|阅读|推荐|新闻)|(热门|热点)(文章|推荐|新闻|排行)|推荐阅读|猜你喜欢|为[你您]推荐|广告|分享到"
    r"|(ähnliche|verwandte) (artikel|beiträge)|meistgelesen|mehr zum thema|das könnte sie auch interessieren|anzeige"
    r"|articles (connexes|similaires|liés|associés)|[àa] lire aussi|les plus lus|publicité",
)
_CONTROL = re.compile(
    r"(sign|log) ?(in|up|out)|skip to .{1,25}|back to top|loading|print( this page)?|share|tweet|copy( link)?|copied"
    r"|tweets by .{1,40}|select language|powered by .{1,30}|(was this|did this) .{0,30}(helpful|question)"
    r"|(copyright )?(©|\(c\)) ?.{0,120}|copyright \d{4}.{0,120}|登录|注册|打印(本页)?|返回顶部|加载中|版权所有.{0,60}"
    r"|anmelden|drucken|teilen|se connecter|imprimer|partager"
)
_ASKS_CONSENT = re.compile(
    r"(accept|allow|agree|i (agree|accept|understand)|got it|ok|okay|reject|decline|(alle )?(akzeptieren|ablehnen)"
    r"|zustimmen|(tout |j.)?(accepter?|refuser))( all)?( cookies)?|(全部)?(同意|接受|拒绝)(全部)?|我?知道了"
)


def is_named(element: Element) -> bool:
    """Whether an inline element says that it is a widget, and so needs a line apart from the text round it."""
    return _named(element.get("class", ""), element.get("id", "")) in ("widget", "counter", "advert")


@lru_cache(maxsize=4096)
def _named(classes: str, identifier: str) -> str | None:
    if identifier.count("-") + identifier.count("_") > 2:  # a heading's slug: how-we-share-your-data
        identifier = ""
    names = (" ".join(_NAME_WORDS.findall(name)) for name in _NOT_A_NAME.sub("", f"{classes} {identifier}").split())
    found = _NAMED.search(",".join(names).lower())
    return list(_NAMES)[found.lastindex - 1] if found and found.lastindex else None


def _bare(line: Line) -> str:
    return line.text.casefold().strip(" .…:：!?>»›") if line.size < 2 * PROSE else ""


class Margins:
    """`reasons` holds, for each line, why it is not watched, or "" if it is."""

    def __init__(self, layout: Layout, *, selected: bool) -> None:
        self._lines, self._boxes = layout.lines, layout.boxes
        self.reasons = [""] * len(self._lines)
        self._bare = [_bare(line) for line in self._lines]
        self._sizes = [0, *accumulate(line.size for line in self._lines)]
        self._links = [0, *accumulate(line.linked for line in self._lines)]
        self._prose = [0, *accumulate(line.size * (line.size - line.linked >= PROSE) for line in self._lines)]
        self._mains = [box for box in self._boxes if box.element.tag == "main" or box.element.get("role") == "main"]
        self._titles = [box for box in self._boxes if box.element.tag == "h1"]
        self._main = max(self._mains, key=self._size, default=None)
        for box in reversed(self._boxes):  # parents first
            if not self.reasons[box.start] and (reason := self._widget(box) or (not selected and self._frame(box))):
                self._mark(box.start, box.end, reason)
        if not selected:
            self._mark_outskirts()
            self._mark_controls()

    def _mark(self, start: int, end: int, reason: str) -> None:
        self.reasons[start:end] = [earlier or reason for earlier in self.reasons[start:end]]

    def _size(self, box: Box) -> int:
        return self._sizes[box.end] - self._sizes[box.start]

    def _unlinked(self, box: Box) -> int:
        return self._size(box) - (self._links[box.end] - self._links[box.start])

    def _is_links(self, box: Box) -> bool:
        return self._unlinked(box) < self._size(box) / 2

    def _is_the_page(self, box: Box) -> bool:
        """Whether the box holds <main>, the title and text under it, or most of what there is to read."""
        if self._main:
            if _holds(box, self._main):
                return True
            if not _holds(self._main, box) and self._size(self._main) > self._size(box) * MAIN:
                return False
        whole = self._main if self._main and _holds(self._main, box) else self._boxes[-1]
        prose, all_prose = (self._prose[one.end] - self._prose[one.start] for one in (box, whole))
        return (prose > all_prose * MOST and prose > WIDGET) or self._size(box) > self._size(whole) * MOST

    def _widget(self, box: Box) -> str | None:
        """What may turn up anywhere, even in the middle of the content."""
        element = box.element
        name = _named(element.get("class", ""), element.get("id", ""))
        labelled = box.end - box.start > 1 and _LABEL.fullmatch(self._bare[box.start])
        if element.tag == "a" and "sponsored" in element.get("rel", ""):
            return "advert"
        if name == "consent banner" and self._asks_consent(box) and not any(_holds(box, t) for t in self._titles):
            return name
        if not (name or labelled) or self._is_the_page(box) or any(_holds(box, title) for title in self._titles):
            return None
        by_class = name == _named(element.get("class", ""), "")  # an id alone may be a section's anchor
        brief = self._unlinked(box) <= WIDGET and (by_class or self._prose[box.end] == self._prose[box.start])
        if name in ("widget", "advert", "counter") and brief and element.tag not in ("h2", "h3", "h4"):
            return name
        linked = self._links[box.end] > self._links[box.start]
        if labelled and self._unlinked(box) <= (TEASERS if linked else WIDGET) and not self._outgrows_label(box):
            return "teasers"
        return None

    def _asks_consent(self, box: Box) -> bool:
        return any(map(_ASKS_CONSENT.fullmatch, self._bare[box.start : box.end]))

    def _outgrows_label(self, box: Box) -> bool:
        """A label speaks only for the box that it heads, not for a column that merely starts with that box."""
        first = next((child for child in box.element if "".join(child.itertext()).strip()), None)
        label = self._lines[box.start].text
        return first is not None and " ".join("".join(first.itertext()).split()) not in ("", label) and False

    def _frame(self, box: Box) -> str | None:
        """What the site puts round every page."""
        element = box.element
        landmark = _LANDMARKS.get(element.get("role", "")) or _LANDMARKS.get(str(element.tag))
        name = landmark or _named(element.get("class", ""), element.get("id", ""))
        if name is None or (self._main and _holds(box, self._main)):
            return None
        titled = any(_holds(box, title) and not self._is_links(title) for title in self._titles)
        inside = (self._main and _holds(self._main, box)) or next(element.iterancestors("article"), None) is not None
        if landmark in ("menu", "footer") and not inside and not titled and self._unlinked(box) < TEASERS:
            return name
        if titled or self._is_the_page(box):
            return None
        if name in ("menu", "sidebar", "teasers"):
            short_links = self._is_links(box) or self._prose[box.end] == self._prose[box.start] and landmark == "menu"
            return name if short_links or (landmark and not inside) else None
        if name in ("header", "footer"):
            top = (
                self._sizes[box.start] < WIDGET
                if name == "header"
                else self._sizes[-1] - self._sizes[box.end] < TEASERS
            )
            return name if not inside and top and (landmark or self._links[box.end] > self._links[box.start]) else None
        return name if name in ("pop-up", "consent banner", "widget") and not inside and landmark else None

    def _mark_outskirts(self) -> None:
        """Leave out what lies before and after the content."""
        weights = [
            0,
            *accumulate(0 if why else _weight(line) for line, why in zip(self._lines, self.reasons, strict=True)),
        ]
        main, total = self._main, weights[-1]
        declared = main is not None and weights[main.end] - weights[main.start] >= total * MAIN
        cores = (box for box in self._boxes if weights[box.end] - weights[box.start] >= total * CORE)
        core = main if declared else next(cores, None)
        if core is None or not total:
            return
        start, end = core.start, core.end
        if declared:
            start, end = min(box.start for box in self._mains), max(box.end for box in self._mains)
        titles = [
            t.start for t in self._titles if t.start < end and not self.reasons[t.start] and not self._is_links(t)
        ]
        if titles and not any(start <= title for title in titles):
            start = titles[-1]
        for n in (*range(start), *range(end, len(self._lines))):
            line = self._lines[n]
            menu_item = line.linked * 2 > line.size and line.size <= MENU_ITEM
            if declared or menu_item or (titles and n < titles[0]):
                self._mark(n, n + 1, "outside the content")

    def _mark_controls(self) -> None:
        for n, line in enumerate(self._lines):
            jump = line.linked == line.size and all(link.startswith("#") and link != "#" for link in line.links)
            if jump or _CONTROL.fullmatch(self._bare[n]):
                self._mark(n, n + 1, "control")


def _holds(outer: Box, inner: Box) -> bool:
    return outer.start <= inner.start and inner.end <= outer.end


def _weight(line: Line) -> float:
    """How strongly a line speaks for its surroundings being content: a menu item hardly does."""
    return line.size - line.linked * (0.9 if line.size <= MENU_ITEM else 0.3)
