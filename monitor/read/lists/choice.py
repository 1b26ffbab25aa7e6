"""Which of a page's groups of links are its postings: the best group, and what is akin to it."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from monitor.read.html import Element, text_of
from monitor.read.lists.addresses import Shape
from monitor.read.lists.groups import Entry, Group, groups_of, quality, signs, template_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.memory import Learned
from monitor.read.lists.places import Zone
from monitor.read.lists.rows import MAX_HEIGHT, above
from monitor.read.lists.wording import HEADLINE_WORDS, length, marks_an_advert, names_a_role, says_nothing_is_listed

CONTENDERS = 12  # groups read closely; the rest can still join as kin
FAINT = 0.12  # a group with this share of the best promise cannot win
LEAST_QUALITY = 1.0  # below it a group is a menu of long names, at best
CONVINCING = 1.5  # a headline and at least one firm sign
MARGIN_QUALITY = 1.9  # in a menu or among adverts, links need a headline and two signs
PEER_SHARE = 0.85  # of the best group's quality, for a second list with other URLs
SIBLING_SHARE = 0.65  # and for an odd row among its own
KIN_QUALITY = 1.2  # a posting's kind of URL under "More" or a section's name is not a posting
JOBS_FIRST = 4  # on a careers page, one opening outranks a row of blog teasers
OUTGROWN = 3  # a group that was passed over takes the lead only by a margin, so that the choice cannot flap
MANY_HOSTS = 5  # a list that leads to this many sites is a round-up, so any site will do
FEW = 3  # fewer rows are a teaser as often as a list
MANY_FOLDERS = 3  # postings in this many folders are filed by section, so any folder will do


class Family(NamedTuple):
    """The URLs that a list's postings have."""

    folders: dict[str, set[str]]  # by form

    @classmethod
    def of(cls, homes: Iterable[tuple[str, str]]) -> "Family":
        family = cls({})
        for form, folder in homes:
            family.folders.setdefault(form, set()).add(folder)
        return family

    def holds(self, shape: Shape) -> bool:
        folders = self.folders.get(shape.form, ())
        if shape.index or not folders:
            roundup = len(self.folders) >= MANY_HOSTS and len({form.split()[0] for form in self.folders}) >= MANY_HOSTS
            return roundup and not shape.index and shape.slug
        sectioned = len(folders) >= MANY_FOLDERS or " date " in shape.form
        return shape.folder in folders or (sectioned and (shape.numbered or shape.slug))


class Choice(NamedTuple):
    entries: dict[Group, list[Entry]]  # empty if the page lists nothing
    lists: list[Group]  # the groups chosen in their own right, best first; the other entries are their kin
    rivals: list[Group]  # the best of those not chosen

    @property
    def convincing(self) -> bool:
        return bool(self.lists) and self.lists[0].quality >= CONVINCING

    def in_order(self) -> list[Entry]:
        return sorted((entry for entries in self.entries.values() for entry in entries), key=lambda e: e.link.order)


def choose(page: Page, learned: Learned | None, selected: bool) -> Choice:
    """What was chosen before is chosen again. `selected` says that the user has pointed at where the list is."""
    groups = sorted(groups_of(page, learned.lists if learned else {}), key=lambda group: -group.promise)
    ranked = [group for group in _contenders(groups) if _plausible(group) or (selected and group.quality)]
    if page.about_jobs and ranked and not ranked[0].jobs and says_nothing_is_listed(text_of(page.root)):
        ranked = []
    spurned, homes = (learned.rivals, learned.family) if learned else ((), ())
    seeds = _known(groups, ranked, learned) if learned and learned.lists else _first_choice(ranked)
    nearby = [group for group in groups if _is_near(group, seeds[0] if seeds else None, group.key in spurned)]
    rivals = [g for g in ranked if seeds and g not in seeds and (g in nearby or _is_overflow(g, seeds[0]))]

    taken = _Taken()
    for group in (*seeds, *(rival for rival in rivals if _is_peer(rival, seeds[0], rival.key in spurned))):
        taken.add(group, _members(group))
    lists = list(taken.entries)
    family = Family.of([*(entry.link.shape[:2] for group in lists for entry in taken.entries[group]), *homes])
    least = min(KIN_QUALITY, PEER_SHARE * seeds[0].quality) if seeds else CONVINCING
    for group in nearby:
        kin = (n for n, link in enumerate(group.links) if link.url not in taken.urls and family.holds(link.shape))
        taken.add(group, (entry for n in kin if (entry := group.entry(n)) and _is_kin(entry, page, least)))
    _take_siblings(taken, lists, nearby, least)
    others = (group for group in (*ranked, *groups[:CONTENDERS]) if not taken.has_part_in(group))
    return Choice(taken.entries, lists, list(dict.fromkeys(others)))


