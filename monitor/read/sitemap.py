"""Sitemaps: plain, news, text and index, gzipped or not."""

import gzip
import re
import zlib
from functools import cache, partial
from io import BytesIO
from urllib.parse import unquote

from monitor.documents import html
from monitor.model import Context, Document, Posting, Reading, Source, SourceError
from monitor.read import xml
from monitor.read.dates import parse_common_date
from monitor.text import clean_lines, digest, one_line

MAX_UNPACKED = 50 * 2**20  # the protocol's own limit; it also stops a compression bomb

_GZIP = b"\x1f\x8b"
_ROOTS = "urlset|sitemapindex"
_ADDRESS = re.compile(r"https?://[^\s<>]+", re.IGNORECASE)
_NEWS = r"(?!image|video)\w{1,40}:"  # any prefix may be chosen, but pictures and films have titles too
_PAGE_SUFFIX = re.compile(r"(?:(?:^|/)(?:index|default))?\.(?:s?html?|php|aspx?|jsp|cfm)$", re.IGNORECASE)
_LETTERS = re.compile(r"[^\W\d_]{2}")
_ID = re.compile(r"[\da-f-]{8,}|[a-z]{0,3}[-_]?\d+", re.IGNORECASE)


def is_sitemap(document: Document) -> bool:
    try:
        start = xml.opening(_unpacked(document.body, xml.SNIFFED_BYTES))
    except SourceError:
        return False
    return xml.find_root(start, _ROOTS) is not None or _is_list_of_addresses(start)


def read_sitemap(document: Document, source: Source, context: Context) -> Reading:
    """An index's children, all of them; or the pages that are not in `context.seen`, and the hashes of all."""
    body = _unpacked(document.body, MAX_UNPACKED + 1)
    if len(body) > MAX_UNPACKED:
        raise SourceError(f"the sitemap unpacks to more than {MAX_UNPACKED // 2**20} MB, which the protocol forbids")
    document = Document(url=document.url, body=body, status=document.status)  # the content type was the archive's
    text = html.decode(document)
    if _is_list_of_addresses(text):
        return _read_addresses(text, context)
    root = xml.find_root(text, _ROOTS) or xml.refuse(document, "a sitemap")
    prefix = re.escape(root.prefix)
    entries, around = xml.split(text, prefix + ("url" if root.name == "urlset" else "sitemap"))
    whole = f"</{root.prefix}{root.name}".lower() in around[-1].lower() or text[root.end - 2] == "/"
    notes = () if whole else xml.cut_off("sitemap", len(entries), context)
    date = cache(partial(parse_common_date, now=context.now, timezone=source.timezone))

    def located(entry: str) -> tuple[str | None, float | None]:
        link, changed = one_line(xml.child(entry, f"{prefix}loc")), xml.child(entry, f"{prefix}lastmod")
        url = link if _ADDRESS.match(link) else html.absolute(document.url, link) if link else None
        return url, date(changed) if changed else None

    if root.name == "sitemapindex":
        children = {url: updated for url, updated in map(located, entries) if url}
        notes += (f"An index of {len(children):,} sitemaps.",)
        return Reading(kind="sitemap", children=tuple(children.items()), partial=not whole, notes=notes)
    row_hashes = tuple(map(digest, entries))
    postings = []
    for entry, row_hash in zip(entries, row_hashes, strict=True):
        if row_hash in context.seen:
            continue
        url, updated = located(entry)
        if url:
            news = entry if "publication" in entry or ":title" in entry else ""
            title = one_line(xml.content(xml.child(news, f"{_NEWS}title"))) or title_from_url(url)
            published = date(xml.child(news, f"{_NEWS}publication_date"))
            postings.append(Posting(title=title, url=url, published=published, updated=updated, row_hash=row_hash))
    return Reading(kind="sitemap", postings=tuple(postings), row_hashes=row_hashes, partial=not whole, notes=notes)


def title_from_url(url: str) -> str:
    """The words of the wordiest of a path's last parts. Where it has only ids, the address itself."""
    address = url.partition("://")[2]
    path = _PAGE_SUFFIX.sub("", unquote(re.split("[?#]", address)[0].partition("/")[2]))
    parts = [part for part in path.split("/") if part]
    named = [part for part in parts[-2:] if _LETTERS.search(part) and not _ID.fullmatch(part)]
    slug = max(reversed(named), key=lambda part: len(re.findall("[-_+ ]", part)), default="")
    words = one_line(re.sub(r"^\d{5,}\b|\b\d{5,}$", "", re.sub("[-_+]", " ", slug)))
    # In /news/123 and /view?id=123, the one word names a section or a script, and is the same on every page.
    if not words or (" " not in words and (slug != parts[-1] or "?" in address)):
        return one_line(unquote(address)).rstrip("/")
    return words[0].upper() + words[1:]


def _unpacked(body: bytes, limit: int) -> bytes:
    if not body.startswith(_GZIP):
        return body
    try:
        return gzip.GzipFile(fileobj=BytesIO(body)).read(limit)
    except (OSError, EOFError, zlib.error):
        raise SourceError("the sitemap's gzip data is cut off or damaged", transient=True) from None


def _is_list_of_addresses(text: str) -> bool:
    first_lines = [line.strip() for line in text[: xml.SNIFFED_BYTES].splitlines() if line.strip()][:5]
    return bool(first_lines) and all(map(_ADDRESS.fullmatch, first_lines))


def _read_addresses(text: str, context: Context) -> Reading:
    urls = {digest(url): url for url in clean_lines(text) if _ADDRESS.match(url)}
    postings = (Posting(title=title_from_url(u), url=u, row_hash=m) for m, u in urls.items() if m not in context.seen)
    return Reading(kind="sitemap", postings=tuple(postings), row_hashes=tuple(urls))
