"""Fit the weights that tell a careers page's openings from its other sections, and cross-validate them. Needs numpy.

Each FOLDER is as for the lists benchmark. A page whose openings have links is shown to the model without them.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

from bench.list_corpus import Labels, load, same_text, single_pages, squeeze
from bench.train_lists import FOLDS, Example, fit, mistakes, write
from monitor.documents import html
from monitor.model import Document
from monitor.read.lists import weights
from monitor.read.lists.links import Page
from monitor.read.lists.openings import Openings
from monitor.read.lists.sections import sections_of
from monitor.read.phrases import is_label, names_a_role
from monitor.read.script_links import Scripts

PENALTY = 0.3  # on the squares of the weights
# Signs that are plain to a reader, and too rare on the pages for their weights to be learned from nothing.
PRIOR = {
    "sought": 5, "labelled": 3, "captioned": 2, "hours": 1,
    "section": -4, "question": -3, "says_empty": -2, "about_jobs": -2,
}  # fmt: skip
MOST_ROWS = 5  # a page with more openings counts for no more
MOST_OTHERS = 30  # nor does one with more of the other sections
BOARD = 15  # openings; a page with more is a job board, and those link their rows
MISS = 1.5  # leaving out an opening costs this many times more than taking another section


def page_of(document: Document, labels: Labels) -> Page:
    """The page, with its openings' links turned into words, and its "Apply" buttons into mail."""
    root = html.parse(document)
    base = html.base_url(root, document)
    for link in list(root.iter("a")):
        if (url := html.absolute(base, link.get("href", ""))) and labels.number(url, "") is not None:
            if is_label(html.text_of(link)):
                link.set("href", "mailto:jobs@example.org")
            else:
                link.tag = "span"
    return Page(root, base, document.url, Scripts(root, document.body))


def examples_of(document: Document, items: list[dict], site: str) -> Iterator[Example]:
    page = page_of(document, Labels(items, ()))
    titles = [item["title"] for item in items if item.get("title")]
    if not page.about_jobs or len(titles) < len(items) or len(items) > BOARD:
        return
    if not items and (page.shape.specific or names_a_role(page.title)):  # a job's own page lists similar ones
        return
    measured = Openings(page, sections_of(page)).measured()
    right = {s: any(same_text(s.title, t) or squeeze(s.title).startswith(squeeze(t)) for t in titles) for s in measured}
    openings = sum(right.values())
    shares = {True: min(MOST_ROWS / max(openings, 1), 1), False: min(MOST_OTHERS / (len(right) - openings + 1), 1)}
    for section, features in measured.items() if openings or not items else ():
        is_opening = right[section]
        weight = shares[is_opening] * (MISS if is_opening else 1)
        yield Example(site, "", [features, {}], [is_opening, not is_opening], weight, f"{site}: {section.title}")


def examples_in(folder: Path) -> Iterator[Example]:
    cases = [case for case in load(folder, "all") if case.gold.get("kind") == "jobs" and "items" in case.gold]
    for case in cases:
        yield from examples_of(case.document, case.gold["items"], case.name)
    for name, document in single_pages(folder, "all"):
        yield from examples_of(document, [], name)


def validate(examples: list[Example], verbose: bool) -> None:
    wrong = []
    for fold in range(FOLDS):
        left_out = [crc32(example.site.encode()) % FOLDS == fold for example in examples]
        table = fit([e for e, out in zip(examples, left_out, strict=True) if not out], PENALTY, PRIOR)
        wrong += mistakes([e for e, out in zip(examples, left_out, strict=True) if out], table)
    for name, is_opening in (("openings missed", True), ("other sections taken", False)):
        own, among = ([e for e in each if e.right[0] == is_opening] for each in (wrong, examples))
        print(f"{name}: {sum(e.weight for e in own):.0f} of {sum(e.weight for e in among):.0f}, by weight")
        print(*(f"  {example.name}\n" for example in own if verbose), sep="", end="")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--write", action="store_true", help="replace OPENING in monitor/read/lists/weights.py")
    parser.add_argument("--validate", action="store_true", help="score each site with weights fitted without it")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each wrong section")
    arguments = parser.parse_args()
    examples = [example for folder in arguments.folders for example in examples_in(folder)]
    weights.OPENING = fit(examples, PENALTY, PRIOR)
    if arguments.validate:
        validate(examples, arguments.verbose)
    if arguments.write:
        write()


if __name__ == "__main__":
    main()
