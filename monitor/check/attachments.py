"""Fetching and reading a posting's files, as part of reading its own page."""

import logging
import time

from msgspec.structs import replace

from monitor.fetch import Fetcher
from monitor.fetch.steps import Steps
from monitor.model import Posting, Request, Source, SourceError
from monitor.read import attachments
from monitor.read.facts import with_facts
from monitor.scrubbing import scrub, with_own_secret

log = logging.getLogger(__name__)

MAX_FILES = 8  # fetched for one posting
MAX_TEXT = 1_000_000  # characters kept of one posting's files; a province's list of 5,000 posts has half as many


def with_attachment_text(page: Posting, source: Source, fetcher: Fetcher) -> Steps[Posting]:
    """The posting with its files' text. It is `unread` if its substance may be in one that was not read."""
    files = attachments.in_reading_order([file for file in page.attachments if file.url != page.url])
    wanted = [file for file in files if attachments.is_readable(file)][:MAX_FILES]
    unread = set(files).difference(wanted)
    texts, room = [], MAX_TEXT
    for file in wanted:
        text, whole = (yield from _read(file.url, page.url, source, fetcher)) if room > 0 else ("", False)
        if not whole or len(text) > room:
            unread.add(file)
        texts.append(text[:room])
        room -= len(texts[-1])
    text = scrub("\n".join(filter(None, texts)), source.secrets)
    hidden = any(attachments.may_hold_the_substance(file, page.text) for file in unread)
    return with_facts(replace(page, attachment_text=text or None, unread=page.unread or hidden), time.time())


def _read(url: str, page_url: str | None, source: Source, fetcher: Fetcher) -> Steps[tuple[str, bool]]:
    # Many content systems refuse a download that does not come from one of their own pages.
    same_site = page_url and page_url.isascii() and url.split("/")[:3] == page_url.split("/")[:3]
    request = Request(with_own_secret(url, source), headers={"Referer": page_url} if page_url and same_site else {})
    try:
        return attachments.read_attachment((yield from fetcher.get(request, source)))
    except SourceError as error:
        log.info("%s: an attachment could not be read: %s", source.name, error)
        return "", False
