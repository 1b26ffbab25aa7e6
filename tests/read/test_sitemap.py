import gzip

import pytest

from monitor.model import Context, Document, Source, SourceError
from monitor.read import sitemap
from monitor.read.sitemap import is_sitemap, read_sitemap, title_from_url

URL = "https://example.org/sitemap.xml"
DAY = 1_767_225_600  # 2026-01-01
PAGES = b"""<?xml version="1.0"?><urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
<url><image:image><image:loc>https://example.org/a.jpg</image:loc><image:title>Photo</image:title></image:image>
  <loc> https://example.org/jobs/head-cook?a=1&amp;b=2 </loc><lastmod>2026-01-01</lastmod></url>
<!-- <url><loc>https://example.org/old</loc></url> -->
<url><loc><![CDATA[/2]]></loc><n:news><n:publication_date>2026-01-01T00:00:00Z</n:publication_date>
  <n:title>Fish &amp; chips</n:title></n:news></url>
<url><loc>ftp://example.org/3</loc></url></urlset>"""


def read(body, **context):
    return read_sitemap(Document(url=URL, body=body), Source(url=URL, timezone="UTC"), Context(now=DAY, **context))


@pytest.mark.parametrize("body", [PAGES, gzip.compress(PAGES)], ids=["plain", "gzip"])
def test_pages_come_with_their_titles_and_dates(body):
    assert is_sitemap(Document(url=URL, body=body))
    assert [(p.title, p.url, p.published, p.updated) for p in read(body).postings] == [
        ("Head cook", "https://example.org/jobs/head-cook?a=1&b=2", None, DAY),
        ("Fish & chips", "https://example.org/2", DAY, None),
    ]


def test_only_a_page_whose_entry_has_changed_is_read_again():
    reading = read(PAGES.replace(b"01</lastmod>", b"02</lastmod>"), seen=frozenset(read(PAGES).row_hashes))
    assert ([posting.title for posting in reading.postings], len(reading.row_hashes)) == (["Head cook"], 3)


def test_an_index_gives_children_and_no_postings():
    children = b"<sitemap><loc>/a.gz</loc><lastmod>2026-01-01</lastmod></sitemap><sitemap><loc>/b</loc></sitemap>"
    reading = read(b"<sitemapindex>%s</sitemapindex>" % children)
    assert reading.children == (("https://example.org/a.gz", DAY), ("https://example.org/b", None))
    assert reading.postings == ()


def test_a_text_sitemap_saved_by_notepad_is_read():
    body = "\ufeffhttps://example.org/a-b\r\n\r\nhttps://example.org/cooks-wanted\r\n".encode()
    assert is_sitemap(Document(url=URL, body=body))
    assert [posting.title for posting in read(body, seen=frozenset(read(body).row_hashes[:1])).postings] == [
        "Cooks wanted"
    ]


@pytest.mark.parametrize(
    "body", [b"", b"<html><p>Hello there", b"https://example.org is down", b"\x1f\x8bxx", b"<rss>"]
)
def test_anything_else_is_no_sitemap(body):
    assert not is_sitemap(Document(url=URL, body=body))
    with pytest.raises(SourceError):
        read(body)


@pytest.mark.parametrize("body", [PAGES[:-9], gzip.compress(PAGES)[:-12]], ids=["plain", "gzip"])
def test_a_cut_off_sitemap_is_refused(body):
    with pytest.raises(SourceError, match="cut off"):
        read(body)


def test_an_archive_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(sitemap, "MAX_UNPACKED", 2**20)
    with pytest.raises(SourceError, match="more than 1 MB"):
        read(gzip.compress(PAGES + b" " * 2**20))


@pytest.mark.parametrize(
    ("path", "title"),
    [
        ("/2026/01/bridge-reopens.html", "Bridge reopens"),
        ("/bridge_reopens/index.php", "Bridge reopens"),
        ("/jobs/head-cook/4411", "Head cook"),
        ("/jobs/563431013-head-cook", "Head cook"),
        ("/news/bridge-reopens-7242580", "Bridge reopens"),
        ("/budget-2026", "Budget 2026"),
        ("/%E6%8B%9B%E8%81%98", "招聘"),
        ("/news/123", "example.org/news/123"),
        ("/view.php?id=7", "example.org/view.php?id=7"),
        ("/", "example.org"),
    ],
)
def test_a_title_is_made_from_the_words_of_the_address(path, title):
    assert title_from_url("https://example.org" + path) == title
