"""One full reading of a page: where the parts of this package meet."""

from collections import Counter
from functools import cached_property

from msgspec import msgpack
from msgspec.structs import asdict, replace

from monitor.model import Context, Document, Posting, Reading, Request, Source, SourceError
from monitor.read import block_pages, html
from monitor.read.html import Element
from monitor.read.lists import explain, memory, selectors, verdict
from monitor.read.lists.choice import Choice, choose, is_settled
from monitor.read.lists.embedded import Data, Embedded
from monitor.read.lists.facts import NOISY_SIZE, posting_from
from monitor.read.lists.links import Page, count_links
from monitor.read.lists.memory import MOST_KEPT, Learned
from monitor.read.lists.openings import openings_of
from monitor.read.lists.paging import next_page
from monitor.read.lists.places import Zone, zone_named
from monitor.read.lists.unchanged import Outline, outline_of
from monitor.text import digest, one_line

EMPTY_NOTICE = 8  # elements that a page may gain in saying that its list is empty
DRIFT = 1.02  # and the factor by which its adverts and menus may grow
STAND_IN_LINKS = 5  # an error page offers fewer ways out than this

_NOTHING = Choice({}, [], [])
_MARGINS = (Zone.ASIDE, Zone.ADVERT)


class Survey:
    def __init__(self, document: Document, source: Source, context: Context, learned: Learned | None) -> None:
        self.document, self.source, self.context, self.learned = document, source, context, learned
        self.root = root = html.parse(document)
        selectors.drop_ignored(root, source)
        base = html.base_url(root, document)
        self.data = Data(root, base, context.now, source.timezone)
        regions = selectors.elements(root, source.select, "select") if source.select else []
        lost = bool(source.select and not regions)
        self.named = selectors.named_rows(root, regions, source.items) if source.items and not lost else []
        self.unmatched = "select" if lost else "items" if source.items and not self.named else None
        for unread in root.iter("script", "style"):  # their text would count as the page's
            unread.text = None
        self._regions = regions
        self.page = Page(root, base, document.url, regions)
        self.choice = _NOTHING if source.items or lost else choose(self.page, learned)
        self.openings = [] if source.items or lost else openings_of(self.page, self.choice, regions or [root])
        if self.openings:
            self.choice = _NOTHING
        rows = {*self.named, *(part for entry in self.choice.in_order() for part in entry.row)}
        rows.update(part for opening in self.openings for part in opening.row)
        self.outside = list(memory.around(root, rows, self.page.menus))
        self.frame = memory.frame_of(self.outside)
        self.familiar = bool(learned and learned.frame.is_like(self.frame))

    @property
    def _still_there(self) -> bool:
        return any(self.learned and group.key in self.learned.lists for group in self.choice.lists)

    @property
    def _estranged(self) -> bool:
        return self.learned is not None and not self.familiar and not self._still_there

    @property
    def _settled(self) -> bool:
        return is_settled(self.page, self.choice.lists)

    @cached_property
    def embedded(self) -> Embedded | None:
        """The page's data, where its markup lists nothing better."""
        if self.source.items or self.source.select or self._settled:
            return None
        found = self.data.best()
        if not found or ((self.choice.convincing or self.openings) and not found.jobs):
            return None
        if len(found.postings) < len(self.openings):
            return None
        return found if len(found.postings) >= len(self.choice.in_order()) or found.jobs else None

    @cached_property
    def postings(self) -> list[Posting]:
        source, now, base = self.source, self.context.now, self.page.base
        if self.embedded:
            return self.embedded.postings
        found = selectors.read_rows(self.named, base, source, now)
        described = {posting.url: posting for posting in self.data.described()}
        for link, row, pieces, title, _ in self.choice.in_order():
            posting = posting_from(pieces, title, link.url, now, source.timezone)
            if fuller := described.get(link.url):
                shown = {field: value for field, value in asdict(posting).items() if value}
                posting = replace(fuller, **shown | {"text": fuller.text or posting.text})
            found.append(selectors.with_fields(posting, row, base, source, now))
        for row, pieces, title, url in self.openings:
            posting = posting_from(pieces, title, url, now, source.timezone)
            found.append(selectors.with_fields(posting, row, base, source, now))
        return found

    def is_list(self) -> bool:
        if self.source.items:
            return True
        if self.embedded:
            return verdict.is_listed_in_data(self.page, self.embedded, self.outside, self.data.linked)
        if self.openings:
            return verdict.lists_openings(self.page, self.data.linked)
        if not self.choice.entries:
            self._refuse_wall()
        selected = {element for region in self._regions for element in region.iter()}
        outside = [element for element in self.outside if element in selected] if selected else self.outside
        return verdict.is_list(self.page, self.choice, outside, self.data.linked)

    def reading(self) -> Reading:
        context = self.context
        self._refuse_stand_in()
        postings = tuple(replace(p, row_hash=digest(repr(replace(p, published=None)))) for p in self.postings)
        following = next_page(self.page, {posting.url for posting in postings})
        reading = Reading(
            kind="list",
            title=one_line(self.page.title) or None,
            postings=postings,
            row_hashes=tuple(posting.row_hash for posting in postings),
            next=Request(following) if following else None,
            relearned=bool(postings) and context.page == 1 and self._estranged,
            candidates=explain.candidates(self.page, self.choice, context.now) if context.explain else (),
            notes=self._notes() if context.explain else (),
        )
        return replace(reading, learned=context.learned if context.page > 1 else msgpack.encode(self._lesson(reading)))

    def _refuse_wall(self) -> None:
        root = html.parse(self.document)  # with its scripts, which are what give a challenge away
        block_pages.refuse_wall_or_shell(root, self.document)

    def _refuse_stand_in(self) -> None:
        """Few postings or none are a good reading only of the page that we know, or of one we have yet to know."""
        learned = self.learned
        if (
            self.embedded
            or self.named
            or self.openings
            or self._still_there
            or (self.choice.convincing and not learned)
        ):
            return
        if learned and learned.data_key and self.familiar and self.data.is_empty_at(learned.data_key):
            return
        self._refuse_wall()
        if self.context.page > 1 or self.choice.convincing or len(self.postings) >= STAND_IN_LINKS:
            return
        # Rows that we can no longer read are still there, and swell the page.
        as_known = learned and self.familiar and len(self.outside) <= learned.bulk * DRIFT + EMPTY_NOTICE
        if as_known or (learned and self.page.says_empty):
            return
        if self.unmatched:
            named = f"`{self.unmatched}` ({getattr(self.source, self.unmatched)})"
            raise SourceError(f"{named} matches nothing on the page; `monitor preview` shows the lists that it has")
        if learned and (
            learned.family or learned.data_key or ((learned.lists or learned.unlinked) and not self.postings)
        ):
            raise SourceError(
                "the list has gone, and the page is not as it was; if that lasts, try `monitor preview` and `items`",
                transient=True,
            )

    def _lesson(self, reading: Reading) -> Learned:
        choice = _NOTHING if self.embedded else self.choice
        before = self.learned if self.learned and not reading.relearned else Learned(0, self.frame)
        lists = {group.key: group.height for group in choice.lists}
        resting = [item for item in before.lists.items() if item[0] not in lists]  # a section may be empty today
        homes = Counter(entry.link.shape.home for group in choice.lists for entry in choice.entries[group])
        family = [*(home for home, _ in homes.most_common()), *before.family] if choice.convincing else before.family
        rivals = [*(group.key for group in choice.rivals if choice.convincing and len(group.links) > 1), *before.rivals]
        return Learned(
            selectors=memory.selectors_of(self.source),
            frame=self.frame,
            lists=dict([*lists.items(), *resting][:MOST_KEPT]),
            rivals=tuple(key for key in dict.fromkeys(rivals) if key not in lists)[:MOST_KEPT],
            family=tuple(dict.fromkeys(family))[:MOST_KEPT],
            bulk=len(self.outside) if reading.postings else before.bulk or len(self.outside),
            data_key=self.embedded.key if self.embedded else "" if reading.postings else before.data_key,
            unlinked=bool(self.openings) or (before.unlinked and not reading.postings),
            outline=self._outline(reading),
            fixtures=before.fixtures if before is self.learned else self._fixtures(),
        )

    def _fixtures(self) -> frozenset[int] | None:
        if self._settled or self.embedded or self.source.items:
            return None
        taken = {entry.link.url for entry in self.choice.in_order()}
        return memory.fixtures_of(link for link in self.page.links if link.url not in taken)

    def _outline(self, reading: Reading) -> Outline | None:
        """Only where the postings are plainly in the markup, and no selector could reach what an outline leaves out."""
        source, choice = self.source, self.choice
        if source.select or source.fields or source.ignore or not self._settled:
            return None
        margins = self._margins() if all(group.place.zone is Zone.CONTENT for group in choice.entries) else []
        links = count_links(self.root) - sum(map(count_links, margins))
        beside = (piece.text for entry in choice.in_order() for piece in entry.others)
        text = "\n".join({text for text in beside if len(text) <= NOISY_SIZE})
        outline = outline_of(html.decode(self.document), self.document.url, text, margins, links, reading.postings)
        following = reading.next and reading.next.url
        return outline and replace(outline, row_hashes=reading.row_hashes, title=reading.title, next=following)

    def _margins(self) -> list[Element]:
        """The outermost adverts and sidebars, adverts first."""
        page, jobs, found = self.page, self.page.about_jobs, []
        for element in self.outside:
            if element.tag == "aside" or zone_named(element.get("class") or element.get("id"), jobs) in _MARGINS:
                parent = element.getparent()
                if page.place(element).margin and parent is not None and not page.place(parent).margin:
                    found.append(element)
        return sorted(found, key=lambda element: -page.place(element).zone)

    def _notes(self) -> tuple[str, ...]:
        if self.embedded:
            return (f"Took {len(self.postings)} from {self.embedded.where}: the markup lists nothing better.",)
        if self.openings:
            return (f"Took {len(self.openings)} openings by their titles: no link tells them apart.",)
        if self.source.items:
            return (f"`items` names {len(self.named)} rows, of which {len(self.postings)} have a title.",)
        return tuple(explain.reasons(self.page, self.choice)) or ("Nothing on the page looks like a posting yet.",)
