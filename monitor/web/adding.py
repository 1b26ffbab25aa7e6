"""Adding a source by looking: preview it, adjust, and save."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from monitor.check import preview as previews
from monitor.config import literal, make_source
from monitor.config.values import Table
from monitor.kinds import KINDS, kind_named
from monitor.model import MonitorError, UsageError
from monitor.report.wording import counted
from monitor.scheduler import adding
from monitor.store import source_sync
from monitor.web.backend import backend
from monitor.web.editing import typed
from monitor.web.wording import note

routes = Blueprint("adding", __name__, url_prefix="/add")

FIRST, MOST = 6, 500  # postings or paragraphs in a preview: in sight, and once it is unfolded
_FIELDS = ("url", "name", "kind", "match", "items", "tags")


def _form() -> dict[str, str]:
    form = {name: request.values.get(name, "").strip() for name in _FIELDS}
    if "choose" in request.form:
        form |= {"items": request.form["choose"], "kind": ""}
    return form


def _table(form: dict[str, str]) -> Table:
    if not form["url"]:
        raise UsageError("paste the address of a page, a feed or a job board")
    table: Table = literal({name: typed(name, text) for name, text in form.items() if text})
    return table


def _page(form: dict[str, str], error: MonitorError | None = None, **found: object) -> ResponseReturnValue:
    page = render_template("add.html", form=form, kinds=KINDS, error=error and backend().told(error), found=found)
    return page, 422 if error else 200


@routes.get("")
def form() -> ResponseReturnValue:
    """A link may fill the form in, but only its button makes a request."""
    return _page(_form())


@routes.post("")
def preview() -> ResponseReturnValue:
    form, config = _form(), backend().config
    try:
        source = make_source(_table(form), config)
        reading = previews.preview(source, config)
    except MonitorError as error:
        return _page(form, error)
    rows = [(row, *previews.match_row(source, row)) for row in reading.postings]
    rows.sort(key=lambda row: (True, None, False).index(row[1]))
    return _page(
        form, reading=reading, rows=rows, first=FIRST, most=MOST, name=source.name, matching=bool(source.match)
    )


@routes.post("/save")
def save() -> ResponseReturnValue:
    served, form = backend(), _form()
    try:
        with served.editing() as config:
            added = adding.add(served.db, config, _table(form), read_pages=False)
    except MonitorError as error:
        return _page(form, error)
    if not kind_named(added.kind).has_postings:
        note(f"Added {added.name}. You will hear when its text changes, or when postings appear on it.")
    else:
        note(f"Added {added.name}. It has {counted(added.count, 'posting')} now, and you will hear of new ones.")
    if not served.config.channels:
        note("No channel is set up, so alerts appear only here. Add one under Channels.", "warn")
    return redirect(url_for("sources.one", source_id=source_sync.find(served.db, added.name).id), 303)
