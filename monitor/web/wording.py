"""How templates put times, links and messages."""

import json
import re
import time
from datetime import datetime
from typing import Any
from urllib.parse import urlencode
from zoneinfo import ZoneInfo

from flask import Blueprint, flash, request
from markupsafe import Markup, escape

from monitor.blocks import watched
from monitor.model import MINUTE, Posting
from monitor.report import health, marked
from monitor.report.wording import counted
from monitor.text import CJK
from monitor.web.backend import backend

routes = Blueprint("wording", __name__)
routes.add_app_template_filter(counted)

LONGEST_NOTE = 400  # characters; a note travels in a cookie
_LINK = re.compile(r"https?://[^\s\x00-\x1f]", re.I)
_CODE = re.compile(r"`([^`]+)`")
# One character is drawn differently in each of these, and a browser goes by `lang`.
_SCRIPTS = {"ja": re.compile("[\u3041-\u30fa]"), "ko": re.compile("[\uac00-\ud7af]"), "zh": re.compile(f"[{CJK}]")}

for _function in (health.span, health.state, health.remark, marked.from_diff, watched, json.loads):
    routes.add_app_template_filter(_function)
routes.add_app_template_global(backend)


def note(message: str, tone: str = "good") -> None:
    """Say something on the next page."""
    flash(message if len(message) <= LONGEST_NOTE else message[:LONGEST_NOTE] + "…", tone)


@routes.app_template_global()
def here(path: str | None = None, /, **changes: Any) -> str:
    """This page's address, or another's with the same parameters. An empty value drops its parameter."""
    query = urlencode({name: value for name, value in (request.args.to_dict() | changes).items() if value})
    return (path or request.path) + (query and "?" + query)


@routes.app_template_filter()
def local(moment: float) -> datetime:
    zone = backend().config.timezone
    return datetime.fromtimestamp(max(moment, 0), ZoneInfo(zone) if zone else None)


@routes.app_template_filter()
def date(moment: float) -> str:
    then = local(moment)
    return f"{then.day} {then:%b}" + ("" if then.year == local(time.time()).year else f" {then.year}")


@routes.app_template_filter()
def when(moment: float) -> str:
    return f"{date(moment)}, {local(moment):%H:%M}"


@routes.app_template_filter()
def day(moment: float) -> str:
    then = local(moment)
    return {0: "Today", 1: "Yesterday"}.get((local(time.time()).date() - then.date()).days, f"{then:%A} {date(moment)}")


@routes.app_template_filter()
def ago(moment: float) -> str | None:
    now = time.time()
    return "just now" if now - moment < MINUTE else health.relative(moment, now)


@routes.app_template_filter()
def soon(moment: float) -> str | None:
    now = time.time()
    return "due now" if moment < now + 1 else health.relative(moment, now)


@routes.app_template_filter()
def pay(posting: Posting) -> str | None:
    amounts = dict.fromkeys(f"{n:,.2f}".removesuffix(".00") for n in (posting.salary_min, posting.salary_max) if n)
    if posting.salary_text or not amounts:
        return posting.salary_text
    period = posting.salary_period and f"per {posting.salary_period}"
    return " ".join(filter(None, (posting.salary_currency, "–".join(amounts), period)))


@routes.app_template_test()
def linkable(url: str | None) -> bool:
    """Not `javascript:`, nor an address whose variable or key has been left out."""
    return bool(url and _LINK.match(url) and "${" not in url and "=***" not in url)


@routes.app_template_filter()
def lang(text: str | None) -> Markup:
    """The attributes of an element that holds a site's own words."""
    found = next((code for code, script in _SCRIPTS.items() if script.search((text or "")[:500])), None)
    return Markup(f'dir="auto" lang="{found}"' if found else 'dir="auto"')


@routes.app_template_filter()
def sentence(message: str) -> Markup:
    """One of our own messages, with its `keys` set as code."""
    first = message.partition(" ")[0]
    text = message[:1].upper() + message[1:] if first.isalpha() else message
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@routes.app_template_filter()
def cause_and_remedy(error: str) -> tuple[str, str]:
    cause, _, remedy = error.partition(": " if error.startswith("HTTP ") else "; ")
    return cause, remedy
