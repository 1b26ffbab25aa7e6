"""Storing what happened to postings: arrivals, edits, closings, and their own pages once read."""

from collections import defaultdict
from http import HTTPStatus

from msgspec.structs import replace

from monitor.check import details
from monitor.check.details import REVISITS
from monitor.commit.alerts import Announcer, join_family
from monitor.compare import copies, revising
from monitor.compare.postings import Changes, Edit, SeenRows
from monitor.model import MINUTE, SourceError, StoredPosting
from monitor.store import detail_tasks, postings
from monitor.store.detail_tasks import DetailTask

PATIENCE = 15 * MINUTE  # how long an alert waits for a page that `match` needs
RETRY = 2 * MINUTE


def record_changes(tell: Announcer, changes: Changes) -> SeenRows:
    """Returns the ledger, with the ids of the new postings."""
    ids = _record_arrivals(tell, changes) if changes.arrivals else {}
    for edit in changes.edits:
        _record_edit(tell, edit)
    for known in postings.by_id(tell.db, changes.closed).values():
        postings.rewrite(tell.db, known, replace(known, closed_at=tell.now))
        tell.posting("closed", known)
    return replace(changes.ledger, rows=changes.ledger.rows | ids) if ids else changes.ledger


def _record_arrivals(tell: Announcer, changes: Changes) -> dict[int, int]:
    db, now = tell.db, tell.now
    neighbours = defaultdict[object, list[StoredPosting]](list)
    for other in postings.by_link(db, (arrival.keys.link for arrival in changes.arrivals)):
        neighbours[other.keys.link].append(other)
    for other in postings.by_board_id(db, (arrival.row.board_id for arrival in changes.arrivals)):
        neighbours[other.row.board_id].append(other)
    # A source shows its newest first; ids and alerts run oldest first.
    arrivals = changes.arrivals[::-1]
    added = [postings.add(db, tell.source_id, new.row, new.keys, now, new.baseline) for new in arrivals]
    for known in added:
        if known.keys.link in neighbours:
            neighbours[known.keys.link].append(known)
    for known in added:
        others = neighbours.get(known.keys.link, []) + neighbours.get(known.row.board_id, [])
        if any(other.source_id != known.source_id for other in others):
            known = join_family(db, known, copies.by_address(known, others, now))
        if known.baseline:
            continue
        if url := details.wanted(tell.source, known.row):
            detail_tasks.save(db, DetailTask(known.id, known.source_id, url, "new", now, now))
        else:
            tell.arrived(known)
    return {row_hash: known.id for new, known in zip(arrivals, added, strict=True) for row_hash in new.row_hashes}


def _record_edit(tell: Announcer, edit: Edit) -> None:
    known, now = edit.after, tell.now
    postings.rewrite(tell.db, edit.before, known)
    if edit.returned:
        tell.posting("new", known)
    elif (edit.diff or edit.redated) and (url := details.wanted(tell.source, edit.row)):
        pending = detail_tasks.get(tell.db, known.id)
        if pending and pending.purpose != "revisit":
            detail_task = replace(pending, url=url, due=now, diff=_joined(pending.diff, edit.diff))
        else:
            detail_task = DetailTask(known.id, known.source_id, url, "changed", now, now, edit.diff)
        detail_tasks.save(tell.db, detail_task)
    elif edit.diff:
        tell.posting("changed", known, edit.diff)
    elif edit.filled:
        tell.filled(known)


def _joined(*diffs: str | None) -> str | None:
    return "\n".join(filter(None, diffs)) or None


def record_details(tell: Announcer, read: details.Details, kind: str) -> None:
    detail_task, db, now = read.detail_task, tell.db, tell.now
    if not detail_tasks.take(db, detail_task):
        return
    known = before = postings.by_id(db, [detail_task.id])[detail_task.id]
    page, diff, unread = read.page, detail_task.diff, False
    untitled = kind in ("sitemap", "site")  # these know a posting only by its address or a link's text
    if not (untitled or isinstance(page, SourceError)) and details.stands_in(known.row, page):
        page = SourceError("a wall stands before the page")
    if isinstance(page, SourceError):
        unread = known.body is None
        # A challenge or a block that stands at the second try will stand at the tenth.
        walled = page.status == HTTPStatus.OK and detail_task.due > detail_task.since
        patient = detail_task.purpose == "new" and page.transient and now < detail_task.since + PATIENCE
        if patient and not walled and tell.needs_text(known):
            detail_tasks.save(db, replace(detail_task, due=min(now + RETRY, detail_task.since + PATIENCE)))
            return
    else:
        known, page_diff = revising.from_page(before, page, retitle=untitled)
        postings.rewrite(db, before, known)
        diff = _joined(diff, page_diff)
    if detail_task.purpose == "new":
        tell.arrived(known, unread=unread)
    elif diff:
        tell.posting("changed", known, diff, unread=unread)
    later = [known.first_seen + wait for wait in REVISITS if known.first_seen + wait > now]
    if later and "changed" in (tell.source.on or ()) and known.closed_at is None:
        detail_tasks.save(db, DetailTask(known.id, known.source_id, detail_task.url, "revisit", now, later[0]))
