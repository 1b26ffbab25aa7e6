"""What is measured of a group of links. weights.py says what each measure counts for."""

import re
from collections.abc import Callable, Sequence
from itertools import islice
from math import log, sqrt
from typing import TypeVar

from monitor.documents.html import HEADINGS, Element
from monitor.read import phrases
from monitor.read.areas import Area, flat_text
from monitor.read.lists.groups import PATTERN, Group, tags_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.rows import Row, lead_in
from monitor.read.phrases import HEADLINE_WORDS, length
from monitor.read.script_links import STAND_IN
from monitor.read.url_shapes import Family, is_file

LINK_SAMPLE = 8  # links that speak for their group
MOST_RUNS = 60  # text nodes of a row that are looked at; the rest may be a whole article
MOST_COUNTED = 40  # a list is no likelier for being longer than this
NEAR_HEADINGS = 4  # before a row, among which its section's is sought
ROLE_WORDS = 7  # longer is a story: "A day in the life of an engineer at our plant"
DETAIL_SIZE = 8  # letters beside a link that are more than a bullet or an arrow

_STORY_FOLDER = re.compile(r"\b(?:blogs?|stor(?:y|ies)|people|team|staff|testimonials?|interviews?|insights|life)\b")
_OPENING_FOLDER = re.compile(r"(?:job|vacanc(?:y|ie)|position|opening|role|offre|vaga|vacature|stellen?|angebote?)s?$")

Features = dict[str, float]
T = TypeVar("T")


def score(features: Features, weights: dict[str, float]) -> float:
    return sum([weights.get(name, 0) * value for name, value in features.items() if value])


def _share(test: Callable[[T], object], things: Sequence[T]) -> float:
    return sum([bool(test(thing)) for thing in things]) / len(things)


