"""An alert's parts as text, Markdown or HTML in which a site's words stay words."""

import html
import re
from collections.abc import Callable, Sequence
from urllib.parse import quote

from msgspec import Struct

from monitor.notify.wording import AlertText

# Chat services find mentions in plain text: @here, @name, <@123>, <!channel>, <at user_id="all">, <users/all>.
# A zero-width space breaks each of them and shows nothing. An e-mail address is left alone.
_EVERYONE = r"(?=everyone|here|all|channel|room)"
_MENTION = re.compile(rf"(?<![a-z\d])@(?=\S)|@{_EVERYONE}|<(?=[^\s\d])", re.I)
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#]|^[-+=]|&(?=#?\w+;)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")  # would start a list
_NOT_IN_LINK = re.compile(rf"[\s<>\"`|\\]|@{_EVERYONE}")
_HOST = re.compile(r"https?://([^/?#]*)", re.I)


def _silent(text: str) -> str:
    return _MENTION.sub("\\g<0>\u200b", text)


def _escaped(text: str) -> str:
    return _NUMBERED.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", _silent(text)))


def _link(entry: AlertText) -> str:
    if not entry.url or not _HOST.match(entry.url):
        return ""
    return _NOT_IN_LINK.sub(lambda found: quote(found[0]), entry.url)


def _prose(entry: AlertText) -> list[str]:
    return [line for line in (entry.facts, *entry.details, entry.why) if line]


def _text(entry: AlertText) -> str:
    return "\n".join(filter(None, [*map(_silent, [entry.headline, *_prose(entry)]), _link(entry)]))


def _markdown(entry: AlertText) -> str:
    lines = [entry.headline and f"**{_escaped(entry.headline)}**", *map(_escaped, _prose(entry))]
    if host := _HOST.match(link := _link(entry)):
        lines.append(f"[{_escaped(host[1])}]({link.replace('(', '%28').replace(')', '%29')})")
    return "  \n".join(filter(None, lines))


def _html(entry: AlertText) -> str:
    lines = [entry.headline and f"<b>{html.escape(entry.headline)}</b>", *map(html.escape, _prose(entry))]
    if link := html.escape(_link(entry)):
        lines.append(f'<a href="{link}">{link}</a>')
    return f"<p>{'<br>'.join(filter(None, lines))}</p>"


class Markup(Struct, frozen=True):
    entry: Callable[[AlertText], str]
    title: Callable[[str], str]

    def body(self, entries: Sequence[AlertText]) -> str:
        return "\n\n".join(map(self.entry, entries))


TEXT = Markup(_text, _silent)
MARKDOWN = Markup(_markdown, _silent)
HTML = Markup(_html, str)  # for e-mail, whose subject is plain and pings nobody
