"""Today: the postings, as the user has chosen to see them; and the alerts that were raised."""

from itertools import islice
from tempfile import TemporaryFile

from flask import Blueprint, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from monitor import export
from monitor.model import UsageError
from monitor.notify.routing import CONSOLE
from monitor.store import overview, search
from monitor.store.search import Filter
from monitor.web.backend import backend, choice, number

routes = Blueprint("today", __name__)

PAGE = 50
EDITS = 4  # of watched pages, beside the postings
MENU = 200  # sources or tags; with more, a menu is slower to use than typing
SHEET_ROWS = 50_000  # a longer download would outlast a browser's patience; `monitor export` has no limit
VIEWS = {"new": "New", "unread": "Unread", "starred": "Starred", "all": "All"}


def _view() -> str:
    """A search looks through everything, but a source's back catalogue is not news."""
    return choice("view", VIEWS) or ("all" if request.args.get("q") or request.args.get("source") else "new")


def chosen_filter(view: str | None = None) -> Filter:
    """The page, its download, its feed and the API all read the same parameters."""
    view = view or _view()
    return Filter(
        query=backend().config.query(request.args.get("q", "").strip()),
        source=request.args.get("source") or None,
        tag=request.args.get("tag") or None,
        open={"open": True, "closed": False}.get(choice("state", ("open", "closed"))),
        starred=view == "starred",
        unread=view == "unread",
        baseline=view in ("all", "starred"),
        fold=True,
        before=number("before"),
    )


def view_title() -> str:
    chosen = (request.args.get(name) for name in ("q", "source", "tag", "state"))
    return ", ".join(filter(None, (f"{VIEWS[_view()]} postings", *chosen)))


@routes.get("/")
def index() -> ResponseReturnValue:
    served, db = backend(), backend().db
    stored = overview.totals(db).postings
    if not served.config.sources and not stored:
        return redirect(url_for("adding.form"))
    try:
        found, error = search.find(db, chosen_filter(), PAGE + 1), None
    except UsageError as fault:
        found, error = [], str(fault)
    shown = found[:PAGE]
    picky = [item.id for item in shown if (source := served.sources.get(item.source)) and source.match]
    page = render_template(
        "today.html",
        found=shown,
        more=len(found) > PAGE,
        error=error,
        stored=stored,
        view=_view(),
        views=VIEWS,
        families=overview.families(db, {item.duplicate_of or item.id for item in shown}),
        matched=overview.alerted(db, picky),
        edits=overview.page_edits(db, EDITS),
        counts=overview.state_counts(db),
        names=sorted(served.sources, key=str.casefold) if len(served.sources) <= MENU else None,
        tags=served.tags if len(served.tags) <= MENU else None,
        sheet_rows=SHEET_ROWS,
    )
    return page, 400 if error else 200


@routes.get("/newest")
def newest() -> str:
    """The id at the top of a view, which an open page asks for now and then."""
    return str(next((item.id for item in search.find(backend().db, chosen_filter(), 1)), 0))


@routes.get("/postings.xlsx")
def workbook() -> ResponseReturnValue:
    found = search.stream(backend().db, chosen_filter())
    file = TemporaryFile()  # noqa: SIM115 (the response closes it)
    export.write(islice(found, SHEET_ROWS), file, "xlsx", title=view_title(), timezone=backend().config.timezone)
    file.seek(0)
    name = f"postings-newest-{SHEET_ROWS}.xlsx" if next(found, None) else "postings.xlsx"
    return send_file(file, export.MEDIA_TYPES["xlsx"], as_attachment=True, download_name=name)


@routes.get("/alerts")
def alerts() -> str:
    found = overview.alerts(backend().db, PAGE + 1, number("before"), CONSOLE.key)
    return render_template("alerts.html", found=found[:PAGE], more=len(found) > PAGE)
