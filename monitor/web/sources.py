"""Sources: the health of all, and the habits of one."""

import time

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from monitor import plan
from monitor.report import health
from monitor.store import events, overview, reports, sources
from monitor.web import charts
from monitor.web.backend import backend, choice, number, source_or_404
from monitor.web.guard import go_back
from monitor.web.wording import local, note

routes = Blueprint("sources", __name__, url_prefix="/sources")

PAGE = 50
TICKS = 16  # checks in the strip beside each source
RECENT = 8  # checks and events on a source's own page


@routes.get("")
def index() -> str:
    db, page = backend().db, number("page", 10**6) or 1
    state, text, tag = choice("state", overview.STATES), request.args.get("q", "").strip(), request.args.get("tag", "")
    found = overview.sources(db, PAGE + 1, (page - 1) * PAGE, state=state, text=text, tag=tag)
    return render_template(
        "sources.html",
        rows=[(row, overview.outcomes(db, row.id, TICKS), overview.last_news(db, row.id)) for row in found[:PAGE]],
        counts=overview.state_counts(db),
        page=page,
        more=len(found) > PAGE,
    )


@routes.get("/<id:source_id>")
def one(source_id: int) -> str:
    served, row, now = backend(), source_or_404(source_id), time.time()
    habits = plan.explain(bytes(row.plan), now)
    source = None if row.removed else served.sources.get(row.name)
    return render_template(
        "source.html",
        row=row,
        match=source and source.match and served.told(source.match),
        habits=habits,
        why_then=health.why_then(row),
        week=charts.shades(health.local_week(habits.hours, served.config.timezone, now)),
        days=charts.daily(served.db, row, local(now)),
        postings=overview.posting_count(served.db, row.id),
        checks=reports.recent_checks(served.db, row.id, RECENT),
        happened=events.recent(served.db, RECENT, source_id=row.id),
    )


@routes.post("/<id:source_id>/check")
def check(source_id: int) -> ResponseReturnValue:
    row = source_or_404(source_id)
    if row.due is None:
        note(f"{row.name} is {health.state(row)}, so it is not checked.", "bad")
    else:
        sources.make_due(backend().db, row.id, time.time())
        note(f"{row.name} will be checked in a moment.")
    return go_back(url_for(".one", source_id=row.id))
