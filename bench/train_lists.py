"""Fit the list reader's weights, and cross-validate them: python -m bench train_lists FOLDER... [--write]. Needs numpy.

Each labelled page is also shown to the model cut down to one, two and no rows, with its links turned into script calls
or "Read more", and with no classes, since sites that it has never seen differ in such ways.
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from zlib import crc32

import numpy as np
from lxml import etree

from bench.list_corpus import PARTS, Case, Labels, load, saved, single_pages
from monitor import urls
from monitor.documents import html
from monitor.model import Context, Document, Source, SourceError
from monitor.read.lists import page_type, weights
from monitor.read.lists.choice import Choice
from monitor.read.lists.links import Link, Page
from monitor.read.lists.reader import ListReader
from monitor.read.phrases import is_date
from monitor.read.script_links import Scripts
from monitor.text import one_line, printable

VARIANTS = (
    ["none"],
    ["one", "two", "three"],
    ["script", "classless"],
    ["more", "bare"],
    ["short", "undated"],
)  # a page gets one of each
ROWS_KEPT = {"none": 0, "one": 1, "two": 2, "three": 3, "bare": 6}
FOLDS = 5
STEPS = 300  # of the fitting
MISS = 1.5  # leaving out a part of the list costs this many times more than taking in a stray group
MOST_GROUPS = 40  # of a page's groups, by promise, that the main list is told from
PENALTIES = {"PROMISE": 0.3, "MAIN_LIST": 0.3, "JOINS": 1.0, "IS_LIST": 0.3}  # on the squares of the weights
# Each measure may count only in the direction that makes sense, which keeps a few odd pages from teaching nonsense.
DOUBTS = {
    "alone", "sidebar", "menu", "general", "off_site", "like_page", "in_menu_too", "bare",
    "lesser_link", "in_sentence", "not_jobs", "worse_area", "distance", "behind",
    "other_subject", "lone_and_plain", "dateless_aside",
    "prose", "story", "prose_above", "declared_single", "own_url_specific",
    "own_url_like_rows", "own_headline", "attachments", "story_per_row",
    "question", "section", "repeated", "quoted", "under_section", "under_role", "page_heading",
    "says_empty", "box_question", "box_section", "box_quoted", "step", "about_jobs",
}  # fmt: skip
EITHER_WAY = {
    "group",
    "page",
    "position",
    "script",
    "title",
    "heading",
    "toggle",
    "cell",
    "bold",
    "bullet",
    "named",
    "captioned",
    "first",
}
ABOUT = {
    "PROMISE": "Ranks a page's groups by their links alone, so that only the best have their rows looked at.",
    "MAIN_LIST": "Picks the main list. The page has none if no group scores above 0.",
    "JOINS": "A further group is part of the list if it scores above 0.",
    "OPENING": "A section of a careers page is an opening if it scores above 0. bench/train_openings.py fits these.",
    "IS_LIST": "A page with a main list is a list, and not an article or a notice, if it scores above 0.",
}


@dataclass
class Example:
    """Rivals, of which any that is `right` may win. A rival with no features stands for "none of them"."""

    site: str
    genre: str
    rivals: list[dict]
    right: list[bool]
    weight: float = 1.0
    name: str = ""  # of a page as it was saved; variants have none


@dataclass
class Sample:
    case: Case
    document: Document
    labels: Labels
    weight: float
    variant: str = ""

    def page(self) -> Page:
        root = html.parse(self.document)
        return Page(root, html.base_url(root, self.document), self.document.url, Scripts(root, self.document.body))

    def example(self, rivals: list[dict], right: list[bool], share: float = 1) -> Example:
        case = self.case
        return Example(case.host, case.genre, rivals, right, self.weight * share, "" if self.variant else case.name)

    def truth(self, link: Link) -> int | bool | None:
        """The number of the posting that a link leads to, True if it is optional, and None if it is wrong."""
        url = link.element.get("data-was") or (link.url and urls.tidy(link.url))
        number = self.labels.number(url, link.text)
        return number + 2 if number is not None else self.labels.is_optional(url) or None


def samples(cases: list[Case]) -> Iterator[Sample]:
    for case in cases:
        if case.genre == "history":
            for step in case.gold["steps"][:: len(case.gold["steps"]) - 1]:
                labels = Labels([{"url": url} for url in step["items"]], step["optional"])
                yield Sample(case, saved(case.path.parent / step["file"], case.gold["url"]), labels, 0.5)
            continue
        yield (whole := Sample(case, case.document, Labels(case.gold["items"], case.gold["optional"]), 1))
        if len(case.gold["items"]) > 2 and len(whole.document.body) < 500_000:
            yield from variants(whole)


def variants(whole: Sample) -> Iterator[Sample]:
    chance, parsed = random.Random(whole.case.name), html.parse(whole.document)
    base = html.base_url(parsed, whole.document)
    for variant in [chance.choice(options) for options in VARIANTS]:
        root, holds, links = deepcopy(parsed), defaultdict(set), {}
        for link in root.iter("a"):
            url = html.absolute(base, link.get("href", ""))
            if url and (number := whole.labels.number(url, "")) is not None:
                links[link] = number, url
                for element in (link, *link.iterancestors()):
                    holds[element].add(number)
        if len(holds[root]) < 2:
            return
        rows = {a: next(e for e in (a, *a.iterancestors()) if len(holds[e.getparent()]) > 1) for a in links}
        label = chance.choice(["Read more", "Lue lisää", ""])
        for link, (number, url) in links.items():
            alter(variant, link, rows[link], number, url, label)
        if variant == "classless":
            etree.strip_attributes(root, "class", "id")
        yield Sample(whole.case, written(root, whole.document.url), whole.labels, 0.3, variant)


def alter(variant: str, link: html.Element, row: html.Element, number: int, url: str, label: str) -> None:
    if variant == "script":
        link.attrib.update({"href": f"javascript:show({number + 5000})", "data-was": url})
    elif variant == "more":  # the title loses its link to a "Read more" after it, or to an empty overlay
        link.addnext(more := etree.Element("a", href=link.get("href", "")))
        link.tag, more.text = "span", label
    elif variant == "short":  # as the names of products, cases and people are
        for element in link.iter():
            element.text = element.text and printable(" ".join(element.text.split()[:3])[:20])
    elif variant == "undated":
        for element in row.iter():
            if is_date(one_line(element.text or "")):
                element.text = None
    elif number >= ROWS_KEPT.get(variant, number + 1):
        if row.getparent() is not None:
            row.getparent().remove(row)
    elif variant == "bare" and row is not link and row.tag != "tr" and len(text := html.text_of(link)) > 20:
        row.clear(keep_tail=True)
        etree.SubElement(row, "a", href=link.get("href")).text = printable(text)


def worth(sample: Sample, links: list[Link]) -> float:
    """The postings among links, less the wrong ones."""
    truths = [sample.truth(link) for link in links]
    return len(set(truths) - {None, True}) - truths.count(None) / 2


def list_examples(sample: Sample, table: str) -> Iterator[Example]:
    """A page's examples for one table of weights. They depend only on the tables that are fitted before it."""
    if table == "JOINS" and sample.variant not in ("", "classless"):
        return
    page = sample.page()
    choice = Choice(page, page.links)
    worths = {group: worth(sample, group.links) for group in choice.groups}
    best = max(worths.values(), default=0)
    if best <= 0 and (sample.variant != "none" or table != "MAIN_LIST"):
        return
    optional = {group for group in worths if worths[group] == 0 and sample.truth(group.links[0])}
    most = len(worths) if table == "PROMISE" else MOST_GROUPS
    groups = [g for n, g in enumerate(choice.groups) if (n < most or worths[g] == best) and g not in optional]
    groups = [group for group in groups if not 0 < worths[group] < best * 0.5]  # part of the list is no rival to it
    right = [worths[group] > 0 for group in groups]
    if table == "PROMISE":
        yield sample.example([choice.of_links[group] for group in groups], right)
    elif table == "MAIN_LIST":
        yield sample.example([*map(choice.features, groups), {}], [*right, not any(right)])
    else:
        yield from joining_examples(sample, choice.joining(max(compress(groups, right), key=choice.score)))


