"""Storing what happened to postings: arrivals, edits, closings, and their own pages once read."""

from http import HTTPStatus

from msgspec.structs import replace

from monitor.check import details
from monitor.check.details import REVISITS
from monitor.commit import copies
from monitor.commit.alerts import Recorder
from monitor.compare import revising
from monitor.compare.postings import Changes, Edit
from monitor.compare.snapshot import SeenRows
from monitor.kinds import kind_named
from monitor.model import MINUTE, SourceError, StoredPosting
from monitor.store import detail_tasks, postings
from monitor.store.detail_tasks import DetailTask

PATIENCE = 15 * MINUTE  # how long an alert waits for a page that `match` needs
RETRY = 2 * MINUTE


def record_changes(recorder: Recorder, changes: Changes) -> SeenRows:
    """Returns the rows seen, with the ids of the new postings."""
    ids = _record_arrivals(recorder, changes) if changes.arrivals else []
    for edit in changes.edits:
        _record_edit(recorder, edit)
    for known in postings.by_id(recorder.db, changes.closed).values():
        postings.rewrite(recorder.db, known, replace(known, closed_at=recorder.now))
        recorder.posting("closed", known)
    return changes.seen_with(ids)


def _record_arrivals(recorder: Recorder, changes: Changes) -> list[int]:
    db, now = recorder.db, recorder.now
    arrivals = changes.arrivals[::-1]  # a source shows its newest first; ids and alerts run oldest first
    added = [postings.add(db, recorder.source_id, new.row, new.keys, now, new.baseline) for new in arrivals]
    for known in copies.link_by_address(db, added, now):
        if known.baseline:
            continue
        if url := details.wanted(recorder.source, known.row):
            detail_tasks.save(db, DetailTask(known.id, known.source_id, url, "new", now, now))
        else:
            _announce(recorder, known)
    return [known.id for known in reversed(added)]


def _announce(recorder: Recorder, known: StoredPosting, *, unread: bool = False) -> None:
    """Record a new posting, once it has all the text it is going to have."""
    recorder.posting("new", copies.link_by_text(recorder.db, known, recorder.now), unread=unread)


def _record_edit(recorder: Recorder, edit: Edit) -> None:
    known, now = edit.after, recorder.now
    postings.rewrite(recorder.db, edit.before, known)
    if edit.returned:
        recorder.posting("new", known)
    elif (edit.diff or edit.redated) and (url := details.wanted(recorder.source, edit.row)):
        pending = detail_tasks.get(recorder.db, known.id)
        if pending and pending.purpose != "revisit":
            detail_task = replace(pending, url=url, due=now, diff=_joined(pending.diff, edit.diff))
        else:
            detail_task = DetailTask(known.id, known.source_id, url, "changed", now, now, edit.diff)
        detail_tasks.save(recorder.db, detail_task)
    elif edit.diff:
        recorder.posting("changed", known, edit.diff)
    elif edit.filled:
        recorder.posting("filled", known)


def _joined(*diffs: str | None) -> str | None:
    return "\n".join(filter(None, diffs)) or None


def record_details(recorder: Recorder, read: details.Details, kind: str) -> None:
    detail_task, db, now = read.detail_task, recorder.db, recorder.now
    if not detail_tasks.take(db, detail_task):
        return
    known = before = postings.by_id(db, [detail_task.id])[detail_task.id]
    page, diff, unread = read.page, detail_task.diff, False
    untitled = kind_named(kind).titled_by_page
    if not (untitled or isinstance(page, SourceError)) and details.stands_in(known.row, page):
        page = SourceError("a wall stands before the page")
    if isinstance(page, SourceError):
        unread = known.body is None
        # A challenge or a block that stands at the second try will stand at the tenth.
        walled = page.status == HTTPStatus.OK and detail_task.due > detail_task.since
        patient = detail_task.purpose == "new" and page.transient and now < detail_task.since + PATIENCE
        if patient and not walled and recorder.policy.needs_text(known):
            detail_tasks.save(db, replace(detail_task, due=min(now + RETRY, detail_task.since + PATIENCE)))
            return
    else:
        known, page_diff = revising.from_page(before, page, retitle=untitled)
        postings.rewrite(db, before, known)
        diff = _joined(diff, page_diff)
    if detail_task.purpose == "new":
        _announce(recorder, known, unread=unread)
    elif diff:
        recorder.posting("changed", known, diff, unread=unread)
    later = [known.first_seen + wait for wait in REVISITS if known.first_seen + wait > now]
    if later and "changed" in (recorder.source.on or ()) and known.closed_at is None:
        detail_tasks.save(db, DetailTask(known.id, known.source_id, detail_task.url, "revisit", now, later[0]))
