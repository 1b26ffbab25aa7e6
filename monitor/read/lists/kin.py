"""Gathering a list's entries: its own rows, and the postings of the same kind elsewhere on the page."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import islice

from monitor.read.html import Element
from monitor.read.lists.addresses import Family
from monitor.read.lists.groups import Group
from monitor.read.lists.links import Link, Page
from monitor.read.lists.memory import fixture_of
from monitor.read.lists.rows import MAX_HEIGHT, above, build_of
from monitor.read.lists.signs import FIRST_PIECES, LEAST_QUALITY, STRAY, Entry, quality, signs
from monitor.read.lists.wording import HEADLINE_WORDS, length, marks_an_advert, names_a_role

SIBLING_SHARE = 0.65  # of a list's quality, for an odd row among its own
MODELS = 100  # rows that show every way in which a list builds them


class Gathering:
    """No entry for a URL that another group gave, and none for the lesser links in another entry's row."""

    def __init__(self, page: Page, fixtures: Collection[int]) -> None:
        self._fixtures = fixtures
        self.entries: dict[Group, list[Entry]] = {}
        self.urls: set[str] = set()
        self._page = page
        self._rows: dict[Element, Entry] = {}

    def take_members(self, group: Group) -> None:
        """A group's entries, less the odd link to a section that is written with the same markup."""
        specific = [link.shape for link in group.links if link.shape.numbered or link.shape.slug]
        homes = {shape.home for shape in specific if shape.folder or shape.numbered}

        def belongs(entry: Entry) -> bool:
            usual = len(specific) * 2 < len(group.links) or entry.link.shape.slug or entry.link.shape.home in homes
            return usual or _has_headline(entry) or quality(entry, self._page) >= LEAST_QUALITY

        self._take(group, filter(belongs, self._untaken(group)))

    def take_lookalikes(self, model: Group, groups: Iterable[Group]) -> None:
        """A row built just like the postings beside it is one, wherever it leads and however brief."""
        others = [
            link
            for group in groups
            if group.place.steps == model.place.steps and group.place.zone is model.place.zone
            for link in group.links
            if link.url not in self.urls
        ]
        if not others:
            return
        known = [row[0] for link, row in zip(model.links, model.rows, strict=True) if link.url in self.urls]
        beside = Counter(row.getparent() for row in known)
        cores = {link: above(link.element, model.height) for link in others}
        strangers = Counter(core.getparent() for core in set(cores.values()) if core not in self._rows)
        builds = set(map(build_of, known[:MODELS]))
        for link, core in cores.items():
            odd = 2 * strangers[core.getparent()] <= beside[core.getparent()] + 1  # and not every other row
            free = core not in self._rows and link.url not in self.urls
            if odd and free and build_of(core) in builds and (entry := model.entry_of(link)):
                self._keep(model, [entry])

    def take_kin(self, group: Group, family: Family, least: float) -> None:
        """A hero or a second column: other markup, and the same kind of URL."""
        kin = self._untaken(group, lambda link: family.holds(link.shape))
        self._take(group, (entry for entry in kin if self._is_good(entry, least)))

    def take_siblings(self, chosen: Group, groups: Iterable[Group], least: float) -> None:
        """Rows among a list's own that have a class or a URL of their own: a featured job, or an off-site one."""
        among = {(row[0].getparent(), row[0].tag) for row in chosen.rows}
        hosts = {link.shape.host for link in chosen.links}
        least = max(least, chosen.quality * SIBLING_SHARE)

        def is_among(link: Link) -> bool:
            row = above(link.element, chosen.height)
            return (row.getparent(), row.tag) in among and not link.shape.general and not self._owner(link)

        for group in groups:
            first = group.links[0]
            if group is not chosen and group.place.template == chosen.place.template:
                entries = self._untaken(group)
                self._take(group, (e for e in entries if _has_headline(e) or (chosen.jobs and is_among(e.link))))
            elif first.url not in self.urls and (chosen.jobs or first.shape.host in hosts) and is_among(first):
                self._take(group, (entry for entry in self._untaken(group) if self._is_good(entry, least)))

    def _untaken(self, group: Group, wanted: Callable[[Link], bool] = bool) -> Iterator[Entry]:
        links = (n for n, link in enumerate(group.links) if link.url not in self.urls and wanted(link))
        return filter(None, map(group.entry, links))

    def _take(self, group: Group, entries: Iterable[Entry]) -> None:
        free = (e for e in entries if (owner := self._owner(e.link)) is None or _is_headline_under(e, owner))
        self._keep(group, free)

    def _keep(self, group: Group, entries: Iterable[Entry]) -> None:
        for entry in [entry for entry in entries if not self._is_advert(entry) and not self._is_fixture(entry.link)]:
            self.entries.setdefault(group, []).append(entry)
            self.urls.add(entry.link.url)
            self._rows.update(dict.fromkeys(entry.row, entry))

    def _is_fixture(self, link: Link) -> bool:
        return bool(self._fixtures) and fixture_of(link) in self._fixtures

    def _owner(self, link: Link) -> Entry | None:
        around = (link.element, *islice(link.element.iterancestors(), 2 * MAX_HEIGHT)) if self._rows else ()
        return next((self._rows[element] for element in around if element in self._rows), None)

    def _is_good(self, entry: Entry, least: float) -> bool:
        stray = STRAY.intersection(signs(entry, self._page))
        return (entry.title.linked or entry.title.marked) and not stray and quality(entry, self._page) >= least

    def _is_advert(self, entry: Entry) -> bool:
        job = self._page.about_jobs or entry.link.shape.job
        return not job and any(marks_an_advert(piece.text) for piece in entry.pieces[:FIRST_PIECES])


def _has_headline(entry: Entry) -> bool:
    return entry.title.marked or length(entry.title.text) >= HEADLINE_WORDS or names_a_role(entry.title.text)


def _is_headline_under(entry: Entry, owner: Entry) -> bool:
    """Whether this is a story listed under another, rather than that one's company, tag, comments or "Apply"."""
    link, title = entry.link, entry.title
    own_words = entry.titles_itself and length(title.text) > HEADLINE_WORDS and title.text != owner.title.text
    elsewhere = not link.url.startswith(owner.link.url.partition("?")[0]) or link.shape.naming == "query"
    return own_words and elsewhere and Family([owner.link.shape.home]).holds(link.shape)
