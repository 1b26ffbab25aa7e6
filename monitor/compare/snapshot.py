"""What one check saw of a source of postings, and what is remembered of that until the next."""

from typing import Literal

from msgspec import Struct

from monitor.compare.closing import Absence
from monitor.compare.identity import LinkQuirks
from monitor.model import Posting

# How far the last reading can be compared with this one. A posting that we have not met may have been there all along
# after `reselected` (the user changed what is read), `moved` (the URL or the kind) and `upgraded` (our readers).
BaselineStatus = Literal["baseline", "reselected", "moved", "upgraded", "redesigned", "steady"]


class SeenRows(Struct, frozen=True, omit_defaults=True):
    """What comparison remembers of a source between checks."""

    rows: dict[int, int] = {}  # the hash of each row last shown, in order, and its posting's id
    quirks: LinkQuirks = LinkQuirks()
    absent: dict[int, Absence] = {}
    reverted: frozenset[int] = frozenset()  # postings last shown as they were before an edit
    newest: float = 0.0  # the latest date of publication seen


class Chain(Struct, frozen=True):
    """The rows of a first page, and of the pages after it that were read."""

    row_hashes: tuple[int, ...]
    visited: int  # how many of them are on pages that an earlier check has read
    open_ended: bool  # they run as far as any check has read, and the source had more below that


class Snapshot(Struct, frozen=True, kw_only=True):
    """All that one check saw, over all its pages."""

    row_hashes: tuple[int, ...] = ()  # of every row, in order
    rows: tuple[Posting, ...] = ()  # at least those whose hashes are not in `SeenRows`
    chains: tuple[Chain, ...] = ()  # of a source that is read page by page
    unread: tuple[int, ...] = ()  # the rows of pages that this check had no need to read
    backlog: frozenset[int] = frozenset()  # rows that are known to have been there before
    whole: bool = False  # this is everything that is open
    emptied: bool = False  # a page that had postings has none
    complete: bool = False  # the source is one whose postings close
    guessed: bool = False  # the reader had to guess which parts of the page are postings
    growth: int | None = None  # bytes gained since the last reading; measured only when rows cannot be compared
    newest_first: bool = False  # dates or earlier arrivals have shown that order
    found_again: bool = False  # a search has followed the same publisher's postings to another address
    baseline_status: BaselineStatus = "steady"
