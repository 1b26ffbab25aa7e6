"""The parts of a page round its content, and the tags, roles and class names that give them away.

Markup lies, so a zone is only a hint: each reader checks it against the text before it leaves anything out.
"""

import re
from enum import StrEnum
from functools import lru_cache

from monitor.documents.html import Element


class Zone(StrEnum):
    CONSENT = "consent banner"
    ADVERT = "advert"
    WIDGET = "widget"
    SHARING = "share buttons"
    COUNTER = "counter"
    TEASERS = "teasers"
    CARDS = "cards"  # teasers, or else the page's own list
    BANNER = "banner"
    TICKER = "ticker"
    MENU = "menu"
    POPUP = "pop-up"
    SIDEBAR = "sidebar"
    HEADER = "header"
    FOOTER = "footer"
    COMMENTS = "comments"


_LANDMARKS = {
    **dict.fromkeys(("nav", "navigation", "menubar", "menu", "search", "toolbar"), Zone.MENU),
    **dict.fromkeys(("header", "banner"), Zone.HEADER),
    **dict.fromkeys(("footer", "contentinfo"), Zone.FOOTER),
    **dict.fromkeys(("aside", "complementary"), Zone.SIDEBAR),
    **dict.fromkeys(("dialog", "alertdialog"), Zone.POPUP),
    "marquee": Zone.TICKER,
}
# Words in a class or id, with spaces where the name has hyphens, underscores or capitals.
_NAMES = {
    Zone.CONSENT: r"cookies?|consent|gdpr|cmp|cookie(?:consent|banner|notice|bar|law|bot)|onetrust|didomi"
    r"|usercentrics|truste|osano|cky|cmplz",
    Zone.ADVERT: r"ads?|adverts?|advertisements?|advertising|advertorial|adsbygoogle|ad(?:slot|unit|box)|sponsored|dfp"
    r"|taboola|outbrain|werbung|publicite",
    Zone.WIDGET: r"sharethis|sharedaddy|addthis|addtoany|a2a|bdsharebuttonbox|bshare|twitter|tweets"
    r"|social (?:feed|wall)"
    r"|google translate|skiptranslate|gtranslate|goog te|weglot|(?:lang|language|locale) (?:switch|select|pick)\w*"
    r"|chat (?:widget|bubble|launcher|button|window)|chatbot|livechat|intercom (?:lightweight|launcher)"
    r"|(?:accessibility|a11y) (?:widget|toolbar)|announcer|skip (?:link|to|nav)\w*"
    r"|(?:article|page) (?:feedback|rating)|feedback (?:form|widget)|helpful(?! (?:link|res|info|tip|doc))"
    r"|newsletter (?:signup|form)|captcha|recaptcha|weather widget|testimonials?"
    r"|fb (?:page|like|xfbml)|instagram (?:media|feed)|cloned|bx clone|slide duplicate",
    Zone.SHARING: r"share|sharing|socials?",
    Zone.COUNTER: r"(?:view|like|comment|share|visit|visitor|hit|read|vote)s? (?:count|counter|num)|pageviews|likes"
    r"|clock|countdown|timeago",
    Zone.TEASERS: r"related|recommended|trending|popular|similar|most ?(?:read|viewed|popular)|read next"
    r"|more (?:stories|articles|posts)",
    Zone.CARDS: r"teasers?|promos?",
    Zone.BANNER: r"(?:announcement|top|hello|notification|promo) ?(?:bar|banner)|banner|ribbon|tagline|slogan",
    Zone.TICKER: r"(?:news)?ticker|marquee",
    Zone.MENU: r"nav|navbar|navigation|(?:top|main|sub|side|global|mega)(?:nav|menu)|menu|breadcrumbs?|pagination"
    r"|pager|toc|tagcloud|facets?",
    Zone.POPUP: r"modal|pop ?up|popover|lightbox|toast",
    Zone.SIDEBAR: r"side ?bar|aside|(?:right|left) ?rail",
    Zone.HEADER: r"header|masthead",
    Zone.FOOTER: r"footer|foot|colophon",
    Zone.COMMENTS: r"comments|comment (?:list|area)|commentlist",
}
_NAMED = re.compile("|".join(rf"\b({words})\b" for words in _NAMES.values()))
_NAME_WORDS = re.compile(r"[A-Z]?[a-z][a-z\d]*|[A-Z]+(?![a-z])|\d[a-z\d]*")  # the hash 123ad is no advert
# Classes that describe a state, a style or a post's subject rather than the element: has-sidebar, tag-social.
# A job-ad or a share-price is what people come for, and Drupal calls every item of a news list a teaser.
_NOT_A_NAME = re.compile(
    r"(?<!\S)(?:(?:has|with|no|is|not|tag|category|topic|bg|text|icon|fa)[-_]\S+|(?:job|vacancy|stellen)[-_]?a[dn]\S*"
    r"|\S*(?:[\[:]|price|salary|(?:node|mode)-teaser|-(?:with|without|no|not|has)-)\S*)",
    re.I,
)
_SLUG_PARTS = 3  # an id with more parts is made from a heading: how-we-share-your-data


def landmark(element: Element) -> Zone | None:
    """What an element's role or tag says that it is."""
    if element.get("aria-modal") == "true":
        return Zone.POPUP
    return _LANDMARKS.get(element.get("role", "")) or _LANDMARKS.get(str(element.tag))


def zone_of(element: Element) -> Zone | None:
    """What an element's class or id says that it is."""
    if element.tag == "a" and "sponsored" in element.get("rel", ""):
        return Zone.ADVERT
    classes, identifier = element.get("class"), element.get("id")
    if (zone := zone_named(classes) if classes else None) or not identifier:
        return zone
    identifier = identifier.strip("_")
    return None if identifier.count("-") + identifier.count("_") >= _SLUG_PARTS else zone_named(identifier)


@lru_cache(maxsize=4096)
def zone_named(classes: str) -> Zone | None:
    names = (" ".join(_NAME_WORDS.findall(one)) for one in _NOT_A_NAME.sub("", classes).split())
    found = _NAMED.search(",".join(names).lower())
    return list(_NAMES)[found.lastindex - 1] if found and found.lastindex else None
