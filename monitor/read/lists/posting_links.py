"""Which of a page's links are postings: by the layouts learned before, by a second look, or by a first choice."""

from collections.abc import Collection
from itertools import chain

from monitor.documents.html import Element
from monitor.read.lists import state
from monitor.read.lists.choice import SURE, Choice, postings_among
from monitor.read.lists.gather import Entry, Gathering, layout_of
from monitor.read.lists.groups import PATTERN
from monitor.read.lists.links import Page
from monitor.read.lists.new_links import PassedOver, newcomers, passed_hashes
from monitor.read.lists.state import Layout, Learned
from monitor.read.phrases import reads_as_a_title
from monitor.read.url_shapes import Family


class Selection:
    def __init__(self, page: Page, learned: Learned | None, unknown: list[int], first_page: bool) -> None:
        """`unknown` are the numbers of the anchors to look at."""
        self._page, self._learned = page, learned
        self._links = page.links_at(unknown)
        self.layouts: list[Layout] = list(learned.layouts) if learned else []
        self.choice: Choice | None = None  # made only if the main list is not where it was
        self.sure = self.settled = False  # the main list is convincing; and on a careers page, it lists jobs

        self._gathering = Gathering(page, self._links, Family(learned.homes if learned else ()), learned)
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
    def lasting(self) -> bool:
        """Whether the main list may stand without being sought again. On a careers page, only a list of jobs may."""
        return self.settled or (len(self.entries) >= PATTERN and not self._page.about_jobs)

    @property
    def has_jobs(self) -> bool:
        choice = self.choice
        return self.settled or self.still_there or bool(choice and choice.lead and choice.is_jobs(choice.lead))

    def _choose(self) -> None:
        """Seek the main list. What was passed over before does not step in, nor does a sidebar for the content."""
        page, learned, known = self._page, self._learned, self.layouts
        afresh = not learned or learned.unlinked or learned.data_key
        links = self._links if afresh else list(filter(PassedOver(page, learned).is_new, self._links))
        self.choice = choice = Choice(page, links)
        if not (lead := choice.lead):
            return
        sure = choice.score(lead) >= SURE
        if known and (lead.place.area > known[0].area or (self.still_there and not sure)):
            return
        self.sure, self.settled = sure, sure and (not page.about_jobs or choice.is_jobs(lead))
        wanted = postings_among(lead, choice.lists)
        chosen = [layout_of(group, page, wanted) for group in choice.lists]
        self.layouts = [*chosen, *(old for old in known if all(old.keys != new.keys for new in chosen))]
        self._gathering = Gathering(page, self._links, Family(link.shape.home for link in lead.links), learned)
        self._gathering.take(self.layouts)

    def _look_again(self, learned: Learned) -> None:
        """Take each new link that looks like a posting, and its group from then on, without the group's older links."""
        page = self._page
        if new := newcomers(self._gathering.leftovers(), page, learned):
            choice = Choice(page, page.links)
            in_menus = {link for link in new if link.element.get("href") in page.menu_hrefs}
            new -= {link for link in in_menus if not (link.shape.specific or link.place.in_heading)}
            for group in sorted((g for g in choice.groups if not new.isdisjoint(g.links)), key=choice.score)[::-1]:
                if own := [link for link in group.links if link in new and not self._gathering.is_lesser(link)]:
                    self.layouts.append(layout_of(group, page, own))
                    self._gathering.take(self.layouts[-1:])

    def rejected(self, entries: list[Entry], pager: Collection[Element], former: bytes) -> tuple[bytes, bytes]:
        """What `Learned.static` and `Learned.passed` are to hold, if the postings' links are those of `entries`."""
        anchors, positions = self._page.anchors, self._page.positions
        chosen = {entry.link.element for entry in entries}.union(pager)
        in_rows = (anchor for entry in entries for part in entry.row for anchor in part.iter("a"))
        lesser = {anchor for anchor in in_rows if not reads_as_a_title(self._page.text_of(anchor))}
        own = {entry.link.element.get("href") for entry in entries if entry.link.url}
        moving = {position for position, anchor in zip(positions, anchors, strict=True) if anchor in chosen}
        static = (position for position in positions if position not in moving)
        passed = dict.fromkeys(passed_hashes(a for a in anchors if a not in lesser and a.get("href") not in own))
        gone = [old for old in state.unpack(former) if old not in passed][: state.MOST_FORMER]
        return state.pack(static), state.pack(chain(passed, gone))
