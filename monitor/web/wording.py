"""How templates put times, links and messages."""

import calendar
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
from monitor.model import DAY, HOUR, MINUTE, Posting
from monitor.report import diff_spans, health
from monitor.text import CJK
from monitor.web.backend import backend
from monitor.web.language import _

routes = Blueprint("wording", __name__)

LONGEST_NOTE = 400  # characters; a note travels in a cookie
_LINK = re.compile(r"https?://[^\s\x00-\x1f]", re.I)
_CODE = re.compile(r"`([^`]+)`")
# One character is drawn differently in each of these, and a browser goes by `lang`.
_SCRIPTS = {"ja": re.compile("[\u3041-\u30fa]"), "ko": re.compile("[\uac00-\ud7af]"), "zh": re.compile(f"[{CJK}]")}

for _function in (health.state, health.remark, diff_spans.from_diff, watched, json.loads):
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
def date(moment: float | datetime) -> str:
    then = moment if isinstance(moment, datetime) else local(moment)
    parts = {"day": then.day, "month": _.pgettext("month", calendar.month_name[then.month])[:3], "year": then.year}
    this_year = then.year == local(time.time()).year
    return _("%(day)s %(month)s", **parts) if this_year else _("%(day)s %(month)s %(year)s", **parts)


@routes.app_template_filter()
def when(moment: float) -> str:
    clock = f"{local(moment):%H:%M}"
    return _("%(date)s, %(time)s", date=date(moment), time=clock)


@routes.app_template_filter()
def day(moment: float) -> str:
    then = local(moment)
    if (days := (local(time.time()).date() - then.date()).days) in (0, 1):
        return _("Yesterday") if days else _("Today")
    return _("%(weekday)s %(date)s", weekday=_.pgettext("weekday", calendar.day_name[then.weekday()]), date=date(then))


@routes.app_template_filter()
def span(seconds: float) -> str:
    if seconds >= 1.5 * DAY:
        return _("%(count)s d", count=round(seconds / DAY))
    if seconds >= 1.5 * HOUR:
        return _("%(count)s h", count=round(seconds / HOUR))
    if seconds >= 1.5 * MINUTE:
        return _("%(count)s min", count=round(seconds / MINUTE))
    return _("%(count)s s", count=round(seconds))


@routes.app_template_filter()
def ago(moment: float) -> str:
    passed = time.time() - moment
    return _("just now") if passed < MINUTE else _("%(span)s ago", span=span(passed))


@routes.app_template_filter()
def soon(moment: float) -> str:
    left = moment - time.time()
    return _("due now") if left < 1 else _("in %(span)s", span=span(left))


@routes.app_template_filter()
def thousands(count: int) -> str:
    return f"{count:,}"


@routes.app_template_filter()
def pay(posting: Posting) -> str | None:
    amounts = dict.fromkeys(f"{n:,.2f}".removesuffix(".00") for n in (posting.salary_min, posting.salary_max) if n)
    if posting.salary_text or not amounts:
        return posting.salary_text
    period = posting.salary_period and _.pgettext("period", posting.salary_period)
    amount = " ".join(filter(None, (posting.salary_currency, "–".join(amounts))))
    return _("%(pay)s per %(period)s", pay=amount, period=period) if period else amount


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
def recorded(message: str) -> str:
    """A message that was stored or raised in English, in the page's language."""
    return _.recorded(message)


@routes.app_template_filter()
def sentence(message: str, stop: bool = False) -> Markup:
    """One of our own messages, translated, with its `keys` set as code. `stop` adds a full stop."""
    text = _.recorded(message)
    if stop:
        text = f"{text}." if text == message else _("%(sentence)s.", sentence=text)
    if text.partition(" ")[0].isalpha():
        text = text[:1].upper() + text[1:]
    return Markup(_CODE.sub(r"<code>\1</code>", str(escape(text))))


@routes.app_template_filter()
def cause_and_remedy(error: str) -> tuple[str, str]:
    """A message that the catalogue has whole is not split, as its parts may have no translation."""
    if _.recorded(error) != error:
        return error, ""
    cause, _separator, remedy = error.partition(": " if error.startswith("HTTP ") else "; ")
    return cause, remedy
