"""RSS, RDF, Atom and JSON Feed, told apart by their bodies, since content types are so often wrong."""

import re

from monitor.documents import html
from monitor.model import Context, Document, Reading, Source
from monitor.read import xml
from monitor.read.feed.jsonfeed import is_json_feed, read_json_feed
from monitor.read.feed.xmlfeed import feed_root, read_xml_feed

_FEED_TYPE = re.compile(r"(?:rss|atom|rdf)\+xml|feed\+json|/xml$", re.IGNORECASE)
_COMMENTS_URL = re.compile(r"/comments?[/.]|[=/_-]comments?[-_.]?(?:rss|atom|feed|xml)", re.IGNORECASE)
_COMMENTS_TITLE = re.compile(
    r"comments? (?:feed|on|for|rss)|comments\W*$|kommentar-?feed"
    r"|(?:des|de los|de|dei) comm?ent|评论|評論|コメント|комментари",
    re.IGNORECASE,
)


def is_feed(document: Document) -> bool:
    start = xml.opening(document.body)
    return is_json_feed(document.body) if start.startswith("{") else feed_root(start) is not None


def read_feed(document: Document, source: Source, context: Context) -> Reading:
    """The entries that are not in `context.seen`, and the hashes of all."""
    reader = read_json_feed if xml.is_json(document.body) else read_xml_feed
    return reader(document, source, context)


def advertised_feeds(root: html.Element, base_url: str) -> list[str]:
    """The feeds that a page names, in its order, less those of readers' comments."""
    urls = []
    for link in root.iter("link"):
        kind, title, href = link.get("type", ""), link.get("title", ""), link.get("href", "").strip()
        named = _FEED_TYPE.search(kind) or (kind == "application/json" and "feed" in (title + href).lower())
        if not (href and named and {"alternate", "feed"} & set(link.get("rel", "").lower().split())):
            continue
        if not (_COMMENTS_URL.search(href) or _COMMENTS_TITLE.search(title)):
            urls.append(html.absolute(base_url, re.sub("^feed:(?=http)", "", href)))
    return list(dict.fromkeys(filter(None, urls)))
