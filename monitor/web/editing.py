"""Changing a source in the config. What is typed is written as it stands, so `${NAME}` in it is never expanded."""

import re
from typing import get_args

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from monitor.config import document, edit, literal
from monitor.config.environment import VARIABLE, unescape
from monitor.config.sources import merged
from monitor.config.values import Table
from monitor.model import Change, Kind, MonitorError, Source, UsageError
from monitor.store.tables import SourceRow
from monitor.web.backend import backend, source_or_404
from monitor.web.wording import note

routes = Blueprint("editing", __name__, url_prefix="/sources/<id:source_id>")

_FIELDS = ("name", "url", "match", "tags", "on", "kind", "every", "items", "select")
_LISTS = ("tags", "on")
_CLEARED: Table = {"match": "", "tags": [], "kind": "auto"}


def typed(name: str, text: str) -> str | list[str]:
    """A field of a form, as the config has it."""
    if name in _LISTS:
        return [part.strip() for part in re.split("[,，、]", text) if part.strip()]
    return f"https://{text}" if name == "url" and "://" not in text else text


def _watched(source_id: int) -> tuple[SourceRow, Source]:
    row = source_or_404(source_id)
    source = None if row.removed else backend().sources.get(row.name)
    return row, source or abort(404, f"{row.name} is no longer in the config.")


def _written(source: Source) -> Table:
    """Its table with the defaults, not expanded. Only its own part of the file is parsed, where that can be found."""
    config = backend().config
    place, spans = config.sources.index(source), document.source_spans(config.text)
    if len(spans) == len(config.sources):
        return merged(config.defaults, document.parse(config.text[slice(*spans[place])])["source"][0])
    return merged(config.defaults, document.parse(config.text)["source"][place])


def _fields(source: Source) -> dict[str, str]:
    """The fields that may be shown and changed. Another address would be sent this one's credentials."""
    table = _written(source) | {"name": literal(source.name), "on": sorted(source.on or (), reverse=True)}
    # A variable would stop being one if its field were edited here.
    values = {name: value for name in _FIELDS if not VARIABLE.search(str(value := table.get(name, "")))}
    fields = {name: unescape(", ".join(map(str, v)) if isinstance(v, list) else str(v)) for name, v in values.items()}
    fields = {name: " ".join(text.splitlines()).strip() for name, text in fields.items()}
    if source.secrets or source.login or source.cookies or source.headers or fields.get("url") != source.shown_url:
        fields.pop("url", None)
    return {name: text for name, text in fields.items() if backend().told(text) == text}


def _value(name: str, text: str, defaults: Table) -> object:
    """None takes the key away, which would only bring back a default that the user has cleared."""
    return literal(typed(name, text)) if text else _CLEARED.get(name) if name in defaults else None


def _page(row: SourceRow, form: dict[str, str], error: str | None = None) -> str:
    return render_template("edit.html", row=row, form=form, error=error, kinds=get_args(Kind), on=get_args(Change))


@routes.get("/edit")
def form(source_id: int) -> str:
    row, source = _watched(source_id)
    return _page(row, _fields(source))


@routes.post("/edit")
def save(source_id: int) -> ResponseReturnValue:
    with backend().editing() as config:
        row, source = _watched(source_id)
        before = _fields(source)
        after = {name: request.form.get(name, text).strip() for name, text in before.items()}
        after["on"] = ", ".join(sorted(request.form.getlist("on"), reverse=True))
        changes = {name: _value(name, text, config.defaults) for name, text in after.items() if text != before[name]}
        try:
            if not after.get("name", source.name):
                raise UsageError("a source needs a name")
            if changes.keys() >= {"name", "url"}:
                raise UsageError("change the name and the address one at a time, so that the source keeps its history")
            edit.update_source(config.path, row.name, changes)
        except MonitorError as error:
            return _page(row, after, backend().told(error).removeprefix(f"{config.path}: ")), 422
    note("Saved." if changes else "Nothing was changed.")
    return redirect(url_for("sources.one", source_id=source_id), 303)


@routes.post("/<any(pause, resume):action>")
def pause(source_id: int, action: str) -> ResponseReturnValue:
    with backend().editing() as config:
        row, _ = _watched(source_id)
        resumed = False if config.defaults.get("paused") else None
        edit.update_source(config.path, row.name, {"paused": action == "pause" or resumed})
    note(f"{action.capitalize()}d {row.name}.")
    return redirect(url_for("sources.one", source_id=source_id), 303)


@routes.get("/remove")
def confirm(source_id: int) -> str:
    return render_template("remove.html", row=_watched(source_id)[0])


@routes.post("/remove")
def remove(source_id: int) -> ResponseReturnValue:
    with backend().editing() as config:
        row, _ = _watched(source_id)
        edit.remove_source(config.path, row.name)
    note(f"Removed {row.name}. Its history stays.")
    return redirect(url_for("sources.index"), 303)
