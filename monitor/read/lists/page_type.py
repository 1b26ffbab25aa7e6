"""Whether a page that has a list on it is that list, or an article, a job or a notice with links beside it."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from math import log

from lxml import etree

from monitor.documents.html import Element, text_of
from monitor.read.areas import flat_text
from monitor.read.jsonld import Json
from monitor.read.lists import features, weights
from monitor.read.lists.choice import SURE
from monitor.read.lists.embedded import Embedded
from monitor.read.lists.groups import PATTERN
from monitor.read.lists.links import Page
from monitor.read.lists.posting_links import Selection
from monitor.read.lists.rows import Row
from monitor.read.lists.unlinked import Unlinked
from monitor.read.phrases import HEADLINE_WORDS, length, names_a_role

SENTENCE = 100  # bytes of unlinked text that make a paragraph rather than a caption
ATTACHMENTS = 6  # a notice seldom has more
FRONT_PAGE = 50  # so many postings outweigh any small print, on a page with no sign of being about one thing
STORY = 600  # bytes of such paragraphs that a page about one thing has at least

_SINGLE_TYPES = re.compile(r"Article|BlogPosting|JobPosting")
_ENDS_IN_A_YEAR = re.compile(r"\D(?:19|20)\d\d(?:\.\w+|/)?$")  # as an archive's address does
# WordPress says in its classes that a page is no post.
_IS_A_STANDING_PAGE = etree.XPath(
    "boolean(body[contains(@class, 'page-id-')] | //article[contains(@class, 'type-page')])"
)
_SINGLE_SIGNS = ("declared_single", "own_url_specific", "own_headline")
_OF_LEAD = ("dated_list", "jobs", "sidebar", "bare", "in_sentence", "off_site")


def is_list(page: Page, selection: Selection, outside: list[Element], linked: list[Json]) -> bool:
    """Whether the page is a list. `outside` are the elements that are in no row, and `linked` is its JSON-LD."""
    measures = page_features(page, selection, outside, linked)
    if not measures:
        return False
    front_page = len(selection.entries) >= FRONT_PAGE and measures["lead_score"] >= 1
    return (front_page and not any(map(measures.get, _SINGLE_SIGNS))) or features.score(measures, weights.IS_LIST) > 0


def page_features(page: Page, selection: Selection, outside: list[Element], linked: list[Json]) -> features.Features:
    if not (choice := selection.choice) or not (lead := choice.lead):
        return {}
    of_lead, own = choice.features(lead), page.shape
    start = lead.sample[0][1][0].getparent()
    prose, above = _prose(page, outside), list(takewhile(lambda element: element is not start, outside))
    young = of_lead["dated"] and not own.specific and prose.total() < STORY  # a list that has only begun
    if choice.score(lead) < (-SURE / 2 if young else SURE / 2) and len(lead.links) < PATTERN and not of_lead["jobs"]:
        return {}
    return {name: of_lead[name] for name in _OF_LEAD} | {
        "page": 1,
        "attachments": of_lead["document"] * (len(selection.entries) <= ATTACHMENTS) * (1 - of_lead["dated_list"]),
        "lead_score": min(choice.score(lead), 12) / 4,
        "prose": log(1 + sum(prose.values()) / SENTENCE),
        "story": log(1 + max(prose.values(), default=0) / SENTENCE),
        "prose_above": log(1 + sum(_prose(page, above).values()) / SENTENCE),
        "dated_table": of_lead["dated_list"] * of_lead["in_table"],
        "declared_single": _declares_itself_single(page, linked, of_lead["jobs"] >= 0.5),
        "story_per_row": log(1 + max(prose.values(), default=0) / SENTENCE / len(lead.links)),
        "one_list": min(len(lead.links) / max(len(selection.entries), 1), 1),
        "own_url_specific": own.specific and not _ENDS_IN_A_YEAR.search(page.url),
        "own_url_like_rows": own.specific and own.home == lead.links[0].shape.home,
        "own_headline": _has_headline(page, outside),
    }


def is_listed_in_data(page: Page, found: Embedded, outside: list[Element], linked: list[Json]) -> bool:
    """A posting's own page describes itself in its data, and often its neighbours too."""
    titles = {posting.title for posting in found.postings}
    headed = any(text_of(heading) in titles for heading in page.root.iter("h1", "title"))
    if len(titles) == 1 and (headed or not found.jobs or not found.postings[0].url):
        return False
    if _declares_itself_single(page, linked, found.jobs):
        return False
    return (found.jobs and page.about_jobs) or (len(titles) >= 3 and _prose(page, outside).total() < STORY)


def lists_unlinked(page: Page, entries: list[Unlinked], outside: list[Element], linked: list[Json]) -> bool:
    """A job's own page is named after the job. An article or a notice may hold a timetable, but says more besides."""
    if _declares_itself_single(page, linked, jobs=entries[0].job):
        return False
    if entries[0].job:
        names = (next(page.root.iter(tag), None) for tag in ("title", "h1"))
        return not any(names_a_role(text_of(name)) for name in names if name is not None)
    loose = sum(len((part.tail or "").strip().encode(errors="replace")) for entry in entries for part in entry.row)
    prose, listed = _prose(page, outside).total() - loose, _size(entry.row for entry in entries) + loose
    return prose < min(STORY, listed) and not page.shape.numbered and not _has_headline(page, outside)


def _size(rows: Iterable[Row]) -> int:
    return sum(len(flat_text(part).encode(errors="replace")) for row in rows for part in row)


def _has_headline(page: Page, outside: list[Element]) -> bool:
    """A list is called "News". A story has a sentence for a heading, and the same one in its title."""
    headings = (text_of(element) for element in outside if element.tag in ("h1", "h2"))
    return any(length(heading) > HEADLINE_WORDS + 1 and heading[:20] in page.title for heading in headings)


def _declares_itself_single(page: Page, linked: list[Json], jobs: bool) -> bool:
    """Content systems call every page an article, a careers page too, so that alone is not believed of one."""
    kinds = [kind for data in linked if (kind := _SINGLE_TYPES.search(str(data.get("@type"))))]
    if len(kinds) == 1 and kinds[0][0] == "JobPosting":
        return True
    if jobs or _IS_A_STANDING_PAGE(page.root):
        return False
    article = page.root.find("head/meta[@property='og:type'][@content='article']") is not None
    return len(kinds) == 1 or (article and page.shape.specific)


def _prose(page: Page, outside: list[Element]) -> Counter[Element | None]:
    """The bytes of text in the content's paragraphs, by their parent. A paragraph may be cut into spans."""
    total = Counter[Element | None]()
    for element in outside:
        if element.tag == "p":
            size = len(flat_text(element).encode(errors="replace")) - _size((link,) for link in element.iter("a"))
        elif element.tag != "a" and (len(element) or len(element.text or "") * 4 >= SENTENCE):
            own = " ".join([element.text or "", *(child.tail or "" for child in element)])
            size = len(" ".join(own.split()).encode(errors="replace"))
        else:
            continue
        if size >= SENTENCE and next(element.iterancestors("a", "p"), None) is None:
            total[element.getparent()] += size * page.is_content(page.places.of(element))
    return total
