"""Which of a page's links are postings: by the layouts learned before, by a second look, or by a first choice."""

from collections.abc import Collection
from itertools import chain

from monitor.read.html import Element
from monitor.read.lists import memory
from monitor.read.lists.addresses import Family
from monitor.read.lists.choice import Choice, could_be_a_posting
from monitor.read.lists.gather import Entry, Gathering, is_new, is_newcomer, layout_of, passed_hashes
from monitor.read.lists.groups import PATTERN, groups_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.memory import Layout, Learned

MANY = 8  # rows; a box of teasers has fewer
SURE = 2.0  # a main list with this score is seven times likelier than none


class Selection:
    def __init__(self, page: Page, learned: Learned | None, unknown: list[int], first_page: bool) -> None:
        """`unknown` are the numbers of the anchors to look at."""
        self._page, self._learned = page, learned
        self._links = page.links_at(unknown)
        self.layouts: list[Layout] = list(learned.layouts) if learned else []
        self.choice: Choice | None = None  # made only if the main list is not where it was
        self.sure = self.settled = False  # the main list is convincing; and on a careers page, it lists jobs

        self._gathering = Gathering(page, self._links, Family(learned.homes if learned else ()))
        self._gathering.take(self.layouts)
        self.still_there = any(entry.layout is self.layouts[0] for entry in self._gathering.entries)
        if learned and self.still_there:
            self.sure = self.settled = learned.sure
        if self._links and not (self.still_there and self.settled):
            self._choose()
        if learned and first_page:
            self._look_again(learned)
        self.entries: list[Entry] = sorted(self._gathering.entries, key=lambda entry: entry.link.order)

    @property
    def _was_linked(self) -> bool:
        return bool(self._learned and not (self._learned.unlinked or self._learned.data_key))

    @property
    def lasting(self) -> bool:
        """Whether the main list may stand without being sought again."""
        return self.settled or len(self.entries) >= (MANY if self._page.about_jobs else PATTERN)

    def _new_links(self, links: list[Link]) -> list[Link]:
        passed = set(memory.unpack(self._learned.passed)) if self._learned and links else ()
        return [link for link in links if is_new(link, passed)] if passed else links

    def _choose(self) -> None:
        """Seek the main list. What was passed over before does not step in, nor does a sidebar for the content."""
        page, known = self._page, self.layouts
        self.choice = choice = Choice(page, self._new_links(self._links) if self._was_linked else self._links)
        if not (lead := choice.lead):
            return
        sure = choice.score(lead) >= SURE
        if known and (lead.place.area > known[0].area or (self.still_there and not sure)):
            return
        self.sure = sure
        self.settled = sure and (not page.about_jobs or choice.is_jobs(lead))
        family = Family(link.shape.home for link in lead.links)
        wanted = {
            *lead.links,
            *(link for group in choice.lists for link in group.links if could_be_a_posting(link, family)),
        }
        chosen = [layout_of(group, page, wanted) for group in choice.lists]
        self.layouts = [*chosen, *(old for old in known if all(old.keys != new.keys for new in chosen))]
        self._gathering = Gathering(page, self._links, family)
        self._gathering.take(self.layouts)

    def _look_again(self, learned: Learned) -> None:
        """Take each new link that looks like a posting, and its group from then on, without the group's older links."""
        page, gathering = self._page, self._gathering
        likely = [link for link in gathering.leftovers() if is_newcomer(link, page, gathering.family, learned.sure)]
        if not (newcomers := set(self._new_links(likely))):
            return
        newcomers = {link for link in newcomers if page.links and link.element.get("href") not in page.menu_hrefs}
        groups = (group for group in groups_of(page.links) if not newcomers.isdisjoint(group.links))
        added = [layout_of(group, page, newcomers) for group in groups]
        gathering.take(added)
        self.layouts += added

    def rejected(self, pager: Collection[Element], former: bytes, linked: bool) -> tuple[bytes, bytes]:
        """What `Learned.static` and `Learned.passed` are to hold."""
        anchors, entries = self._page.anchors, self.entries if linked else []
        chosen = {entry.link.element for entry in entries}.union(pager)
        in_rows = {anchor for entry in entries for part in entry.row for anchor in part.iter("a")}
        own = {entry.link.element.get("href") for entry in entries if entry.link.url}
        static = (position for position, anchor in zip(self._page.positions, anchors, strict=True) if anchor not in chosen)
        passed = dict.fromkeys(passed_hashes(a for a in anchors if a not in in_rows and a.get("href") not in own))
        gone = [old for old in memory.unpack(former) if old not in passed][: memory.MOST_FORMER]
        return memory.pack(static if linked else ()), memory.pack(chain(passed, gone))
