"""Which sections of a careers page are openings, by a linear model of their titles, their text and their like."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterator
from functools import cache
from itertools import chain

from monitor.documents.html import Element
from monitor.read import phrases
from monitor.read.areas import flat_text
from monitor.read.lists import weights
from monitor.read.lists.features import Features, is_a_story, is_job, score
from monitor.read.lists.links import Page
from monitor.read.lists.pieces import role_captioned
from monitor.read.lists.row_postings import columns_for
from monitor.read.lists.section_titles import TITLE_SIZE
from monitor.read.lists.sections import TitledSection
from monitor.read.lists.state import short_hash
from monitor.read.url_shapes import about_jobs

TITLE_WORDS = 16  # a university's openings have long titles
FIRST_RUNS = 6  # an advert says early whom it wants
TEXT_SIZE = 3000  # characters of a section that are read
CAPTION_SIZE = 30  # letters
VOUCHED = -2.5  # the score that is enough for a section in the same box as an opening
NEW = 2.0  # added to the score of a title that has appeared: careers pages gain few sections of other kinds
FAMILIAR = 5.0  # added to the score of a title that is written as earlier openings were

_SHARED = ("role", "trade", "labelled", "hours", "parts", "question", "section", "quoted")
_HOURS = re.compile(r"\d ?(?:h\b|hours|hrs|std|stunden|uur|horas|heures|ore|[ap]m\b|%|名|人|명)")
_MANY_JOBS = re.compile(r"\b(?:jobs|stellen|emplois|empleos)\b", re.I)
_QUOTES = tuple('“„«「"')


class Openings:
    def __init__(self, page: Page, sections: list[TitledSection]) -> None:
        self.page, self._is_introduced = page, cache(_is_introduced)
        self.sections = [s for s in sections if _could_be_an_opening(s.title) and not self._is_a_story(s)]

    def _is_a_story(self, section: TitledSection) -> bool:
        """Whether a section is about a colleague, by its title, its link or the heading above it."""
        link, cue = section.title_link(self.page), _cue_over(section)
        headed = cue is not None and cue.rank != "h1" and phrases.is_about_staff(cue.title)
        return headed or (is_a_story(link) if link else phrases.is_about_staff(section.title))

    def _leads_elsewhere(self, section: TitledSection) -> bool:
        link = section.title_link(self.page)
        return (
            link is not None
            and not link.shape.job
            and not is_job(link, section.runs, self.page, section.over.title if section.over else "")
        )

    def measured(self) -> dict[TitledSection, Features]:
        captions = {s: [(s.template, caption) for caption in _captions(s)] for s in self.sections}
        uses = Counter(chain(*captions.values()))
        titles = Counter((section.template, section.title) for section in self.sections)
        found = {section: self._own(section) for section in self.sections}
        for section, own in found.items():
            own["parts"] = min(sum(uses[caption] > 1 for caption in captions[section]), 2) / 2
            own["repeated"] = titles[section.template, section.title] > 1
            own["announced_trade"] = own["announced"] * (own["trade"] or own["role"])
        _add_shares(found, "box", _box, _SHARED)
        _add_shares(found, "template", lambda section: section.template, ("role",))
        asked = {section for section, own in found.items() if own["question"] and not own["announced"]}
        return {section: own for section, own in found.items() if section not in asked}

    def _own(self, section: TitledSection) -> Features:
        title, over = section.title, section.over
        text = " ".join(section.runs)[:TEXT_SIZE].lower()
        cue, columns = _cue_over(section), columns_for(section.row)
        named = phrases.names_a_role(title) or phrases.recruits(title)
        heading = cue.title if cue and (cue.rank != "h1" or cue is over) else ""
        return {
            "title": 1,
            section.kind: 1,
            "role": phrases.names_a_role(title),
            "trade": phrases.may_name_a_trade(title),
            "question": title.endswith(("?", "？")),
            "section": phrases.names_a_section(title),
            "about_jobs": about_jobs(_without_caption(title).lower()) and not named,
            "step": title[0].isdigit(),
            "labelled": any(map(phrases.names_job_terms, section.runs[:FIRST_RUNS])),
            "hours": _HOURS.search(text) is not None,
            "sought": phrases.seeks(" ".join(section.runs[1:FIRST_RUNS]), title),
            "columns": not {"location", "salary", "deadline"}.isdisjoint(columns),
            "quoted": _is_a_portrait(section),
            "announced": phrases.announces_openings(heading) or self._is_introduced(section.row[0].getparent()),
            "under_section": cue is not None and cue.rank != "h1" and not phrases.announces_openings(heading),
            "under_role": over is not None and phrases.names_a_role(over.title),
            "page_heading": section.rank == "h1" and over is None and section.before is None,
            "says_empty": self.page.says_empty,
        }

    def chosen(self, templates: Collection[str] = (), passed: Collection[int] = ()) -> list[TitledSection]:
        """The openings. `templates` wrote those of earlier checks, and `passed` are the titles that were none."""
        measured = (pair for pair in self.measured().items() if title_hash(pair[0]) not in passed)
        own = {section: score(each, weights.OPENING) for section, each in measured}
        fresh = NEW * any(title_hash(section) in passed for section in self.sections)  # in a redesign all are new
        scores = {section: own[section] + (FAMILIAR if section.template in templates else fresh) for section in own}
        boxes = {_box(section) for section in scores if scores[section] > 0 and not self._leads_elsewhere(section)}
        likely = (section for section in scores if scores[section] > VOUCHED and _box(section) in boxes)
        chosen = set(_apart(sorted(likely, key=own.__getitem__, reverse=True)))
        return [section for section in self.sections if section in chosen]


def _box(section: TitledSection) -> Hashable:
    return section.template, section.opener


def _apart(sections: list[TitledSection]) -> Iterator[TitledSection]:
    """The sections that overlap no earlier one, unless it is a like one that was left unclosed.

    Where a tab and its panel have one title, the panel is the opening.
    """
    taken: dict[Element, object] = {}
    fullest = {section.title: section.template for section in sorted(sections, key=lambda each: len(each.runs))}
    for section in sections:
        elements = {element for part in section.row for element in part.iter()}
        step = section.element.tag, section.element.get("class")
        overlaps = (taken[element] for element in elements if element in taken)
        if all(other == step and step[1] for other in overlaps) and fullest[section.title] == section.template:
            taken |= dict.fromkeys(elements, step)
            yield section


def title_hash(section: TitledSection) -> int:
    return short_hash(f"{section.template} {section.title}")


def _add_shares(
    found: dict[TitledSection, Features], name: str, key: Callable[[TitledSection], Hashable], measures: Collection[str]
) -> None:
    """Give each section the means of some measures over its like. An unfamiliar trade stands among familiar ones."""
    groups: dict[Hashable, list[Features]] = {}
    for section, own in found.items():
        groups.setdefault(key(section), []).append(own)
    for group in groups.values():
        shares = {f"{name}_{measure}": sum(own[measure] for own in group) / len(group) for measure in measures}
        for own in group:
            own.update(shares)


def _could_be_an_opening(title: str) -> bool:
    words = phrases.length(title)
    if words > TITLE_WORDS or title.endswith(tuple(".:。：")) or phrases.is_label(title) or phrases.is_date(title):
        return False
    own = _without_caption(title)
    caption = (
        words <= 2
        and role_captioned(own if role_captioned(title) == "title" else title)
        and not phrases.names_a_role(title)
    )
    heads_many = _MANY_JOBS.search(own) or phrases.announces_openings(own)
    return not (caption or heads_many or phrases.says_nothing_is_listed(title))


def _without_caption(title: str) -> str:
    """The last words of a title such as "Vacancy: Roofer"."""
    return title.rpartition(": ")[2]


def _captions(section: TitledSection) -> set[str]:
    """The short labels in a section. Adverts repeat theirs, in whatever language: "Duties", "We offer", "Pay:"."""
    labels = (re.split("[:：]", run, maxsplit=1)[0] for run in section.runs[1:])
    brief = (label for label in labels if 1 < len(label) <= CAPTION_SIZE and label != section.title)
    buttons = set(map(flat_text, section.anchors()))
    return {label for label in brief if label not in buttons and not any(map(str.isdigit, label))}


def _is_a_portrait(section: TitledSection) -> bool:
    """Whether a section has a picture or a quotation, as a colleague's has."""
    shown = any(next(part.iter("img", "blockquote", "q"), None) is not None for part in section.row)
    return shown or any(run.startswith(_QUOTES) for run in section.runs[:FIRST_RUNS])


def _cue_over(section: TitledSection) -> TitledSection | None:
    """The nearest heading that says what stands under it: openings, benefits, staff. A department's says nothing."""
    opener = section.opener
    over = opener if opener and phrases.heads_a_careers_section(opener.title) else section.over
    while over and not phrases.heads_a_careers_section(over.title):
        over = over.over
    return over


def _is_introduced(box: Element | None) -> bool:
    """Whether a box follows words such as "We are recruiting for:"."""
    lead = box.getprevious() if box is not None else None
    return lead is not None and phrases.announces_openings(flat_text(lead)[-TITLE_SIZE:])