def joining_examples(sample: Sample, joining: list) -> Iterator[Example]:
    for _, links, features in joining:
        if (value := worth(sample, links)) or sample.truth(links[0]) is None:
            share = min(abs(value) ** 0.5, 3) / max(1, len(joining) / 10) ** 0.5  # a front page has dozens
            yield sample.example([features, {}], [value > 0, value <= 0], share * (MISS if value > 0 else 1))


def with_attachments(document: Document) -> Document:
    """A single page, with a few documents after its longest paragraph."""
    root = html.parse(document)
    for paragraph in sorted(root.iter("p"), key=lambda each: len(each.text or ""))[-1:]:
        for number in range(1 + len(document.body) % 5):
            paragraph.addnext(line := etree.Element("p"))
            etree.SubElement(line, "a", href=f"/files/{7000 + number}.pdf").text = f"Annex {number}: a form to fill in"
    return written(root, document.url)


def written(root: html.Element, url: str) -> Document:
    body = etree.tostring(root, method="html", encoding="utf-8")
    return Document(url=url, body=body, headers={"content-type": "text/html; charset=utf-8"})


def page_example(document: Document, is_list: bool, **about) -> Iterator[Example]:
    try:
        reader = ListReader(document, Source(url=document.url), Context(now=0))
    except SourceError:
        return
    if features := page_type.page_features(reader.page, reader.selection, reader.outside, reader.data.linked):
        yield Example(rivals=[features, {}], right=[is_list, not is_list], **about)


