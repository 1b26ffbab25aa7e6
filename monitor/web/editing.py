"""Changing a saved source. Only the fields that the person changed are written."""

from flask import Blueprint, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from monitor.config import document, edit, literal, make_source
from monitor.config.values import Table
from monitor.model import MonitorError, UsageError
from monitor.store.tables import SourceRow
from monitor.web.backend import backend, source_or_404
from monitor.web.language import _
from monitor.web.previewing import apply_pick, form_page, preview_of
from monitor.web.source_form import SourceForm
from monitor.web.wording import note

routes = Blueprint("editing", __name__, url_prefix="/sources/<id:source_id>")


def _form(row: SourceRow) -> SourceForm:
    """Only the source's own part of the file is parsed, where that can be found."""
    config = backend().config
    place = next((place for place, source in enumerate(config.sources) if source.name == row.name), None)
    if row.removed or place is None:
        abort(404, _("%(name)s is no longer in the config.", name=row.name))
    spans = document.source_spans(config.text)
    if len(spans) == len(config.sources):
        own: Table = document.parse(config.text[slice(*spans[place])])["source"][0]
    else:
        own = document.parse(config.text)["source"][place]
    return SourceForm(config, own | {"name": literal(row.name)})


@routes.get("/edit")
def form(source_id: int) -> ResponseReturnValue:
    row = source_or_404(source_id)
    return form_page("edit.html", _form(row), row=row)


@routes.post("/preview")
def preview(source_id: int) -> ResponseReturnValue:
    row = source_or_404(source_id)
    form = _form(row).fill(request.form)
    try:
        apply_pick(form)
        shown = preview_of(make_source(form.table(), form.config), form.config)
    except MonitorError as error:
        return form_page("edit.html", form, error, row=row)
    return form_page("edit.html", form, preview=shown, row=row)


@routes.post("/edit")
def save(source_id: int) -> ResponseReturnValue:
    with backend().editing() as config:
        row = source_or_404(source_id)
        form = _form(row).fill(request.form)
        if form.clashes:
            return form_page("edit.html", form, row=row)
        try:
            changes = form.changes()
            if "name" in changes and not changes["name"]:
                raise UsageError("name: a source needs a name")
            if changes.keys() >= {"name", "url"}:
                raise UsageError("change the name and the address one at a time, so that the source keeps its history")
            edit.update_source(config.path, row.name, changes)
        except MonitorError as error:
            return form_page("edit.html", form, error, row=row)
    note(_("Saved.") if changes else _("Nothing was changed."))
    return redirect(url_for("sources.one", source_id=source_id), 303)