def of_links(group: Group, page: Page) -> Features:
    """The measures that need no look at the rows, so that most groups cost little."""
    count, place = len(group.links), group.place
    links = group.links[:: count // LINK_SAMPLE + 1]
    sums = [sum(column) / len(links) for column in zip(*[_of_link(link, page) for link in links], strict=True)]
    measures = dict(zip(_LINK_FEATURES, sums, strict=True))
    if len(links) >= PATTERN and len({link.text for link in links}) == 1:  # however long, those words are a label
        measures.update(titled=0, long_title=0)
    return measures | {
        "group": 1,
        "count": log(min(count, MOST_COUNTED)),
        "alone": count == 1,
        "sidebar": place.area is Area.SIDEBAR,
        "menu": place.area >= Area.MENU,
        "in_main": place.in_main,
        "in_heading": place.in_heading,
        "in_table": any(step[:2] == "td" for step in place.steps),
        "position": group.links[0].order / len(page.anchors),
    }


_LINK_FEATURES = (
    "titled", "long_title", "numbered", "slug", "general", "document", "script", "off_site", "like_page",
    "in_menu_too",
)  # fmt: skip


def _of_link(link: Link, page: Page) -> tuple[float, ...]:
    shape = link.shape
    return (
        link.titled,
        min(max(length(link.text) / HEADLINE_WORDS - 1, 0), 1),
        shape.numbered,
        shape.slug,
        shape.general,
        shape.file or is_file(link.text),
        not link.url,
        bool(link.url) and shape.host != page.shape.host,
        shape.home == page.shape.home,
        bool(link.url) and link.place.area is not Area.MENU and link.element.get("href") in page.menu_hrefs,
    )


def of_rows(group: Group, page: Page) -> Features:
    count, sample = len(group.links), group.sample
    links, rows = [link for link, _ in sample], [row for _, row in sample]
    runs = [runs_of(row) for row in rows]
    texts = [" ".join(each) for each in runs]
    size = sum(map(len, texts)) / len(texts)
    dated = _share(phrases.has_a_date, texts)
    headline = _share(lambda each: phrases.reads_as_a_title(max(each, key=len, default="")), runs)
    heading = _section_heading(group.links[0], rows[0], page) if page.about_jobs else ""
    jobs = _share(lambda n: is_job(links[n], runs[n], page, heading), range(len(links)))
    several = count > 2
    return {
        "dated": dated,
        "dated_list": dated * several,
        "row_headline": headline,
        "headline_list": headline * log(min(count, MOST_COUNTED)),
        "row_heading": _share(lambda row: any(next(part.iter(*HEADINGS), None) is not None for part in row), rows),
        "bare": _share(lambda n: len(texts[n]) - len(links[n].text) < DETAIL_SIZE, range(len(links))),
        "page_share": sqrt(min(size * count / (page.places.size + 1), 1)),
        "titled_by_row": (1 - _share(lambda link: link.titled, links)) * headline,
        "lesser_link": _lesser_share(sample, page),
        "in_sentence": _share(in_a_sentence, links),
        "jobs": jobs,
        "not_jobs": page.about_jobs * (1 - jobs),
    }


def beside(group: Group, links: list[Link], lead: Group, family: Family) -> Features:
    """How `links`, those of a group that are not yet postings, stand to the page's main list."""
    links = links[:LINK_SAMPLE]
    around = {element: height for height, element in enumerate(lead.links[0].element.iterancestors())}
    apart = next((around[element] for element in links[0].element.iterancestors() if element in around), 0)
    related = _share(lambda link: family.holds(link.shape), links)
    return {
        "same_urls": related,
        "same_urls_titled": related * _share(lambda link: link.titled, links),
        "lone_and_plain": len(links) == 1 and not links[0].shape.specific and not group.place.in_heading,
        "same_form": _share(lambda link: link.shape.form == lead.links[0].shape.form, links),
        "same_tags": tags_of(group.place) == tags_of(lead.place),
        "same_step": group.place.steps[-2:] == lead.place.steps[-2:],
        "worse_area": group.place.area > lead.place.area or group.place.in_main < lead.place.in_main,
        "distance": log(1 + max(apart - lead.height, 0)),
    }


def runs_of(row: Row) -> list[str]:
    runs = [run for part in row for text in islice(part.itertext(), MOST_RUNS) if (run := str(text).strip())]
    return list(filter(None, [lead_in(row), *runs, (row[-1].tail or "").strip()])) if row[0].tag == "a" else runs


def _lesser_share(sample: list[tuple[Link, Row]], page: Page) -> float:
    """How often a row's title is on a link to another page, so that the group's leads to its firm or its comments."""
    lesser = 0
    for link, row in sample:
        anchors = islice((anchor for part in row for anchor in part.iter("a")), LINK_SAMPLE)
        title = next((anchor for anchor in anchors if phrases.reads_as_a_title(page.text_of(anchor))), None)
        if title is not None and title.get("href") != link.element.get("href"):
            better = phrases.names_a_role(link.text) or len(link.text) > len(page.text_of(title))
            lesser += not (link.titled and better)
    return lesser / len(sample)


def _section_heading(link: Link, row: Row, page: Page) -> str:
    """The heading that says what a careers page's row is. A department's name may stand between the two."""
    for heading in reversed(page.headings_before(link.element)[-NEAR_HEADINGS:]):
        text = flat_text(heading)
        if phrases.heads_a_careers_section(text) and not any(heading in part.iter(*HEADINGS) for part in row):
            return text if page.is_content(page.places.of(heading)) else ""
    return ""


def is_job(link: Link, runs: list[str], page: Page, heading: str = "") -> bool:
    """Whether a row is an opening. `runs` are its texts, and `heading` is its section's."""
    shape = link.shape
    if not (shape.job or page.about_jobs):
        return False
    if phrases.names_a_portal(link.text):
        return False
    if any(map(phrases.names_job_terms, runs[:12])):
        return True
    if is_a_story(link):
        return False
    if phrases.is_about_staff(heading) and not _OPENING_FOLDER.search(shape.folder):
        return False
    if shape.job and shape.numbered and (link.place.in_heading or len(runs) > 1):  # a filter's link is bare
        return True
    if any(phrases.names_a_role(text) for text in (link.text, *runs[:2]) if shape.job or length(text) <= ROLE_WORDS):
        return True
    return _has_a_jobs_setting(link, runs, heading)


def is_a_story(link: Link) -> bool:
    return bool(_STORY_FOLDER.search(link.shape.folder)) or phrases.is_about_staff(link.text)


def _has_a_jobs_setting(link: Link, runs: list[str], heading: str) -> bool:
    """No list of trades is whole. An opening of any trade has two of a job's address, details and heading."""
    title = runs[0] if runs and phrases.is_label(link.text) else link.text
    leads_on = phrases.is_label(title) or phrases.announces_openings(title) or phrases.names_a_section(title)
    if leads_on or link.shape.general or in_a_sentence(link):
        return False
    addressed = link.shape.file or bool(_OPENING_FOLDER.search(link.shape.folder))
    detailed = any(phrases.describes_a_job(run) for run in runs[:12] if len(run) <= phrases.LABEL_SIZE)
    return addressed + detailed + phrases.announces_openings(heading) >= 2 or phrases.recruits(title)


def in_a_sentence(link: Link) -> bool:
    element: Element = link.element
    while link.text and not element.get(STAND_IN) and (parent := element.getparent()) is not None:
        previous = element.getprevious()
        before = " ".join(((parent.text if previous is None else previous.tail) or "").split())
        after = (element.tail or "").strip()
        if before or after or previous is not None or parent.tag not in ("span", "b", "strong", "em", "i", "u"):
            prose = length(before) >= HEADLINE_WORDS and before[-1] not in "-–—|" and not phrases.has_a_date(before)
            return prose or (_is_lower_case(link.text) and bool(before or after))
        element = parent
    return False


def _is_lower_case(text: str) -> bool:
    """Whether text begins as a sentence goes on. "iPhone" and "18th" do not."""
    return text[:1].islower() and text.partition(" ")[0].islower()
