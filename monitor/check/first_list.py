"""Which rows are old when a source shows postings for the first time, having been watched as a page or in vain."""

from collections.abc import Sequence

from monitor import urls
from monitor.check.state import ResolvedKind
from monitor.compare.backlog import DATE_SLACK
from monitor.model import Block, Posting

MOST_AT_ONCE = 25  # more rows than this were there before, somewhere that we could not see


def old_rows(
    rows: Sequence[Posting], blocks: Sequence[Block], last: ResolvedKind, now: ResolvedKind, last_good: float
) -> frozenset[int]:
    """The hashes of the rows that were there before. `blocks` are the page as it was last stored."""
    old = _on_page(rows, blocks)
    if (now.found_url, now.via, now.render) != (last.found_url, last.via, last.render):
        # The rows are in another document. They are news only if an earlier search looked for it and found nothing.
        looked = now.found_url == last.found_url or (last.leads and not last.obstacle)
        if now.render != last.render or not looked:
            return frozenset(row.row_hash for row in rows)
        old |= {row.row_hash for row in rows if row.published and row.published < last_good - DATE_SLACK}
    too_many = len(rows) - len(old) > max(MOST_AT_ONCE, len(old))
    return frozenset(row.row_hash for row in rows) if too_many else frozenset(old)


def _on_page(rows: Sequence[Posting], blocks: Sequence[Block]) -> set[int]:
    """The rows that the stored page showed, known by their links or, if it had none of those, by their titles."""
    links = {urls.canonical(link) for block in blocks for link in block.links}
    linked = {row.row_hash for row in rows if row.url and urls.canonical(row.url) in links}
    text = "\n".join(block.text for block in blocks)
    return linked | {row.row_hash for row in rows if not (linked and row.url) and row.title in text}
