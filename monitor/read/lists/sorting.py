"""Sorting a page's links by the piece of the site's template that wrote each."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby

from monitor.model import SourceError
from monitor.read.lists.links import Link, Page
from monitor.read.lists.places import HEADINGS, Place, Zone, size_of
from monitor.read.lists.rows import ITEMS
from monitor.read.lists.wording import HEADLINE_WORDS, length, names_a_role
from monitor.text import digest

MAX_KINDS = 1000  # ten times a busy front page's; each may cost a look at the page around it
LINKS_IN_A_LINE = 3  # more are a list of their own
PATTERN = 3  # fewer links may fall into a pattern by chance
STRAND_SHARE = 0.3  # and so may a rarer kind of URL

_LINES = ("li", "td", "dd", "p", *HEADINGS)

_Kinds = dict[tuple[str, Zone, bool], list[Link]]


def sorted_links(page: Page) -> Iterator[tuple[int, list[Link]]]:
    """Each kind of link, in page order, with a key that stays the same from one check to the next."""
    kinds = _kinds(page, lambda place: place.template)
    if len(kinds) > MAX_KINDS:  # each row has a class of its own
        kinds = _kinds(page, tags_of)
    if len(kinds) > MAX_KINDS:
        raise SourceError(f"the page has more than {MAX_KINDS:,} kinds of link; name the part to read with `select`")
    for (template, zone, lesser), mixed in kinds.items():
        for strand, links in _strands(mixed).items():
            yield (digest(f"{template} {lesser} {strand}") >> 33) * len(Zone) + zone, _distinct(links)


def template_of(key: int) -> int:
    """The part of a key that does not depend on the zone."""
    return key // len(Zone)


def tags_of(place: Place) -> str:
    return re.sub(r"\.\S*", "", " ".join(place.steps))


def _kinds(page: Page, template: Callable[[Place], str]) -> _Kinds:
    kinds: _Kinds = {}
    for parent, siblings in groupby(page.links, key=lambda link: link.element.getparent()):
        links, lead = list(siblings), None
        if 1 < len(links) <= LINKS_IN_A_LINE and parent is not None and parent.tag in _LINES:
            lead = max(links, key=lambda link: size_of(link.element))
        for link in links:
            # In "[Notices] Term starts on Monday", both links have the same markup, and the first names a section.
            beside = lead is not None and link.shape.home != lead.shape.home and not _is_titled(link)
            kinds.setdefault((template(link.place), link.place.zone, link.shape.general or beside), []).append(link)
    return kinds


def _is_titled(link: Link) -> bool:
    element = link.element
    text = " ".join(("".join(element.itertext()) if len(element) else element.text or "").split())
    return length(text) >= HEADLINE_WORDS or names_a_role(text)


def _strands(links: list[Link]) -> dict[str, list[Link]]:
    """Where no class tells postings' links from others, their URLs do.

    A job and its company take turns. Menus and tags have short words, and lead where no headline does.
    """
    place = links[0].place
    if len(links) < 2 * PATTERN or place.in_heading or place.zone is Zone.MENU or "." in place.steps[-1]:
        return {"": links}
    homes = [next(same).shape.home for _, same in groupby(links, key=lambda link: link.url)]
    runs, counts = Counter(home for home, _ in groupby(homes)), Counter(homes)
    in_turn = {home for home, count in counts.items() if count == runs[home] >= max(PATTERN, len(homes) * STRAND_SHARE)}
    titles = Counter(link.shape.home for link in links if _is_titled(link))
    titled = {home for home in titles if titles[home] >= counts[home] * STRAND_SHARE}
    strands: dict[str, list[Link]] = {}
    for link in links:
        home = link.shape.home
        story = link.shape.slug and counts[home] == 1  # a round-up's one link to some site, under a short title
        plain = titles.total() >= PATTERN and home not in titled and not story
        strands.setdefault(str(home) if home in in_turn else "plain" if plain else "", []).append(link)
    return strands


def _distinct(links: list[Link]) -> list[Link]:
    """One link for each URL, unless two rows give it different titles: openings may share a careers page."""
    firsts: dict[str, Link] = {}
    kept: dict[tuple[str, str | None], Link] = {}
    for before, link in zip([None, *links], links, strict=False):
        if not (before and _is_variant(link, before)):
            first = firsts.setdefault(link.url, link)
            if link is first or (link.element.text and _is_titled(link) and _are_neighbours(link, first)):
                kept.setdefault((link.url, link.element.text), link)
    return list(kept.values())


def _are_neighbours(link: Link, other: Link) -> bool:
    row, other_row = (next(each.element.iterancestors(*ITEMS), None) for each in (link, other))
    if row is None or other_row is None or row is other_row:
        return False
    return row.getparent() is other_row.getparent()


def _is_variant(link: Link, before: Link) -> bool:
    """One link for phones and one for desktops, side by side, differing in their tracking."""
    if link.element.getprevious() is not before.element or link.shape.naming == "query":
        return False
    return link.url.partition("?")[0] == before.url.partition("?")[0] and link.element.text == before.element.text
