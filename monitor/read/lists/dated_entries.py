"""Entries that their dates tell apart: a changelog's releases, a diary's events, a board's meetings."""

from collections.abc import Iterator

from monitor.documents.html import HEADINGS, INLINE_TAGS, Element
from monitor.read import phrases
from monitor.read.areas import flat_text
from monitor.read.lists.links import Page
from monitor.read.lists.rows import Row
from monitor.read.lists.section_titles import TITLE_SIZE, in_content, opens_a_line
from monitor.read.lists.sections import TitledSection, by_template, rows_under, texts_of

DATE_SIZE = 30  # letters at the start of a block that are searched for its date
FIRST_RUNS = 4  # an entry gives its date at once; a later one is part of a story
DATELINE = 60  # letters
DATED_SHARE = 0.7  # of the sections in one markup, those that must have a date


def dated_sections(page: Page, sections: list[TitledSection]) -> list[TitledSection]:
    """The longest run of titled sections that nearly all have a date at their head."""
    titled = (s for s in sections if s.kind not in ("bullet", "cell") and _says_something(s.title))
    runs = ((alike, list(filter(_is_dated, alike))) for alike in by_template(titled))
    lists = (dated for alike, dated in runs if len(dated) >= len(alike) * DATED_SHARE)
    return max((dated for dated in lists if _need_their_titles(dated, page)), key=len, default=[])


def _need_their_titles(sections: list[TitledSection], page: Page) -> bool:
    """Whether the titles tell the sections apart, and links on the titles do not."""
    distinct = len({section.title for section in sections}) == len(sections)
    return distinct and not all(section.title_link(page) for section in sections)


def _says_something(title: str) -> bool:
    return not (title.endswith((":", "：")) or phrases.is_date(title) or phrases.is_label(title))


def _is_dated(section: TitledSection) -> bool:
    return any(phrases.has_a_date(run) for run in section.runs[:FIRST_RUNS] if len(run) <= DATELINE)


def dated_rows(page: Page) -> list[Row]:
    """The longest run of rows that begin with a date or a version, and say something in words besides."""
    templates: dict[str, list[Element]] = {}
    for element in _dates(page):
        templates.setdefault(page.places.of(element).template, []).append(element)
    return max(map(_worded, templates.values()), key=len, default=[])


def _dates(page: Page) -> Iterator[Element]:
    """Blocks that are a date, begin with one, or are a heading with a date or a version."""
    for region in page.regions or [page.root]:
        for element in region.iter(*HEADINGS[1:], "td", "th", "dt", "li", "p", "div", "summary", "b", "strong"):
            if all(child.tag in INLINE_TAGS or child.tag == "br" for child in element):
                bold = element.tag in INLINE_TAGS
                text = flat_text(element)[: TITLE_SIZE if bold or element.tag in HEADINGS else DATE_SIZE]
                dated = phrases.has_a_date(text) or (element.tag in HEADINGS and phrases.is_a_version(text))
                if dated and in_content(page, element) and (not bold or opens_a_line(element)):
                    yield element


def _worded(dates: list[Element]) -> list[Row]:
    """A table of daily figures has dates too."""
    rows = list(rows_under(dates))
    worded = [row for row in rows if any(map(phrases.has_words, texts_of(row)))]
    return worded if len(worded) * 2 > len(rows) else []
