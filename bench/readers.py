"""CPU time to read a feed and a sitemap and to test a query: python -m bench.readers."""

import time
from collections.abc import Callable
from email.utils import formatdate
from functools import partial
from xml.sax.saxutils import escape

from monitor.model import Context, Document, Posting, Reading, Source
from monitor.query import parse
from monitor.read.feed import read_feed
from monitor.read.sitemap import read_sitemap

URL = "https://example.org/"
NOW = 1_767_225_600
SENTENCE = (
    'The council’s <a href="https://example.org/?a=1&amp;b=2">bridge</a> '
    "opened to traffic again after a long year of work. "
)


def feed(entries: int) -> str:
    text = escape(f"<p>{SENTENCE * 2}</p>" * 5)
    items = "".join(
        f'<item><title>Story {n}</title><link>{URL}{n}</link><guid isPermaLink="false">{n}</guid>'
        f"<pubDate>{formatdate(NOW - n * 999)}</pubDate><description>{text}</description></item>\n"
        for n in range(entries)
    )
    return (
        f'<?xml version="1.0" encoding="utf-8"?><rss version="2.0"><channel><title>News</title>{items}</channel></rss>'
    )


def sitemap(urls: int) -> str:
    entries = "".join(
        f"<url><loc>{URL}news/bridge-{n}-reopens</loc>"
        f"<lastmod>{time.strftime('%Y-%m-%dT%H:%M:%SZ', time.gmtime(NOW - n * 99))}</lastmod></url>\n"
        for n in range(urls)
    )
    return f'<?xml version="1.0" encoding="utf-8"?><urlset>{entries}</urlset>'


def show(label: str, work: Callable[[], object], repeats: int) -> None:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(f"{label:55}{sorted(times)[repeats // 2] * 1000:10.2f} ms")


def passes(label: str, reader: Callable[[Document, Source, Context], Reading], text: str, repeats: int) -> None:
    read = partial(reader, Document(url=URL, body=text.encode()), Source(url=URL))
    marks = read(Context(now=NOW)).row_hashes
    for name, seen in (("first read", ()), ("one entry new", marks[1:]), ("nothing new", marks)):
        context = Context(now=NOW, seen=frozenset(seen))
        show(f"{label}, {len(text) // 1000} KB: {name}", partial(read, context), repeats)


if __name__ == "__main__":
    passes("feed of 30", read_feed, feed(30), 31)
    passes("feed of 300", read_feed, feed(300), 5)
    passes("sitemap of 50,000", read_sitemap, sitemap(50_000), 3)
    posting = Posting(title="News", text=(SENTENCE * 100)[:10_000])
    show("query on 10 KB, its words absent", partial(parse("python OR django").test, posting), 101)
    show("query on 10 KB, its words present", partial(parse('bridge "long year" -senior').test, posting), 101)
