"""Small feeds and lists for the tests to publish."""

from html import escape
from typing import NamedTuple

from tests.sites import Reply


class Item(NamedTuple):
    title: str
    link: str
    guid: str = ""
    text: str = ""
    date: str = ""


_HEADLINES = (
    "Quarry road shuts for blasting", "Swimming baths gain a sauna", "Orchestra names its next conductor",
    "Allotment rents frozen again", "Windmill sails turn after decades", "Cycle lane reaches the station",
    "Bakery wins a national prize", "Flood gates pass their first trial", "Cinema restores its organ",
    "Otters return to the canal", "Clock tower needs new hands", "Rowing club seeks volunteers",
    "Beekeepers report record honey", "Old prison becomes a hotel", "Stadium lights switch to solar",
    "Village shop saved by residents", "Lifeboat crew honoured for rescue", "Theatre roof appeal hits target",
    "Night market opens downtown", "Seed library starts lending",
)  # fmt: skip
ITEMS = tuple(
    Item(title, f"/stories/{500 + n}", f"id-{500 + n}", f"{title}, we hear.") for n, title in enumerate(_HEADLINES)
)
A, B, C, D, E, F, G = ITEMS[:7]


def new(*items):
    return sorted(f"new: {item.title}" for item in items)


def feed(*items, **headers):
    entries = "".join(
        f"<item><title>{escape(item.title)}</title><link>{escape(item.link)}</link>"
        + (item.guid and f'<guid isPermaLink="false">{escape(item.guid)}</guid>')
        + (item.date and f"<pubDate>{item.date}</pubDate>")
        + f"<description>{escape(item.text)}</description></item>"
        for item in items
    )
    body = f'<rss version="2.0"><channel><title>Valley news</title>{entries}</channel></rss>'
    return Reply(body, type="application/rss+xml", headers={k.replace("_", "-"): v for k, v in headers.items()})


def page(main, head=""):
    menu = '<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/contact">Contact</a></nav>'
    return f"<html><head><title>The valley</title>{head}</head><body>{menu}<main>{main}</main></body></html>"


def listing(*items, next=None, head=""):
    rows = "".join(
        f'<li class="story"><h2><a href="{escape(item.link)}">{escape(item.title)}</a></h2>'
        f"<p>{escape(item.text)}</p><time>{item.date}</time></li>"
        for item in items
    )
    return page(f"<h1>News</h1><ul>{rows}</ul>" + (f'<a rel="next" href="{next}">Next</a>' if next else ""), head)


def publish_pages(site, items, size, path="/list"):
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    for number, chunk in enumerate(chunks, 1):
        following = f"{path}?page={number + 1}" if number < len(chunks) else None
        site[path if number == 1 else f"{path}?page={number}"] = listing(*chunk, next=following)


def article(title, *paragraphs):
    filler = (
        "Officials met on Monday to go through the plans, and residents will be able to read the minutes at the "
        "town hall once they have been agreed by everyone who was present."
    )
    return page(f"<article><h1>{title}</h1>{''.join(f'<p>{text}</p>' for text in (filler, *paragraphs))}</article>")
