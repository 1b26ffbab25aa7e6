"""Checking, pausing, tagging and removing: one source, or all that a filter shows."""

import time

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from monitor.config import edit, literal
from monitor.config.importers.entry import listed, split_tags
from monitor.config.names import fingerprint
from monitor.config.values import Table
from monitor.scheduler.check_now import check_now
from monitor.store import overview
from monitor.web.backend import backend, source_or_404
from monitor.web.guard import go_back
from monitor.web.language import _
from monitor.web.sources import chosen_filter
from monitor.web.wording import here, note, thousands

routes = Blueprint("source_actions", __name__, url_prefix="/sources")

NAMED = 12  # sources listed on the page that confirms a removal


def _chosen(source_id: int | None) -> dict[str, int]:
    """Ids by name: of one source, or of those that the address's filter shows."""
    if source_id is None:
        return {
            name: found for name, (found, _state) in overview.source_states(backend().db, **chosen_filter()).items()
        }
    row = source_or_404(source_id)
    if row.removed:
        abort(404, _("%(name)s is no longer in the config.", name=row.name))
    return {row.name: row.id}


def _called(chosen: dict[str, int]) -> str:
    return next(iter(chosen)) if len(chosen) == 1 else _("%(count)s sources", count=thousands(len(chosen)))


def _back(source_id: int | None) -> ResponseReturnValue:
    return go_back(url_for("sources.one", source_id=source_id) if source_id else here("/sources"))


@routes.post("/check")
@routes.post("/<id:source_id>/check")
def check(source_id: int | None = None) -> ResponseReturnValue:
    db, chosen = backend().db, _chosen(source_id)
    if rows := [row for row in overview.sources_by_id(db, chosen.values()) if not row.paused]:
        check_now(db, rows, time.time())
        note(_("Checking %(sources)s.", sources=_called({row.name: row.id for row in rows})))
    else:
        note(_("A source that is paused is not checked."), "bad")
    return _back(source_id)


@routes.post("/<any(pause, resume):action>")
@routes.post("/<id:source_id>/<any(pause, resume):action>")
def pause(action: str, source_id: int | None = None) -> ResponseReturnValue:
    with backend().editing() as config:
        chosen, resumed = _chosen(source_id), False if config.defaults.get("paused") else None
        edit.change_sources(config.path, chosen, {"paused": action == "pause" or resumed})
    called = _called(chosen)
    note(_("Paused %(sources)s.", sources=called) if action == "pause" else _("Resumed %(sources)s.", sources=called))
    return _back(source_id)


@routes.post("/<any(tag, untag):action>")
def tag(action: str) -> ResponseReturnValue:
    if not (typed := literal(split_tags(request.form.get("tags", "")))):
        note(_("Type the tag first."), "bad")
        return _back(None)
    folded = {tag.casefold() for tag in typed}
    with backend().editing() as config:

        def retagged(table: Table) -> Table:
            old = listed((config.defaults | table).get("tags"))
            kept = [tag for tag in old if str(tag).casefold() not in folded]
            missing = [tag for tag in typed if tag.casefold() not in {str(each).casefold() for each in old}]
            new = old + missing if action == "tag" else kept
            return {} if new == old else {"tags": new if new or "tags" in config.defaults else None}

        chosen = _chosen(None)
        edit.change_sources(config.path, chosen, retagged)
    note(_("Changed the tags of %(sources)s.", sources=_called(chosen)))
    return _back(None)


@routes.get("/remove")
@routes.get("/<id:source_id>/remove")
def confirm(source_id: int | None = None) -> str:
    chosen = _chosen(source_id)
    return render_template(
        "remove.html", names=list(chosen), named=NAMED, called=_called(chosen), shown=fingerprint(*chosen.values())
    )


@routes.post("/remove")
@routes.post("/<id:source_id>/remove")
def remove(source_id: int | None = None) -> ResponseReturnValue:
    with backend().editing() as config:
        chosen = _chosen(source_id)
        if source_id is None and request.form.get("shown") != fingerprint(*chosen.values()):
            note(_("The filter now shows other sources, so none was removed. Look at them again."), "warn")
            return redirect(here(), 303)
        edit.change_sources(config.path, chosen, None)
    note(_("Removed %(sources)s. The history stays.", sources=_called(chosen)))
    return go_back(url_for("sources.index"))