def _first_choice(ranked: list[Group]) -> list[Group]:
    seeds = ranked[:1]
    if seeds and not seeds[0].jobs and len(seeds[0].links) < FEW:
        seeds += [group for group in ranked if len(group.links) >= FEW][:1]
    return seeds + [group for group in ranked if group not in seeds and _is_misplaced(group, seeds[0])]


def _known(groups: list[Group], ranked: list[Group], learned: Learned) -> list[Group]:
    """The groups chosen before, led by any better one. If they have gone, what was passed over does not step in."""
    known = sorted((g for g in groups if g.key in learned.lists and g.quality), key=_standing, reverse=True)
    if not known:
        # A list in <ol class="menu"> passes for a menu once it is short.
        templates = set(map(template_of, learned.lists))
        if moved := [
            g
            for g in groups
            if template_of(g.key) in templates and g.key not in learned.rivals and g.quality >= CONVINCING
        ]:
            return moved[:1]
        fresh = [group for group in ranked if group.key not in learned.rivals]
        return _first_choice([group for group in fresh if group.jobs or len(group.links) >= FEW or not learned.family])
    for group in ranked:
        lead = OUTGROWN if group.key in learned.rivals else 1
        if group.place.zone <= known[0].place.zone and _standing(group) > lead * _standing(known[0]):
            return [group, *known]
    return known


def _is_near(group: Group, best: Group | None, spurned: bool) -> bool:
    """Whether a group is in the same part of the page as the list. With no list, any part that is new will do."""
    place = group.place
    if best is None:
        return place.zone is Zone.CONTENT or (place.zone is Zone.ASIDE and place.in_item and not spurned)
    return place.zone in (Zone.CONTENT, best.place.zone) and (place.in_main or not best.place.in_main)


def _take_siblings(taken: "_Taken", lists: list[Group], groups: Iterable[Group], least: float) -> None:
    """Rows that stand among a list's own, with a class or a URL of their own: a featured job, or an off-site one."""
    for chosen in lists:
        among = {(row[0].getparent(), row[0].tag) for row in chosen.rows}
        hosts = {link.shape.form.split()[0] for link in chosen.links}
        for group in groups:
            first = group.links[0]
            if first.place.template == chosen.place.template and group is not chosen:
                taken.add(group, (entry for entry in group.entries() if _has_headline(entry)))
            elif first.url not in taken.urls and (chosen.jobs or first.shape.form.split()[0] in hosts):
                row = above(first.element, chosen.height)
                if (row.getparent(), row.tag) in among and not taken.owner(first) and not first.shape.index:
                    taken.add(
                        group,
                        (
                            entry
                            for entry in group.entries()
                            if _is_kin(entry, group.page, max(least, chosen.quality * SIBLING_SHARE))
                        ),
                    )


class _Taken:
    """One entry for each URL, and none for the lesser links in another entry's row."""

    def __init__(self) -> None:
        self.entries: dict[Group, list[Entry]] = {}
        self.urls: set[str] = set()
        self._rows: dict[Element, Entry] = {}

    def add(self, group: Group, entries: Iterable[Entry]) -> None:
        for entry in entries:
            if entry.link.url in self.urls or _is_advert(entry, group.page):
                continue
            if (owner := self.owner(entry.link)) is None or _is_headline_under(entry, owner):
                self.urls.add(entry.link.url)
                self.entries.setdefault(group, []).append(entry)
        self._rows.update((part, entry) for entry in self.entries.get(group, ()) for part in entry.row)

    def has_part_in(self, group: Group) -> bool:
        return group in self.entries or (group.place.zone is Zone.CONTENT and group.links[0].url in self.urls)

    def owner(self, link: Link) -> Entry | None:
        around = (link.element, *islice(link.element.iterancestors(), 2 * MAX_HEIGHT)) if self._rows else ()
        return next((self._rows[element] for element in around if element in self._rows), None)


