"""Whether a page that has a list on it is that list, or an article, a job or a notice with links beside it."""

import re

from monitor.read.html import Element, text_of
from monitor.read.jsonld import Json
from monitor.read.lists.addresses import shape_of
from monitor.read.lists.choice import FEW, Choice
from monitor.read.lists.embedded import Embedded
from monitor.read.lists.links import Page
from monitor.read.lists.places import Zone
from monitor.read.lists.wording import HEADLINE_WORDS, length, names_a_role

SENTENCE = 100  # bytes of unlinked text that make a paragraph rather than a caption
STORY = 600  # bytes of such paragraphs that a page about one thing has at least
OUTWEIGHS = 1.5  # a list's introduction and small print may be this much longer than its rows
FAINT_OUTWEIGHS = 0.3  # but only this long, if the list is in a sidebar or is only bare links
FRONT_PAGE = 50  # so many postings outweigh any small print, on a page with no sign of being about one thing

_SINGLE_TYPES = re.compile(r"Article|BlogPosting|JobPosting")


def is_list(page: Page, choice: Choice, outside: list[Element], linked: list[Json]) -> bool:
    """`outside` are the elements that are in no row, and `linked` is the page's JSON-LD."""
    if not choice.lists:
        return False
    best, entries = choice.lists[0], choice.in_order()
    prose = _prose(page, outside)
    listed = sum(len(piece.text.encode()) for entry in entries for piece in entry.pieces)
    own, theirs = shape_of(page.url), best.links[0].shape
    signs = [
        _declares_itself_single(page, linked, best.jobs),
        bool(own and (own.numbered or own.slug) and not own.general and own.home == theirs.home),
        not best.jobs and prose * 3 > listed and _has_headline(page, outside),
    ]
    if prose * sum(signs) >= STORY or (sum(signs) > 1 and not choice.convincing):
        return False
    if best.jobs and page.about_jobs and choice.convincing and best.place.zone is Zone.CONTENT:
        return True
    if len(entries) >= FRONT_PAGE and choice.convincing and not any(signs):
        return True
    if len(entries) < FEW and not (choice.convincing and prose < SENTENCE):
        return False
    return prose <= listed * (OUTWEIGHS if choice.convincing and best.place.zone is Zone.CONTENT else FAINT_OUTWEIGHS)


def _has_headline(page: Page, outside: list[Element]) -> bool:
    """A list is called "News". A story has a sentence for a heading, and the same one in its title."""
    headings = (text_of(element) for element in outside if element.tag in ("h1", "h2"))
    return any(length(heading) > HEADLINE_WORDS + 1 and heading[:20] in page.title for heading in headings)


def is_listed_in_data(page: Page, found: Embedded, outside: list[Element], linked: list[Json]) -> bool:
    """A posting's own page describes itself in its data, and often its neighbours too."""
    titles = {posting.title for posting in found.postings}
    if len(titles) == 1 and (
        not found.jobs
        or not found.postings[0].url
        or any(text_of(heading) in titles for heading in page.root.iter("h1", "title"))
    ):
        return False
    if _declares_itself_single(page, linked, found.jobs):
        return False
    return (found.jobs and page.about_jobs) or (len(titles) >= 3 and _prose(page, outside) < STORY)


def lists_openings(page: Page, linked: list[Json]) -> bool:
    """A job's own page is named after the job."""
    named = any(names_a_role(text_of(heading)) for heading in page.root.iter("h1", "title"))
    return not named and not _declares_itself_single(page, linked, jobs=True)


def _declares_itself_single(page: Page, linked: list[Json], jobs: bool) -> bool:
    """Content systems call every page an article, a careers page too, so that alone is not believed of one."""
    kinds = [kind for data in linked if (kind := _SINGLE_TYPES.search(str(data.get("@type"))))]
    if len(kinds) == 1 and (kinds[0][0] == "JobPosting" or not jobs):
        return True
    own = shape_of(page.url)
    posting_like = bool(own and (own.numbered or own.slug))
    return (
        posting_like and not jobs and page.root.find("head/meta[@property='og:type'][@content='article']") is not None
    )


def _prose(page: Page, outside: list[Element]) -> int:
    total = 0
    for element in outside:
        if element.tag == "a" or (not len(element) and len(element.text or "") * 4 < SENTENCE):
            continue
        size = len(" ".join(" ".join([element.text or "", *(child.tail or "" for child in element)]).split()).encode())
        if (
            size >= SENTENCE
            and (place := page.place(element)).zone is Zone.CONTENT
            and (place.in_main or not page.has_main)
        ):
            total += size * (next(element.iterancestors("a"), None) is None)
    return total
