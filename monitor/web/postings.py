"""One posting or watched page: its text, its edits, and why it did or did not alert."""

from bisect import bisect_right
from itertools import islice

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from monitor.report import marked, why
from monitor.store import events, marks, overview, postings, search, versions
from monitor.web.backend import backend, number, source_or_404
from monitor.web.guard import go_back

routes = Blueprint("postings", __name__)

NEARBY = 10  # versions listed on either side of the one shown
_MARKS = {
    "read": (marks.set_read, True),
    "unread": (marks.set_read, False),
    "star": (marks.set_starred, True),
    "unstar": (marks.set_starred, False),
}


@routes.get("/postings/<id:posting_id>")
def one(posting_id: int) -> str:
    db = backend().db
    found = search.load(db, [posting_id]) or abort(404, "There is no such posting, or it is older than `keep`.")
    known = postings.by_id(db, [posting_id])[posting_id]
    original = known.duplicate_of or known.id
    return render_template(
        "posting.html",
        item=found[0],
        story=why.posting_story(db, known),
        edits=[event for event in reversed(events.of_posting(db, posting_id)) if event.diff],
        copies=[other for other in overview.families(db, [original])[original] if other.id != posting_id],
    )


@routes.post("/marks")
def mark() -> ResponseReturnValue:
    """A button's value is what to do and to which postings: "star 12" or "read 12 11 9"."""
    action, *ids = request.form.get("mark", "").split() or [""]
    if action not in _MARKS or not all(text.isascii() and text.isdigit() and len(text) < 19 for text in ids):
        abort(400, "That is not a mark.")
    change, value = _MARKS[action]
    change(backend().db, map(int, ids), value)
    return ("", 204) if "quietly" in request.form else go_back("/")


@routes.get("/sources/<id:source_id>/versions")
def version(source_id: int) -> str:
    """The latest, or the one numbered `n`, or the one that stood `at` a time."""
    db, row = backend().db, source_or_404(source_id)
    times, at = versions.times(db, row.id), number("at")
    shown = number("n") or (len(times) if at is None else max(bisect_right(times, at), 1))
    if not 1 <= shown <= len(times):
        abort(404, "There is no such version of this page.")
    back = len(times) - shown
    (time, blocks), *earlier = islice(versions.newest_first(db, row.id), back, back + 2)
    return render_template(
        "version.html",
        row=row,
        shown=shown,
        time=time,
        count=len(times),
        nearby=list(enumerate(times, 1))[max(shown - NEARBY - 1, 0) : shown + NEARBY][::-1],
        lines=marked.page_lines(earlier[0][1] if earlier else None, blocks),
        story=why.event_story(db, [e for e in overview.events_at(db, row.id, time) if e.type == "changed"]),
    )