def fit(examples: list[Example], penalty: float, prior: dict[str, float] | None = None) -> dict[str, float]:
    """A conditional logit, by Adam. The penalty draws each weight towards its `prior`, or else towards 0."""
    if not examples:  # pages with one list each say nothing of which lists join
        return {}
    rivals = [rival for example in examples for rival in example.rivals]
    names = sorted(set().union(*rivals))
    values = np.array([[rival.get(name, 0) for name in names] for rival in rivals], np.float32)
    sizes = [len(example.rivals) for example in examples]
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(range(len(sizes)), sizes)
    right, weight = np.array([r for e in examples for r in e.right]), np.array([e.weight for e in examples])[owner]
    penalties = np.array([0.01 if name in ("group", "page", "title") else penalty for name in names])
    signs = np.array([0 if name in EITHER_WAY else -1 if name in DOUBTS else 1 for name in names])
    expected = np.array([(prior or {}).get(name, 0) for name in names])
    found, speed, spread = (np.zeros(len(names)) for _ in range(3))
    for step in range(1, STEPS + 1):
        odds = np.exp(np.clip(values @ found.astype(np.float32), -40, 40), dtype=float)
        shares, wanted = (each / np.add.reduceat(each, starts)[owner] for each in (odds, odds * right))
        slope = (weight * (shares - wanted)).astype(np.float32) @ values + penalties * (found - expected)
        speed, spread = 0.9 * speed + 0.1 * slope, 0.99 * spread + 0.01 * slope**2
        found -= 0.3 * (1 - step / (STEPS + 5)) * speed / (np.sqrt(spread / (1 - 0.99**step)) + 1e-9)
        found[found * signs < 0] = 0
    return {name: round(float(value), 2) for name, value in zip(names, found, strict=True) if abs(value) >= 0.05}


def mistakes(examples: list[Example], table: dict[str, float]) -> list[Example]:
    def winner(example: Example) -> int:
        return int(np.argmax([sum(table.get(name, 0) * value for name, value in r.items()) for r in example.rivals]))

    return [example for example in examples if not example.right[winner(example)]]


def validate(name: str, examples: list[Example]) -> None:
    """Mistakes on pages as they were saved, when their site, or their whole genre, was left out of the fitting."""
    for how, fold in (("site", lambda e: crc32(e.site.encode()) % FOLDS), ("genre", lambda e: e.genre)):
        wrong = []
        for left_out in sorted(set(map(fold, examples))):
            table = fit([example for example in examples if fold(example) != left_out], PENALTIES[name])
            wrong += mistakes([example for example in examples if fold(example) == left_out], table)
        names, total = [example.name for example in wrong if example.name], sum(bool(e.name) for e in examples)
        print(
            f"{name} by {how}: {len(names)} of {total} wrong, {len(wrong)} of {len(examples)} with variants:",
            *sorted(set(names)),
        )


def write() -> None:
    lines = ['"""What each measure counts for, as a log of odds. bench/train_lists.py fits and writes these."""']
    for name, about in ABOUT.items():
        lines += ["", f"# {about}", f"{name}: dict[str, float] = {{"]
        for feature, weight in sorted(getattr(weights, name).items(), key=lambda item: -item[1]):
            cell = f' "{feature}": {weight},'
            if lines[-1][-1] == "{" or len(lines[-1] + cell) > 120:
                lines.append("   ")
            lines[-1] += cell
        lines.append("}  # fmt: skip")
    Path(weights.__file__).write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--part", choices=PARTS, default="all")
    parser.add_argument("--write", action="store_true", help="replace monitor/read/lists/weights.py")
    parser.add_argument("--validate", action="store_true")
    arguments = parser.parse_args()
    every = [sample for folder in arguments.folders for sample in samples(load(folder, arguments.part))]
    examples = defaultdict(list)
    weights.PROMISE = {}  # so that the present weights have no say in the new ones
    for name in ("PROMISE", "MAIN_LIST", "JOINS"):
        examples[name] = [example for sample in every for example in list_examples(sample, name)]
        setattr(weights, name, fit(examples[name], PENALTIES[name]))
    for sample in (sample for sample in every if sample.variant in ("", "one", "two", "three", "more", "bare")):
        about = {
            "site": sample.case.host,
            "genre": sample.case.genre,
            "name": "" if sample.variant else sample.case.name,
        }
        examples["IS_LIST"] += page_example(sample.document, True, weight=sample.weight, **about)
    for name, document in (page for folder in arguments.folders for page in single_pages(folder, arguments.part)):
        genre = "standing pages" if name.endswith("sequence") else name.partition("/")[0]
        weight = 1.5 if genre == "standing pages" else 3  # some of those do carry a list
        examples["IS_LIST"] += page_example(document, False, site=name, genre=genre, name=name, weight=weight)
        examples["IS_LIST"] += page_example(with_attachments(document), False, site=name, genre=genre, weight=0.3)
    weights.IS_LIST = fit(examples["IS_LIST"], PENALTIES["IS_LIST"])
    for name in examples if arguments.validate else ():
        validate(name, examples[name])
    if arguments.write:
        write()


if __name__ == "__main__":
    main()
