"""Postings from an HTML list, with no selector."""

from collections import defaultdict

from monitor.model import Context, Document, Posting, Reading, Request, Source
from monitor.read import html, walls


def read_list(document: Document, source: Source, context: Context) -> Reading:
    root = html.parse(document)
    base = html.base_url(root, document)
    groups: dict[str, dict[str, Posting]] = defaultdict(dict)
    for link in root.xpath("//a[@href][not(ancestor::nav|ancestor::footer|ancestor::aside|@rel)]"):
        url, title = html.absolute(base, link.get("href")), html.text_of(link)
        if url and title:
            groups["/".join(e.tag for e in link.iterancestors())].setdefault(url, Posting(title=title, url=url))
    best = max(groups.values(), key=lambda group: sum(len(p.title) for p in group.values()), default={})
    if not best:
        walls.refuse_wall(root, document)
    following = [html.absolute(base, href) for href in root.xpath("//*[@rel='next']/@href")]
    following_page = Request(following[0]) if following and following[0] else None
    return Reading(kind="list", postings=tuple(best.values()), next=following_page)


def as_list(document: Document, source: Source, context: Context) -> Reading | None:
    reading = read_list(document, source, context)
    return reading if len(reading.postings) >= 3 else None
