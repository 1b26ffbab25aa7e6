"""What is measured of a group of links. weights.py says what each measure counts for."""

from collections.abc import Callable, Sequence
from itertools import islice
from math import log, sqrt
from typing import TypeVar

from monitor.documents.html import HEADINGS, Element
from monitor.read import phrases
from monitor.read.areas import Area, flat_text
from monitor.read.lists.groups import Group, tags_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.rows import Row
from monitor.read.phrases import HEADLINE_WORDS, length
from monitor.read.url_shapes import Family

LINK_SAMPLE = 8  # links that speak for their group
MOST_RUNS = 60  # text nodes of a row that are looked at; the rest may be a whole article
MOST_COUNTED = 40  # a list is no likelier for being longer than this
ROLE_WORDS = 7  # longer is a story: "A day in the life of an engineer at our plant"
DETAIL_SIZE = 8  # letters beside a link that are more than a bullet or an arrow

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
    return dict(
        zip(_LINK_FEATURES, sums, strict=True),
        group=1,
        count=log(min(count, MOST_COUNTED)),
        alone=count == 1,
        sidebar=place.area is Area.SIDEBAR,
        menu=place.area >= Area.MENU,
        in_main=place.in_main,
        in_heading=place.in_heading,
        in_table="td" in place.steps[-1] or any(step[:2] == "td" for step in place.steps),
        position=group.links[0].order / len(page.anchors),
    )


_LINK_FEATURES = (
    "titled", "long_title", "numbered", "slug", "general", "document", "script", "off_site", "like_page",
    "job_url", "in_menu_too",
)  # fmt: skip


def _of_link(link: Link, page: Page) -> tuple[float, ...]:
    shape = link.shape
    return (
        link.titled,
        min(max(length(link.text) / HEADLINE_WORDS - 1, 0), 1),
        shape.numbered,
        shape.slug,
        shape.general,
        shape.document,
        not link.url,
        bool(link.url) and shape.host != page.shape.host,
        shape.home == page.shape.home,
        shape.job and page.about_jobs,
        bool(link.url) and link.place.area is not Area.MENU and link.element.get("href") in page.menu_hrefs,
    )


def of_rows(group: Group, page: Page) -> Features:
    count, sample = len(group.links), group.sample
    links, rows = [link for link, _ in sample], [row for _, row in sample]
    runs = [_runs(row) for row in rows]
    texts = [" ".join(each) for each in runs]
    size = sum(map(len, texts)) / len(texts)
    dated = _share(phrases.has_a_date, texts)
    headline = _share(lambda each: phrases.reads_as_a_title(max(each, key=len, default="")), runs)
    jobs = _share(lambda n: is_job(links[n], runs[n], page), range(len(links)))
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
        "lesser_link": _share(lambda n: _is_lesser(links[n], rows[n]), range(len(links))),
        "in_sentence": _share(in_a_sentence, links),
        "names_a_firm": _share(
            lambda link: phrases.names_a_firm(link.text) or phrases.names_a_search(link.text), links
        ),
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
        "same_form": _share(lambda link: link.shape.form == lead.links[0].shape.form, links),
        "same_tags": tags_of(group.place) == tags_of(lead.place),
        "same_step": group.place.steps[-2:] == lead.place.steps[-2:],
        "worse_area": group.place.area > lead.place.area or group.place.in_main < lead.place.in_main,
        "distance": log(1 + max(apart - lead.height, 0)),
        "lead_count": log(min(len(lead.links), MOST_COUNTED)),
    }


def _runs(row: Row) -> list[str]:
    runs = [run for part in row for text in islice(part.itertext(), MOST_RUNS) if (run := str(text).strip())]
    return [*runs, row[-1].tail.strip()] if row[-1].tail and row[0].tag == "a" else runs


def _is_lesser(link: Link, row: Row) -> bool:
    """Whether the row's title is on a link to another page, so that this one leads to its firm or its comments."""
    own = link.element.get("href")
    for anchor in islice((anchor for part in row for anchor in part.iter("a")), LINK_SAMPLE):
        if phrases.reads_as_a_title(text := flat_text(anchor)):
            return (
                anchor.get("href") != own
                and (not link.titled or not phrases.names_a_role(link.text))
                and text != link.text
            )
    return False


def is_job(link: Link, runs: list[str], page: Page) -> bool:
    if not (link.shape.job or page.about_jobs):
        return False
    if link.shape.job and link.shape.numbered and (link.place.in_heading or len(runs) > 1):  # a filter's link is bare
        return True
    titles = (text for text in (link.text, *runs[:2]) if link.shape.job or length(text) <= ROLE_WORDS)
    return any(map(phrases.names_a_role, titles)) or any(map(phrases.names_job_terms, runs[:12]))


def in_a_sentence(link: Link) -> bool:
    element: Element = link.element
    while link.text and (parent := element.getparent()) is not None:
        previous = element.getprevious()
        before = " ".join(((parent.text if previous is None else previous.tail) or "").split())
        after = (element.tail or "").strip()
        if before or after or previous is not None or parent.tag not in ("span", "b", "strong", "em", "i", "u"):
            prose = length(before) >= HEADLINE_WORDS and not phrases.has_a_date(before)
            return prose or (link.text[0].islower() and bool(before or after))
        element = parent
    return False
