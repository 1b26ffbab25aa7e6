"""One reading of a page: where the parts of this package meet."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

from lxml import etree
from msgspec import msgpack
from msgspec.structs import replace

from monitor.documents import block_pages, html
from monitor.documents.html import Element
from monitor.model import Context, Document, Posting, Reading, Request, Source, SourceError
from monitor.read.areas import Area
from monitor.read.lists import explain, page_type, paging, state, user_selectors
from monitor.read.lists.bare_rows import bare_rows
from monitor.read.lists.embedded import Embedded, PageData
from monitor.read.lists.fingerprint import fingerprint_of, lists_around, other_anchors
from monitor.read.lists.gather import Entry
from monitor.read.lists.links import Page
from monitor.read.lists.new_links import newcomers
from monitor.read.lists.posting_links import Selection
from monitor.read.lists.row_postings import RowReader, row_hash_of
from monitor.read.lists.rows import lead_in
from monitor.read.lists.skip_parsing import Chunks
from monitor.read.lists.state import Learned, Outline
from monitor.read.lists.unlinked import Unlinked, UnlinkedList, is_specific, may_have_openings
from monitor.read.next_page import CANNOT_TURN
from monitor.read.script_links import Scripts
from monitor.text import digest, one_line

EMPTY_NOTICE = 8  # elements that a page may gain in saying that its list is empty
DRIFT = 1.02  # the factor by which an emptied page's adverts and menus may grow
STAND_IN_LINKS = 5  # an error page offers fewer ways out than this


class ListReader:
    def __init__(self, document: Document, source: Source, context: Context, learned: Learned | None = None) -> None:
        self.document, self.source, self.context, self.learned = document, source, context, learned
        root = html.parse(document)
        self._own_anchors = list(root.iter("a"))
        html.drop_ignored(root, source.ignore)
        scripts = Scripts(root, document.body)
        regions = user_selectors.elements(root, source.select, "select") if source.select else []
        lost = bool(source.select and not regions)
        self.page = page = Page(root, html.base_url(root, document), document.url, scripts, regions)
        self.data = PageData(page, context.now, source.timezone)
        self.named = user_selectors.named_rows(root, regions, source.items) if source.items and not lost else []
        self.unmatched = "select" if lost else "items" if source.items and not self.named else None
        self._by_hand = bool(source.items or lost)
        self._row_hashes: dict[int, int] = {}
        self._setting = f"{page.base} {self.data.linked_hash}"  # besides its markup, what a row's reading depends on
        # A link that was no posting at the last check, and has not moved, is not looked at again.
        static = set(state.unpack(learned.static)) if learned else ()
        self._unknown = [n for n, position in enumerate(page.positions) if position not in static]

    @cached_property
    def selection(self) -> Selection:
        return Selection(self.page, self.learned, [] if self._by_hand else self._unknown, self.context.page == 1)

    @cached_property
    def _unlinked_list(self) -> UnlinkedList:
        return UnlinkedList(self.page, self.selection, self.learned)

    @property
    def unlinked(self) -> list[Unlinked]:
        return [] if self._by_hand else self._unlinked_list.entries

    @cached_property
    def entries(self) -> list[Entry]:
        return self._arrived if self.unlinked else self.selection.entries

    @cached_property
    def _arrived(self) -> list[Entry]:
        """The linked rows that have appeared beside a list in the page's data, or one of unlinked entries."""
        if self.context.page > 1:
            return []
        inside = {anchor for entry in self.unlinked for part in entry.row for anchor in part.iter("a")}
        entries = [entry for entry in self.selection.entries if entry.link.element not in inside]
        if not self.learned:
            dated = self.unlinked and not self.unlinked[0].job
            return list(filter(is_specific, entries)) if dated and self.selection.sure else []
        sure = self.page.about_jobs or not self.unlinked  # dates alone may have picked out the wrong part of the page
        new = newcomers([entry.link for entry in entries], self.page, replace(self.learned, sure=sure))
        return [entry for entry in entries if entry.link in new]

    def unchanged(self) -> Reading | None:
        """The reading, if the page plainly lists just what it did at the last check."""
        learned, context = self.learned, self.context
        if not learned or context.explain or not context.seen.issuperset(learned.rows.values()):
            return None
        others = other_anchors(self.page, learned, self._unknown, self._setting)
        if others is None:
            return None
        pager = paging.pager_of(self.page, self.document, others, [], learned.layouts[0].area)
        return self._with_state(self._reading([*learned.rows.values()], pager), learned, pager)

    def _reading(self, rows: Sequence[Posting | int], pager: paging.Pager) -> Reading:
        return Reading(
            kind="list",
            title=one_line(self.page.title) or None,
            postings=tuple(row for row in rows if isinstance(row, Posting)),
            row_hashes=tuple(row if isinstance(row, int) else row.row_hash for row in rows),
            next=pager.next,
            learned=self.context.learned,
            warnings=(CANNOT_TURN,) if pager.by_script and rows else (),
        )

    @cached_property
    def _row_parts(self) -> list[Element]:
        rows = [*(entry.row for entry in self.entries), *(entry.row for entry in self.unlinked), self.named]
        return [part for row in rows for part in row]

    @cached_property
    def outside(self) -> list[Element]:
        return list(state.around(self.page.root, set(self._row_parts)))

    @cached_property
    def familiar(self) -> bool:
        return bool(self.learned and self.learned.frame.is_like(state.frame_of(self.outside)))

    @cached_property
    def embedded(self) -> Embedded | None:
        """The page's data, where its markup lists nothing better."""
        if self.source.items or self.source.select or self.selection.settled or not (found := self.data.best()):
            return None
        if len(found.postings) < len(self.unlinked):
            return None
        weak = not (self.selection.sure or self.unlinked) and len(found.postings) >= len(self.entries)
        return found if weak or found.jobs else None

    def is_list(self) -> bool:
        if self.source.items or self.selection.still_there:
            return True
        if self.embedded:
            return page_type.is_listed_in_data(self.page, self.embedded, self.outside, self.data.linked)
        if self.unlinked and page_type.lists_unlinked(self.page, self.unlinked, self.outside, self.data.linked):
            return True
        if len(self.unlinked) == 1:  # a job's own page
            return False
        if not self.selection.entries:
            self._refuse_block_page()
            return False
        return page_type.is_list(self.page, self.selection, self.outside, self.data.linked)

    def reading(self) -> Reading:
        context, selection = self.context, self.selection
        rows = self._rows()
        self._refuse_stand_in(len(rows))
        area = selection.layouts[0].area if selection.layouts else Area.CONTENT
        anchors = [self.page.anchors[n] for n in self._unknown]
        pager = paging.pager_of(self.page, self.document, anchors, [entry.link for entry in self.entries], area)
        redesigned = self.learned and rows and context.page == 1 and not (selection.still_there or self.familiar)
        reading = replace(self._reading(rows, pager), relearned=bool(redesigned))
        if context.explain:
            candidates = explain.candidates(self.page, self.entries, context.now)
            reading = replace(reading, candidates=candidates, notes=self._notes(len(rows)))
        return reading if context.page > 1 else self._with_state(reading, self._next_state(reading, pager), pager)

    def _with_state(self, reading: Reading, learned: Learned, pager: paging.Pager) -> Reading:
        """The reading with what the next check is to know, its outline included."""
        if self.context.page > 1:
            return reading
        chunks = Chunks(self.document, self._own_anchors)
        outline = self._outline(chunks, reading, learned, pager)
        return replace(
            reading, learned=msgpack.encode(replace(learned, chunks=state.pack(chunks.hashes), outline=outline))
        )

    def _outline(self, chunks: Chunks, reading: Reading, learned: Learned, pager: paging.Pager) -> Outline | None:
        source, rows = self.source, learned.fingerprint
        written = "".join([source.select or "", source.items or "", *source.ignore, *source.fields.values()])
        by_form = reading.next and reading.next != Request(reading.next.url)  # it repeats fields whose tokens expire
        if not self.learned or by_form or "[" in written or "@" in written:  # such a selector can read any attribute
            return None
        parts = list(lists_around(self.page, rows) if rows else self._row_parts)
        bare = replace(reading, postings=(), learned=b"", relearned=False, candidates=(), notes=())
        return chunks.outline(self.learned, bare, parts + pager.anchors, bool(rows) and not written)

    def _rows(self) -> list[Posting | int]:
        """Each row's posting or, if its markup is just as when it was last read, its row hash."""
        source, now = self.source, self.context.now
        reader = RowReader(self.page, now, source.timezone)
        if self.embedded:
            found = self.embedded.postings
        elif self.named:
            found = user_selectors.read_rows(self.named, reader, source)
        else:
            found = [reader.unlinked(entry.row, entry.title, entry.url) for entry in self.unlinked]
            found = [
                user_selectors.with_fields(p, e.row, reader, source) for p, e in zip(found, self.unlinked, strict=True)
            ]
        entries = self.entries
        if found:
            told = {each for posting in found for each in (posting.url, posting.title)}
            entries = [entry for entry in self._arrived if told.isdisjoint((entry.link.key, entry.link.text))]
        rows = [(entry.row[0], self._linked_row(entry, reader)) for entry in entries]
        if not found and (bare := bare_rows(self.page, entries)):
            order = {element: number for number, element in enumerate(self.page.root.iter())}
            rows += [(row, _hashed(reader.bare(row))) for row in bare]
            rows.sort(key=lambda pair: order[pair[0]])
        return [*map(_hashed, found), *(row for _, row in rows if row is not None)]

    def _linked_row(self, entry: Entry, reader: RowReader) -> Posting | int | None:
        link, row, layout = entry
        about = f"{self._setting} {link.key} {reader.columns(row)} {len(layout.labels)} {lead_in(row)}"
        key = digest(
            b"".join([about.encode(errors="replace"), *(etree.tostring(part, encoding="utf-8") for part in row)])
        )
        known = self.learned.rows.get(key) if self.learned and not self.context.explain else None
        if known is not None and known in self.context.seen:
            self._row_hashes[key] = known
            return known
        if not (posting := reader.linked(link, row, layout.labels)):
            return None
        posting = user_selectors.with_fields(self.data.completed(posting), row, reader, self.source)
        self._row_hashes[key] = row_hash_of(posting)
        return replace(posting, row_hash=self._row_hashes[key])

    def _refuse_block_page(self) -> None:
        root = html.parse(self.document)  # with its scripts, which are what give a challenge away
        block_pages.refuse_block_page_or_shell(root, self.document)

    def _is_surely_the_list(self) -> bool:
        learned, selection = self.learned, self.selection
        if self.named or self.unlinked or selection.still_there or self.embedded:
            return True
        if not learned:
            return selection.sure
        return bool(learned.data_key) and self.familiar and self.data.is_empty_at(learned.data_key)

    def _refuse_stand_in(self, count: int) -> None:
        """Raise if a page with few postings or none may be an error page, and not the list that it was."""
        learned, selection = self.learned, self.selection
        if self._is_surely_the_list():
            return
        self._refuse_block_page()
        if self.context.page > 1 or selection.sure or count >= STAND_IN_LINKS or self._has_emptied():
            return
        if self.unmatched:
            named = f"`{self.unmatched}` ({getattr(self.source, self.unmatched)})"
            raise SourceError(f"{named} matches nothing on the page; `monitor preview` shows the lists that it has")
        if learned and (learned.data_key or ((learned.layouts or learned.unlinked) and not (count and self.familiar))):
            raise SourceError(
                "the list has gone, and the page is not as it was; if that lasts, try `monitor preview` and `items`",
                transient=True,
            )

    def _has_emptied(self) -> bool:
        """Whether the list is really empty. Rows that we merely failed to read would still swell the page."""
        if not self.learned:
            return False
        return (self.familiar and len(self.outside) <= self.learned.bulk * DRIFT + EMPTY_NOTICE) or self.page.says_empty

    def _next_state(self, reading: Reading, pager: paging.Pager) -> Learned:
        frame, selection, listed = state.frame_of(self.outside), self.selection, bool(reading.row_hashes)
        before = self.learned if self.learned and not reading.relearned else Learned(0, frame)
        linked = not (self.embedded or self.unlinked)
        static, passed = selection.rejected(self.entries if linked else self._arrived, pager.anchors, before.passed)
        static = static if linked else b""  # the choice between links and the rest is made afresh at each check
        fresh = Learned(state.selectors_of(self.source), frame, len(self.outside), static=static, passed=passed)
        if not self._by_hand:
            titles = self._unlinked_list
            fresh = replace(fresh, title_templates=titles.title_templates, passed_titles=titles.passed_titles)
        if not listed:  # the list may return as it was
            names = ("layouts", "homes", "sure", "data_key", "unlinked")
            kept = {name: getattr(before, name) for name in names}
            return replace(fresh, bulk=before.bulk or fresh.bulk, **kept)
        if not linked:
            data_key = self.embedded.key if self.embedded else ""
            return replace(fresh, data_key=data_key, unlinked=bool(self.unlinked))
        counts = Counter(entry.link.shape.home for entry in self.entries)
        homes = dict.fromkeys([*(home for home, _ in counts.most_common()), *before.homes])
        plain = selection.lasting and not may_have_openings(self.page, [entry.link for entry in self.entries])
        whole = len(self._row_hashes) == len(reading.row_hashes)
        return replace(
            fresh,
            layouts=tuple(selection.layouts[: state.MOST_LAYOUTS]),
            homes=tuple(homes)[: state.MOST_HOMES],
            sure=selection.lasting,
            listed=state.pack(state.short_hash(entry.link.key) for entry in self.entries),
            rows=self._row_hashes,
            fingerprint=fingerprint_of(self.page, self.entries, pager.anchors, self._setting)
            if plain and whole
            else None,
        )

    def _notes(self, count: int) -> tuple[str, ...]:
        if self.embedded:
            return (f"Took {count} from {self.embedded.where}: the markup lists nothing better.",)
        if self.unlinked:
            return (f"Took {count} entries by their titles: no link tells them apart.",)
        if self.source.items:
            return (f"`items` names {len(self.named)} rows, of which {count} have a title.",)
        return tuple(explain.reasons(self.page, self.entries)) or ("Nothing on the page looks like a posting yet.",)


def _hashed(posting: Posting) -> Posting:
    return replace(posting, row_hash=row_hash_of(posting))
