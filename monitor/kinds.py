"""All that differs between the kinds of source. A new kind needs its reader and one row of `KINDS`."""

from typing import NamedTuple


class KindSpec(NamedTuple):
    name: str
    noun: str  # what users are told that it is
    reader: str  # a function under monitor.read
    detector: str | None = None  # a function under monitor.read that knows such a document by its first bytes
    collector: str = "paging:collect_pages"  # the function under monitor.check that fetches its documents
    learned_version: int = 1  # raise it when the shape of the reader's `Reading.learned` changes

    has_postings: bool = True  # otherwise its text is compared
    complete: bool = False  # by default it lists all that is open, so a posting that leaves has closed
    only_jobs: bool = False  # it is one employer's whole list of jobs, so a search for openings need look no further
    any_order: bool = False  # it need not be newest first, so later pages can gain postings
    doubt_empty: bool = False  # a reading with no postings may be the reader's failure
    archive: bool = False  # it lists all that it ever had, so being listed says nothing of being open
    titled_by_page: bool = False  # it gives only an address or a link's text, so a posting's own page names it
    robots_exempt: bool = False  # its own URL is a subscription, which robots.txt does not govern
    trust_max_age: bool = False  # its Cache-Control says when to come back, and is not just a CDN's setting

    @property
    def unit(self) -> str:
        """What an alert from such a source is about."""
        return "posting" if self.has_postings else "edit"

    @property
    def usual_change(self) -> str:
        return "new" if self.has_postings else "changed"

    def is_complete(self, setting: bool | None) -> bool:
        """Whether a source of this kind lists all that is open, given its own `complete` key."""
        return self.complete if setting is None else setting

    def tagged(self, learned: bytes, version: int | None = None) -> bytes:
        """What the reader has learned, marked with the kind and version that can decode it."""
        return learned and b"%s/%d:%s" % (self.name.encode(), version or self.learned_version, learned)

    def untagged(self, blob: bytes) -> bytes:
        """What this reader learned earlier. It is empty if another kind or version wrote the blob."""
        tag, _, learned = blob.partition(b":")
        return learned if tag == b"%s/%d" % (self.name.encode(), self.learned_version) else b""


FEED = KindSpec(
    "feed", "feed", "feed:read_feed", "feed:is_feed", learned_version=2, robots_exempt=True, trust_max_age=True
)
LIST = KindSpec("list", "list", "lists:read_list", learned_version=2, any_order=True, doubt_empty=True)
PAGE = KindSpec("page", "page", "page:read_page", has_postings=False)
BOARD = KindSpec("board", "job board", "boards:read_board", complete=True, only_jobs=True)
JSON = KindSpec("json", "JSON API", "api:read_json", any_order=True)
SITEMAP = KindSpec(
    "sitemap", "sitemap", "sitemap:read_sitemap", "sitemap:is_sitemap", "sitemap:collect_sitemaps",
    archive=True, titled_by_page=True,
)  # fmt: skip
# A crawl reads its pages itself. The reader is for the preview of a saved start page.
SITE = KindSpec("site", "site", "lists:read_list", collector="crawl:collect_site", archive=True, titled_by_page=True)

KINDS = {kind.name: kind for kind in (FEED, LIST, PAGE, BOARD, JSON, SITEMAP, SITE)}
UNDECIDED = KindSpec("auto", "source", PAGE.reader)


def kind_named(name: str | None) -> KindSpec:
    """The row for a kind's name. A source that has not been read yet is `UNDECIDED`."""
    return KINDS.get(name or "", UNDECIDED)
