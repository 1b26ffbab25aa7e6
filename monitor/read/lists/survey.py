"""One full reading of a page: where the parts of this package meet."""

from collections import Counter
from functools import cached_property

from lxml import etree
from msgspec import msgpack
from msgspec.structs import asdict, replace

from monitor.model import Context, Document, Posting, Reading, Request, Source, SourceError
from monitor.read import html, walls
from monitor.read.html import Element
from monitor.read.lists import explain, memory, selectors, verdict
from monitor.read.lists.choice import Choice, choose
from monitor.read.lists.embedded import Data, Embedded
from monitor.read.lists.facts import posting_from
from monitor.read.lists.links import Page
from monitor.read.lists.memory import MOST_KEPT, Learned
from monitor.read.lists.paging import next_page
from monitor.read.lists.places import Zone, zone_named
from monitor.read.lists.unchanged import Outline, outline_of
from monitor.read.lists.wording import says_nothing_is_listed
from monitor.text import digest, one_line

EMPTY_NOTICE = 8  # elements that a page may gain in saying that its list is empty

_NOTHING = Choice({}, [], [])
_MARGINS = (Zone.ASIDE, Zone.ADVERT)
_LINKS = etree.XPath("count(descendant-or-self::a[@href])")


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
        self.page = Page(root, base, document.url, regions)
        self.choice = _NOTHING if source.items or lost else choose(self.page, learned, bool(regions))
        rows = {*self.named, *(part for entry in self.choice.in_order() for part in entry.row)}
        self.outside = list(memory.around(root, rows))
        self.frame = memory.frame_of(self.outside)
        self.familiar = bool(learned and learned.frame.is_like(self.frame))

    def _still_there(self) -> bool:
        return any(self.learned and group.key in self.learned.lists for group in self.choice.lists)

    @property
    def _settled(self) -> bool:
        """Whether the markup surely holds the list. A careers page's teasers may stand beside jobs that only data holds."""
        return self.choice.convincing and (not self.page.about_jobs or any(group.jobs for group in self.choice.lists))

    @cached_property
    def embedded(self) -> Embedded | None:
        """The page's data, where its markup lists nothing better."""
        if self.source.items or self.source.select or self._settled:
            return None
        found = self.data.best()
        if not found or (self.choice.convincing and not found.jobs):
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
                posting = replace(
                    fuller, **{k: v for k, v in asdict(posting).items() if v and not (k == "text" and fuller.text)}
                )
            found.append(selectors.with_fields(posting, row, base, source, now))
        return found

    def is_list(self) -> bool:
        if self.source.items:
            return True
        if self.embedded:
            return verdict.is_listed_in_data(self.page, self.embedded, self.outside, self.data.linked)
        if not self.choice.entries:
            self._refuse_stand_in()
        return verdict.is_list(self.page, self.choice, self.outside, self.data.linked)

    def reading(self) -> Reading:
        learned, context = self.learned, self.context
        if not self.postings:
            self._refuse_absence()
        elif not (self.embedded or self.named or self.choice.convincing or self._still_there()):
            self._refuse_stand_in()
        postings = tuple(replace(p, mark=digest(repr(replace(p, published=None)))) for p in self.postings)
        following = next_page(self.page, {posting.url for posting in postings})
        reading = Reading(
            kind="list",
            title=one_line(self.page.title) or None,
            postings=postings,
            marks=tuple(posting.mark for posting in postings),
            next=Request(following) if following else None,
            relearned=bool(
                learned and postings and context.page == 1 and not self.familiar and not self._still_there()
            ),
        )
        reading = replace(
            reading, learned=context.learned if context.page > 1 else msgpack.encode(self._lesson(reading))
        )
        if context.explain:
            return replace(
                reading, candidates=explain.candidates(self.page, self.choice, context.now), notes=self._notes()
            )
        return reading

    def _refuse_stand_in(self) -> None:
        root = html.parse(self.document)  # with its scripts, which are what give a challenge away
        walls.refuse_wall(root, self.document)
        if not self.document.rendered and walls.is_shell(root):
            raise walls.Shell

    def _refuse_absence(self) -> None:
        """No postings is a good reading only of the page that we know, or of one that we have yet to know."""
        self._refuse_stand_in()
        # Rows that a selector no longer matches are still there, and swell the page.
        swollen = self.unmatched and self.learned and len(self.outside) > self.learned.bulk + EMPTY_NOTICE
        if self.context.page > 1 or (self.familiar and not swollen):
            return
        if self.learned and says_nothing_is_listed(html.text_of(self.root)):
            return
        if self.unmatched:
            selector = getattr(self.source, self.unmatched)
            raise SourceError(
                f"`{self.unmatched}` ({selector}) matches nothing on the page; `monitor preview` without it shows the lists there"
            )
        if self.learned and self.learned.lists:
            raise SourceError(
                "a page unlike the usual one came instead, with no list on it; it will be tried again", passing=True
            )

    def _lesson(self, reading: Reading) -> Learned:
        choice = _NOTHING if self.embedded else self.choice
        before = self.learned if self.learned and not reading.relearned else Learned(0, self.frame)
        lists = {group.key: group.height for group in choice.lists}
        lists |= {
            key: height for key, height in before.lists.items() if key not in lists
        }  # a section may be empty today
        homes = Counter(entry.link.shape[:2] for group in choice.lists for entry in choice.entries[group])
        family = [*(home for home, _ in homes.most_common()), *before.family] if choice.convincing else before.family
        rivals = [*(group.key for group in choice.rivals if choice.convincing and len(group.links) > 1), *before.rivals]
        return Learned(
            selectors=memory.selectors_of(self.source),
            frame=self.frame,
            lists=dict(list(lists.items())[:MOST_KEPT]),
            rivals=tuple(key for key in dict.fromkeys(rivals) if key not in lists)[:MOST_KEPT],
            family=tuple(dict.fromkeys(family))[:MOST_KEPT],
            bulk=len(self.outside) if reading.postings else before.bulk or len(self.outside),
            outline=self._outline(reading),
        )

    def _outline(self, reading: Reading) -> Outline | None:
        """Only where the postings are plainly in the markup, and no selector could reach what an outline leaves out."""
        source, choice = self.source, self.choice
        if source.select or source.fields or source.ignore or not self._settled:
            return None
        margins = self._margins() if all(group.place.zone is Zone.CONTENT for group in choice.entries) else []
        links = _LINKS(self.root) - sum(map(_LINKS, margins))
        text = "\n".join(piece.text for entry in choice.in_order() for piece in entry.pieces)
        outline = outline_of(html.decode(self.document), self.document.url, text, margins, int(links), reading.postings)
        following = reading.next and reading.next.url
        return outline and replace(outline, marks=reading.marks, title=reading.title, next=following)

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
        if self.source.items:
            return (f"`items` names {len(self.named)} rows, of which {len(self.postings)} have a title.",)
        return tuple(explain.reasons(self.page, self.choice)) or ("Nothing on the page looks like a posting yet.",)