def _contenders(groups: list[Group]) -> list[Group]:
    """Of groups in order of promise, those that could be the list, best first."""
    ranked = groups[:CONTENDERS]
    close = [group for group in ranked if group.promise >= FAINT * ranked[0].promise or group.links[0].shape.job]
    return sorted(close, key=_standing, reverse=True)


def _standing(group: Group) -> float:
    return group.score * (JOBS_FIRST if group.page.about_jobs and group.jobs else 1)


def _plausible(group: Group) -> bool:
    zone, few = group.place.zone, len(group.links) < FEW
    if group.page.has_main and not group.place.in_main:
        return zone is Zone.CONTENT and group.quality >= CONVINCING and (group.jobs or not few)
    if zone is Zone.CONTENT:
        return group.quality >= (CONVINCING if few else LEAST_QUALITY)
    return not few and group.quality >= (KIN_QUALITY if zone is Zone.ASIDE else MARGIN_QUALITY)


def _members(group: Group) -> list[Entry]:
    """A group's entries, less the odd link to a section that is written with the same markup."""
    entries = group.entries()
    specific = [shape for entry in entries if (shape := entry.link.shape).numbered or shape.slug]
    if len(specific) * 2 < len(entries):
        return entries
    homes = {shape[:2] for shape in specific if shape.folder or shape.numbered}

    def belongs(entry: Entry) -> bool:
        shape = entry.link.shape
        return shape.slug or shape[:2] in homes or _has_headline(entry) or quality(entry, group.page) >= LEAST_QUALITY

    return list(filter(belongs, entries))


def _has_headline(entry: Entry) -> bool:
    return entry.title.marked or length(entry.title.text) >= HEADLINE_WORDS or names_a_role(entry.title.text)


def _is_peer(rival: Group, best: Group, spurned: bool) -> bool:
    """A group that was passed over before must do better, or it would come and go with its rows' wording."""
    good = rival.quality >= max(CONVINCING, best.quality * (1 if spurned else PEER_SHARE))
    return good and rival.jobs == best.jobs and (len(rival.links) > 1 or rival.jobs)


def _is_overflow(group: Group, best: Group) -> bool:
    """Some sites close <main> after the top stories."""
    return group.place.zone is Zone.CONTENT and group.links[0].shape.form == best.links[0].shape.form


def _is_misplaced(group: Group, best: Group) -> bool:
    """A "sidebar" that holds more of the same postings than the content does, as fully told, is the content."""
    fuller = len(group.links) > len(best.links) and group.quality >= best.quality * PEER_SHARE
    alike = group.links[0].shape.form == best.links[0].shape.form
    return group.place.zone > best.place.zone and fuller and alike and group.quality >= MARGIN_QUALITY


def _is_kin(entry: Entry, page: Page, least: float) -> bool:
    held = signs(entry, page)
    titled = entry.title.linked or entry.title.marked
    return titled and "in a sentence" not in held and "in a menu too" not in held and quality(entry, page) >= least


def _is_advert(entry: Entry, page: Page) -> bool:
    return not (page.about_jobs or entry.link.shape.job) and any(marks_an_advert(p.text) for p in entry.pieces[:12])


def _is_headline_under(entry: Entry, owner: Entry) -> bool:
    """Whether this is a story listed under another, rather than that one's company, tag, comments or "Apply"."""
    link, title = entry.link, entry.title
    own_words = any(piece.link is link.element for piece in title.pieces) and length(title.text) > HEADLINE_WORDS
    elsewhere = not link.url.startswith(owner.link.url.partition("?")[0]) or " query " in link.shape.form
    return (
        own_words
        and elsewhere
        and title.text != owner.title.text
        and Family.of([owner.link.shape[:2]]).holds(link.shape)
    )
