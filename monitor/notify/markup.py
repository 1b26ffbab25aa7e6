"""Alerts as text, Markdown or HTML in which a site's words stay words."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote

from monitor.language import Translator
from monitor.notify.alert_text import AlertLink, AlertText
from monitor.notify.briefing import Briefing

# Chat services find mentions in plain text: @here, @name, <@123>, <!channel>, <at user_id="all">, <users/all>.
# A zero-width space breaks each of them and shows nothing. An e-mail address is left alone.
_EVERYONE = r"(?=everyone|here|all|channel|room)"
_MENTION = re.compile(rf"(?<![a-z\d])@(?=\S)|@{_EVERYONE}|<(?=[^\s\d])", re.I)
_MARKDOWN = re.compile(r"[\\`*_~|\[\]<>#]|^[-+=]|&(?=#?\w+;)")
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")  # would start a list
_NOT_IN_LINK = re.compile(rf"[\s<>\"`|\\]|@{_EVERYONE}")
_HOST = re.compile(r"https?://([^/?#]*)", re.I)


def _without_mentions(text: str) -> str:
    return _MENTION.sub("\\g<0>\u200b", text)


def web_link(url: str | None) -> str:
    """The address in a form that cannot end a link early. Empty if it is not on the web."""
    return _NOT_IN_LINK.sub(lambda found: quote(found[0]), url) if url and _HOST.match(url) else ""


class Markup:
    """Plain text. The other kinds of markup lay an alert out in the same lines."""

    line_break = "\n"
    title: Callable[[str], str] = staticmethod(_without_mentions)
    text: Callable[[str], str] = staticmethod(_without_mentions)

    def strong(self, text: str) -> str:
        return self.text(text)

    def section(self, name: str) -> str:
        return self.strong(f"━━ {name} ━━")

    def link(self, url: str) -> str:
        return url

    def paragraph(self, lines: str) -> str:
        return lines

    def _link(self, url: str | None) -> str:
        return self.link(safe) if (safe := web_link(url)) else ""

    def _linked(self, link: AlertLink) -> str:
        words = " · ".join(filter(None, (link.label, link.text)))
        return f"{self.text(f'↳ {words}')} {self._link(link.url)}".rstrip()

    def entry(self, entry: AlertText) -> str:
        headline = "".join(f"[{mark}] " for mark in entry.marks) + entry.headline
        lines = [
            headline and self.strong(headline),
            *map(self.text, (entry.facts, entry.excerpt, *entry.details, entry.why)),
            self._link(entry.url),
            *map(self._linked, (*entry.files, *entry.related)),
        ]
        return self.paragraph(self.line_break.join(filter(None, lines)))

    def alone(self, entry: AlertText, title: str, _: Translator) -> str:
        """The body of a message about one alert. `title` is its headline, if the message's title holds that."""
        return self.entry(entry)

    def briefing(self, briefing: Briefing, titled: bool, _: Translator) -> str:
        """The body of a summary or digest. `titled` says that the message's title holds the heading."""
        parts = [] if titled else [self.entry(AlertText(briefing.heading))]
        for section in briefing.sections:
            parts += [self.paragraph(self.section(section.name))] * bool(section.name)
            parts += map(self.entry, section.entries)
        return "\n\n".join(parts)


class Markdown(Markup):
    line_break = "  \n"

    @staticmethod
    def text(text: str) -> str:
        return _NUMBERED.sub(r"\1\\\2", _MARKDOWN.sub(r"\\\g<0>", _without_mentions(text)))

    def strong(self, text: str) -> str:
        return f"**{self.text(text)}**"

    def link(self, url: str) -> str:
        host = re.split("[/?#]", url)[2]
        return f"[{self.text(host)}]({url.replace('(', '%28').replace(')', '%29')})"


class Html(Markup):
    """A few tags, for services that take no whole page. Their titles are plain text, and ping nobody."""

    line_break = "<br>"
    title = staticmethod(str)
    text = staticmethod(html.escape)

    def strong(self, text: str) -> str:
        return f"<b>{self.text(text)}</b>"

    def link(self, url: str) -> str:
        return f'<a href="{html.escape(url)}">{html.escape(url)}</a>'

    def paragraph(self, lines: str) -> str:
        return lines and f"<p>{lines}</p>"


class Verbatim(Markup):
    """Plain text for a terminal or a mail's plain part, where nothing pings."""

    title = text = staticmethod(str)


TEXT, MARKDOWN, HTML, VERBATIM = Markup(), Markdown(), Html(), Verbatim()
