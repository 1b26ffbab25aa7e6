"""A posting's own page: an article, a job description or a notice."""

import re
import threading

from msgspec.structs import replace

from monitor.model import Context, Document, Posting, Source, SourceError
from monitor.read import html, xml
from monitor.read.feed.wording import title_from
from monitor.read.headline import read_headline, stated_facts
from monitor.read.jobposting import job_on_page
from monitor.read.page import read_page
from monitor.read.walls import Shell, is_shell, refuse_wall
from monitor.text import CJK

MAX_ELEMENTS = 30_000  # trafilatura's time grows faster than the page, so a larger one is taken whole
# Sizes are in UTF-8 bytes, so that a Chinese character counts about as much as the letters it replaces.
SENTENCE = 50  # longer than a label or a menu item
PARAGRAPH = 150  # longer than a caption
MIN_PROSE = 400  # less than this in one place is a teaser or an introduction
HEADLINE_LINK = 25  # longer than "Read more"
LEAST_KEPT = 0.8  # a strict extraction with less of the longest stretch of prose has missed the story
INDEX_HEADINGS = 3  # this many linked headings among the prose make a list of teasers

_NAMES = "translate(concat(@id, ' ', @class), 'CONSETKIBARGDP', 'consetkibargdp')"
_CONSENT_WORDS = ("cookie", "consent", "gdpr", "onetrust")
# trafilatura can take a long cookie notice for the article. A wrapper of the whole page may have such a class too.
_CONSENT_NOTICES = (
    f"//body//*[self::div or self::section or self::aside or self::dialog][@id or @class]"
    f"[{' or '.join(f'contains({_NAMES}, {word!r})' for word in _CONSENT_WORDS)}]"
    "[not(.//h1 or .//article or .//main or ancestor::article)]"
)
_extracting = threading.Lock()  # trafilatura shares one parser and its compiled XPaths among all callers


def read_posting(document: Document, source: Source, context: Context) -> Posting:
    """The page as one whole posting. A wall, a shell or a page with no text is a SourceError."""
    if not _is_html(document):
        return _read_file(document, source, context)
    markup = html.decode(document)
    root = html.parse_text(markup)
    if root is None:
        raise SourceError("the page is blank", passing=True)
    job = job_on_page(root, html.base_url(root, document), context.now, source.timezone)
    if job and job.full:  # job sites describe a job for search engines even on a page that scripts draw
        return replace(job, url=document.url)
    refuse_wall(root, document)
    if is_shell(root):
        raise Shell
    headline = read_headline(root, context.now, source.timezone)
    text = max(_main_text(markup, root, headline.title), (job and job.text) or "", key=len)
    if not text:
        raise SourceError("the page has no text to read", status=document.status)
    posting = job or Posting(title=headline.title or title_from(text))
    published = posting.published or headline.published
    return replace(posting, url=document.url, text=text, full=True, published=published, updated=headline.updated)


def is_article(root: html.Element) -> bool:
    """Whether this is one article or job, and not an index of them. It takes no extraction, so a crawl can afford it."""
    if root.xpath("count(//script[contains(., '\"JobPosting\"')] | //*[contains(@itemtype, 'JobPosting')]) = 1"):
        return job_on_page(root, "", 0, "UTC") is not None
    prose = _prose(root)
    body = max(prose, key=prose.__getitem__, default=None)
    if body is None:
        return False
    teasers = body.xpath("count(h2[a] | h3[a] | h4[a])") >= INDEX_HEADINGS
    facts = stated_facts(root)
    # Many sites call every page an article, but only date those that are.
    if (facts.get("@type") or facts.get("article:published_time")) and prose[body] >= PARAGRAPH:
        return not teasers
    others = sum(size >= PARAGRAPH and size * 3 >= prose[body] for size in prose.values()) - 1
    links = [
        size for link in root.iter("a") if (size := len("".join(link.itertext()).strip().encode())) > HEADLINE_LINK
    ]
    enough = prose[body] >= MIN_PROSE or (prose[body] >= PARAGRAPH and not links)
    return enough and not teasers and others < INDEX_HEADINGS and prose[body] * 2 >= sum(links)


def _prose(root: html.Element) -> dict[html.Element, int]:
    """How much running text each element holds in its own paragraphs."""
    prose: dict[html.Element, int] = {}
    for block in root.xpath("//body//p | //body//*[br][not(self::p)]"):
        size = _unlinked_size(block)
        container = block.getparent() if block.tag == "p" else block
        prose[container] = prose.get(container, 0) + (size if size >= SENTENCE else 0)
    return prose


def _unlinked_size(block: html.Element) -> int:
    pieces = [block.text, *(child.tail for child in block)]
    pieces += ["".join(child.itertext()) for child in block.iterchildren("span", "font", "b", "strong", "em", "i")]
    return sum(len(piece.strip().encode()) for piece in pieces if piece)


def _is_html(document: Document) -> bool:
    start = xml.opening(document.body)
    return not start.startswith("%PDF") and (start.startswith("<") or "html" in document.content_type)


def _read_file(document: Document, source: Source, context: Context) -> Posting:
    """A PDF or plain text."""
    if re.match("image/|audio/|video/", document.content_type):
        raise SourceError(f"the posting is {document.content_type}, which has no text to read")
    reading = read_page(document, replace(source, select=None, ignore=()), context)  # those were for the list
    text = "\n".join(block.text for block in reading.blocks)
    if not text:
        raise SourceError("the file has no text to read")
    return Posting(title=reading.title or title_from(reading.blocks[0].text), url=document.url, text=text, full=True)


def _main_text(markup: str, root: html.Element, title: str) -> str:
    if root.xpath("count(//*)") > MAX_ELEMENTS:
        return html.text_of(root)
    text = ""
    # trafilatura counts characters, so it finds a whole Chinese story too short and pads it with the page's margins.
    if re.search(f"[{CJK}]", title):
        text = _extract(markup, precise=True)
        if len(text.encode()) < max(_prose(root).values(), default=0) * LEAST_KEPT:
            text = ""
    text = text or _extract(markup, precise=False)
    first, _, rest = text.partition("\n")
    return rest if first == title and rest else text


def _extract(markup: str, precise: bool) -> str:
    with _extracting:
        import trafilatura

        found = trafilatura.extract(
            markup,
            output_format="html",  # its text has Markdown's bars and dashes
            fast=True,  # the slower fallbacks add more boilerplate than text
            favor_precision=precise,
            include_comments=False,
            prune_xpath=_CONSENT_NOTICES,
        )
    return html.plain(found or "")
