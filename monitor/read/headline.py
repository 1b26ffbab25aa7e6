"""What a posting's own page says about itself: its headline, and when it was published and changed."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from monitor.documents.html import Element, text_of
from monitor.model import DAY
from monitor.read.dates import MAX_LENGTH, parse_common_date
from monitor.read.jsonld import linked_data
from monitor.read.values import line
from monitor.text import one_line, words

BYLINE = 25  # pieces of text after the headline among which its date is sought; later dates are other stories'
MAX_HEADINGS = 40  # enough to pass a page's menus

_PUBLISHED = """article:published_time og:published_time datepublished pubdate publishdate publish_date publish-date
    parsely-pub-date sailthru.date dcterms.issued dc.date.issued dc.date citation_publication_date date""".split()  # noqa: SIM905
_UPDATED = ("article:modified_time", "og:updated_time", "datemodified", "dcterms.modified")
_SEPARATOR = re.compile(r"\s+[|·•–—»/-]+\s+|\s*(?:[|｜_]|--|::)\s*|(?<=[^\x00-\x7f])-(?=[^\x00-\x7f])")
_HEADINGS = "//h1 | //h2 | //h3 | //body//*[contains(@class, 'itle') or contains(@id, 'itle')]"
_AFTER = f"following::text()[normalize-space()][not(parent::script or parent::style)][position() <= {BYLINE}]"


class Headline(NamedTuple):
    title: str
    published: float | None
    updated: float | None


def read_headline(root: Element, now: float, timezone: str | None) -> Headline:
    facts = stated_facts(root)
    title, heading = _title(root, facts)

    def first_date(texts: Iterator[str]) -> float | None:
        dates = (parse_common_date(text, now, timezone) for text in texts if text)
        return next((date for date in dates if date and date < now + DAY), None)  # a later one is a deadline

    published = first_date(facts.get(name, "") for name in _PUBLISHED) or first_date(_byline(root, heading))
    return Headline(title, published, first_date(facts.get(name, "") for name in _UPDATED))


def stated_facts(root: Element) -> dict[str, str]:
    """What <meta> tags and an article's JSON-LD state, by name in lower case."""
    facts: dict[str, str] = {}
    for meta in root.iter("meta"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or ""
        facts.setdefault(name.lower(), one_line(meta.get("content", "")))
    articles = [data for data in linked_data(root) if re.search("Article|Posting", str(data.get("@type")))]
    if len({line(data.get("headline")) for data in articles}) == 1:  # an index page describes many
        facts["@type"] = "article"
        for name in ("headline", "datePublished", "dateModified"):
            facts[name.lower()] = line(articles[0].get(name)) or facts.get(name.lower(), "")
    return facts


def _title(root: Element, facts: dict[str, str]) -> tuple[str, Element | None]:
    """The heading that the page's stated titles bear out. They add the site's name, and an <h1> may be a logo."""
    stated = [facts.get("headline"), facts.get("og:title"), root.findtext(".//title"), facts.get("twitter:title")]
    titles = [one_line(title) for title in stated if title and title.strip()]
    site = _key(facts.get("og:site_name", ""))
    elements = [*islice(root.iter("h1"), MAX_HEADINGS), *root.xpath(_HEADINGS)[:MAX_HEADINGS]]
    headings = [(text, element) for element in elements if (text := one_line(text_of(element))) and _key(text) != site]
    own = [part for part in _SEPARATOR.split(titles[0]) if _key(part) != site] if titles else []
    main_part = max(own, key=len, default="")
    if borne_out := _borne_out(headings, titles, own):
        return borne_out
    first = next(((text, element) for text, element in headings if element.tag == "h1"), ("", None))
    # Some sites give every page the same <title>, their name.
    if len(first[0]) > len(main_part) and not (facts.get("headline") or facts.get("og:title")):
        return first
    return facts.get("headline") or main_part or first[0], first[1]


def _borne_out(headings: list[tuple[str, Element]], titles: list[str], own: list[str]) -> tuple[str, Element] | None:
    """The best heading that is most of a stated title. `own` is the first title's parts less the site's name."""
    keys, longest = [_key(title) for title in titles], max(map(len, own), default=0)
    found = [
        (text, element)
        for text, element in headings
        if _key(text) and any(_key(text) in key for key in keys)
        if len(text) >= longest * 0.6 or (element.tag == "h1" and own and _key(text) == _key(own[0]))
    ]
    return max(found, key=lambda heading: (heading[1].tag == "h1", len(_key(heading[0]))), default=None)


def _key(text: str) -> str:
    return " ".join(words(text))


def _byline(root: Element, heading: Element | None) -> Iterator[str]:
    yield from root.xpath("(//*[@itemprop='datePublished'])[1]/@*[name() = 'datetime' or name() = 'content']")
    if heading is None:
        return
    for text in heading.xpath(_AFTER):
        parent = text.getparent()
        if parent.tag == "time" and not text.is_tail:
            yield parent.get("datetime", "")
        if len(text.strip()) <= MAX_LENGTH and re.search(r"(?:19|20)\d\d", text):
            yield str(text)
