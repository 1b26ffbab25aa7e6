"""Channels, and the outbox."""

import time

from flask import Blueprint, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from monitor.config import literal
from monitor.model import MonitorError
from monitor.notify import send_test
from monitor.notify.channels import add_channel
from monitor.notify.routing import CONSOLE
from monitor.notify.timing import next_try
from monitor.report.wording import counted
from monitor.store import outbox, overview
from monitor.web.backend import backend
from monitor.web.wording import note

routes = Blueprint("channels", __name__, url_prefix="/channels")

SHOWN = 15  # waiting deliveries of each channel, and sent ones


@routes.get("")
def index() -> str:
    db, now = backend().db, time.time()
    channels = {channel.key: channel for channel in backend().config.channels}
    statuses, counts = outbox.statuses(db), overview.waiting_counts(db)
    queues = []
    for key in sorted({key for key, _ in counts} - {CONSOLE.key}):
        waiting = overview.waiting(db, SHOWN, [key])
        rows = [(d, next_try(d, channels.get(key), statuses.get(key), now)) for d in waiting]
        if rows:
            queues.append((key, counts.get((key, "pending"), 0) + counts.get((key, "parked"), 0), rows))
    sent = overview.sent(db, SHOWN, channels)
    return render_template("channels.html", channels=channels, statuses=statuses, queues=queues, sent=sent)


def _done() -> ResponseReturnValue:
    return redirect(url_for(".index"), 303)


@routes.post("/test")
def test() -> ResponseReturnValue:
    key = request.form.get("channel")
    channel = next((c for c in backend().config.channels if c.key == key), None) or abort(404, "That channel has gone.")
    if error := send_test(channel):
        note(f"The test did not reach {channel.label}: {backend().told(error)}", "bad")
    else:
        note(f"Sent a test to {channel.label}.")
    return _done()


@routes.post("/<any(retry, drop):action>")
def settle(action: str) -> ResponseReturnValue:
    """One waiting delivery, or all of a channel's."""
    db, only = backend().db, request.form.get("id")
    ids = [n for n in overview.waiting_ids(db, request.form.get("channel", "")) if only in (None, str(n))]
    if action == "retry":
        note(f"{counted(outbox.retry(db, ids), 'alert')} will be tried again.")
    else:
        note(f"Dropped {counted(outbox.drop(db, ids), 'alert')}.")
    return _done()


@routes.post("/add")
def add() -> ResponseReturnValue:
    """The address is a secret, so it is not shown again even to put it right."""
    url, name = (literal(request.form.get(field, "").strip()) for field in ("url", "name"))
    try:
        with backend().editing() as config:
            channel = add_channel(config, url, {"name": name})
    except MonitorError as error:
        note(f"The channel was not added: {backend().told(error)}", "bad")
    else:
        note(f"Added {channel.label}, and sent it a test.")
    return _done()
