"""One reading of a page: where the parts of this package meet."""

from collections import Counter
from functools import cached_property

from lxml import etree
from msgspec import msgpack
from msgspec.structs import replace

from monitor.model import Context, Document, Posting, Reading, Request, Source, SourceError
from monitor.read import block_pages, html
from monitor.read.html import Element
from monitor.read.lists import explain, memory, paging, selectors, verdict
from monitor.read.lists.embedded import Embedded, PageData
from monitor.read.lists.facts import RowReader, row_hash_of
from monitor.read.lists.links import Page
from monitor.read.lists.memory import Learned
from monitor.read.lists.scripts import Scripts
from monitor.read.lists.selection import Selection
from monitor.read.lists.unlinked import Unlinked, unlinked_entries
from monitor.text import digest, one_line

EMPTY_NOTICE = 8  # elements that a page may gain in saying that its list is empty
DRIFT = 1.02  # and the factor by which its adverts and menus may grow
STAND_IN_LINKS = 5  # an error page offers fewer ways out than this


class ListReader:
    def __init__(self, document: Document, source: Source, context: Context) -> None:
        self.document, self.source, self.context = document, source, context
        self.learned = learned = memory.recall(context.learned, source)
        root = html.parse(document)
        html.drop_ignored(root, source.ignore)
        scripts = Scripts(root, document.body)
        regions = selectors.elements(root, source.select, "select") if source.select else []
        lost = bool(source.select and not regions)
        self.page = page = Page(root, html.base_url(root, document), document.url, scripts, regions)
        self.data = PageData(page, context.now, source.timezone)
        self.named = selectors.named_rows(root, regions, source.items) if source.items and not lost else []
        self.unmatched = "select" if lost else "items" if source.items and not self.named else None
        self.selection = Selection(page, learned, first_page=context.page == 1, by_hand=bool(source.items or lost))
        self.unlinked: list[Unlinked] = [] if source.items or lost else unlinked_entries(page, self.selection, learned)
        self.entries = [] if self.unlinked else self.selection.entries
        self._row_hashes: dict[int, int] = {}

    @cached_property
    def outside(self) -> list[Element]:
        rows = {part for entries in (self.entries, self.unlinked) for entry in entries for part in entry.row}
        return list(memory.around(self.page.root, rows.union(self.named)))

    @cached_property
    def familiar(self) -> bool:
        return bool(self.learned and self.learned.frame.is_like(memory.frame_of(self.outside)))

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
            return verdict.is_listed_in_data(self.page, self.embedded, self.outside, self.data.linked)
        if self.unlinked:
            return verdict.lists_unlinked(self.page, self.unlinked, self.outside, self.data.linked)
        if not self.entries:
            self._refuse_wall()
            return False
        return verdict.is_list(self.page, self.selection, self.outside, self.data.linked)

    def reading(self) -> Reading:
        context, selection = self.context, self.selection
        rows = self._rows()
        self._refuse_stand_in(len(rows))
        row_hashes = tuple(row if isinstance(row, int) else row.row_hash for row in rows)
        pager = paging.pager_of(self.page, selection.examined, [entry.link for entry in self.entries])
        redesigned = bool(self.learned and rows and not selection.still_there and not self.familiar)
        reading = Reading(
            kind="list",
            title=one_line(self.page.title) or None,
            postings=tuple(row for row in rows if isinstance(row, Posting)),
            row_hashes=row_hashes,
            next=Request(pager.url) if pager.url else None,
            learned=context.learned,
            relearned=redesigned and context.page == 1,
            warnings=(paging.CANNOT_TURN,) if pager.by_script and rows else (),
        )
        if context.explain:
            candidates = explain.candidates(self.page, self.entries, context.now)
            reading = replace(reading, candidates=candidates, notes=self._notes(len(rows)))
        if context.page > 1 or self._is_as_before():
            return reading
        return replace(reading, learned=msgpack.encode(self._next_state(reading, pager)))

    def _rows(self) -> list[Posting | int]:
        """Each row's posting or, if its markup is just as when it was last read, its row hash."""
        source, now = self.source, self.context.now
        reader = RowReader(self.page, now, source.timezone)
        if self.embedded or self.unlinked or self.named:
            found = self.embedded.postings if self.embedded else selectors.read_rows(self.named, reader, source)
            if not self.embedded:
                for each in self.unlinked:
                    found.append(
                        selectors.with_fields(reader.unlinked(each.row, each.title, each.url), each.row, reader, source)
                    )
            return [replace(posting, row_hash=row_hash_of(posting)) for posting in found]
        known = self.learned.rows if self.learned and not self.context.explain else {}
        setting = f"{self.page.base} {self.data.linked_hash}"
        rows: list[Posting | int] = []
        for link, row, layout in self.entries:
            markup = b"".join(etree.tostring(part, encoding="utf-8") for part in row)
            key = digest(
                f"{setting} {link.key} {reader.columns(row)} {len(layout.labels)}".encode(errors="replace") + markup
            )
            if (row_hash := known.get(key)) not in self.context.seen or row_hash is None:
                if not (posting := reader.linked(link, row, layout.labels)):
                    continue
                posting = selectors.with_fields(self.data.completed(posting), row, reader, source)
                posting = replace(posting, row_hash=(row_hash := row_hash_of(posting)))
                rows.append(posting)
            else:
                rows.append(row_hash)
            self._row_hashes[key] = row_hash
        return rows

    def _is_as_before(self) -> bool:
        """Whether the rows are those of the last check, so that nothing is worth learning."""
        learned = self.learned
        same = learned and self._row_hashes and set(self._row_hashes.values()) == set(learned.rows.values())
        return bool(same) and self.selection.is_as_learned

    def _refuse_wall(self) -> None:
        root = html.parse(self.document)  # with its scripts, which are what give a challenge away
        block_pages.refuse_wall_or_shell(root, self.document)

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
        self._refuse_wall()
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
        """Rows that can no longer be read are still on the page, and swell it."""
        if not self.learned:
            return False
        return (self.familiar and len(self.outside) <= self.learned.bulk * DRIFT + EMPTY_NOTICE) or self.page.says_empty

    def _next_state(self, reading: Reading, pager: paging.Pager) -> Learned:
        frame, selection, listed = memory.frame_of(self.outside), self.selection, bool(reading.row_hashes)
        before = self.learned if self.learned and not reading.relearned else Learned(0, frame)
        linked = not (self.embedded or self.unlinked)
        homes = Counter(entry.link.shape.home for entry in self.entries if linked)
        static, passed = selection.rejected(pager.anchors, before.passed, linked)
        return Learned(
            selectors=memory.selectors_of(self.source),
            frame=frame,
            bulk=len(self.outside) if listed else before.bulk or len(self.outside),
            layouts=tuple(selection.layouts[: memory.MOST_LAYOUTS]) if linked else (),
            homes=tuple(dict.fromkeys([*(home for home, _ in homes.most_common()), *before.homes]))[
                : memory.MOST_HOMES
            ],
            sure=linked and (selection.settled or (before.sure and not listed)),
            static=static,
            passed=passed,
            rows=self._row_hashes,
            data_key=self.embedded.key if self.embedded else "" if listed else before.data_key,
            unlinked=bool(self.unlinked) or (before.unlinked and not listed),
        )

    def _notes(self, count: int) -> tuple[str, ...]:
        if self.embedded:
            return (f"Took {count} from {self.embedded.where}: the markup lists nothing better.",)
        if self.unlinked:
            return (f"Took {count} entries by their titles: no link tells them apart.",)
        if self.source.items:
            return (f"`items` names {len(self.named)} rows, of which {count} have a title.",)
        return tuple(explain.reasons(self.page, self.entries)) or ("Nothing on the page looks like a posting yet.",)
