"""Chat, push and e-mail, through Apprise."""

import logging
from collections.abc import Sequence
from functools import cache

from apprise import Apprise, AppriseAsset, NotifyBase, NotifyFormat
from apprise.conversion import convert_between

from monitor.model import Event, UsageError
from monitor.notify import markup
from monitor.notify.outcome import Outcome
from monitor.notify.truncation import Message, MessageLimits, compose

# Seconds between messages, by Apprise's class, where the service allows fewer than Apprise would send.
_GAPS = {
    "NotifyDingTalk": 3.1,  # 20 a minute, and then it blocks the bot for ten
    "NotifyWeComBot": 3.1,
    "NotifyTelegram": 3.1,  # 20 a minute in a group
    "NotifyDiscord": 2.1,  # 30 a minute in a channel
}
# These render Markdown in what Apprise takes for plain text.
_READ_MARKDOWN = frozenset({"NotifyDiscord", "NotifyGuilded", "NotifyMattermost", "NotifyZulip"})
_MAIL_LENGTH = 90_000  # mail has no limit to speak of, but Gmail hides what lies past about 100 KB
_SOCKET = "Socket Exception:"
_JOINT = 24  # what Apprise puts around a title when it joins it to the body
_TITLE = 200  # characters; a longer subject or push title is not shown whole

# Its warnings come back with each result, and are scrubbed there. Its other lines quote tokens.
logging.getLogger("apprise").propagate = False
logging.getLogger("apprise").setLevel(logging.DEBUG)


def _style(plugin: NotifyBase) -> tuple[NotifyFormat, markup.Markup]:
    """The format to declare to Apprise, and the markup to write."""
    formats = type(plugin).notify_format
    is_mail = (formats[0] if isinstance(formats, tuple) else formats) == NotifyFormat.HTML and plugin.title_maxlen > 0
    if is_mail and plugin.resolve_format(NotifyFormat.HTML) == NotifyFormat.HTML:
        return NotifyFormat.HTML, markup.HTML
    if plugin.resolve_format(NotifyFormat.TEXT) == NotifyFormat.MARKDOWN:
        return NotifyFormat.MARKDOWN, markup.MARKDOWN
    return NotifyFormat.TEXT, markup.MARKDOWN if type(plugin).__name__ in _READ_MARKDOWN else markup.TEXT


class Service:
    """One Apprise URL. It lasts between messages, as it paces them and may hold a login."""

    def __init__(self, url: str) -> None:
        # With a timeout of its own, Apprise sends from pool threads, which a process waits for when it exits.
        asset = AppriseAsset(app_id="monitor", app_desc="monitor", async_mode=False, service_timeout=0)
        plugin = Apprise.instantiate(url, asset=asset)
        if plugin is None:
            scheme = url.partition("://")[0]
            hint = "; for a JSON webhook, write `webhook =` in place of `url =`" if scheme in ("http", "https") else ""
            raise UsageError(
                f"Apprise cannot use this {scheme}:// URL: the service is unknown or a part is wrong{hint}"
            )
        self.plugin: NotifyBase = plugin
        name = type(plugin).__name__
        self.format, style = _style(plugin)
        # Some services read a title as Markdown and others do not, so there the headline goes in the body.
        title = 0 if style is markup.MARKDOWN else plugin.title_maxlen // (4 if plugin.maxlen_in_bytes else 1)
        self.room = MessageLimits(style, max(0, min(title, _TITLE)), self._fits)
        self.takes_files = plugin.attachment_support
        self._is_smtp = name == "NotifyEmail"
        if self._is_smtp:
            plugin.body_maxlen, plugin.maxlen_in_bytes = _MAIL_LENGTH, True
        if name in _GAPS:
            plugin.request_rate_per_sec = _GAPS[name]  # despite its name, a gap in seconds

    def _fits(self, message: Message) -> bool:
        plugin, target = self.plugin, self.plugin.resolve_format(self.format)
        if 0 < plugin.body_max_line_count <= message.body.count("\n"):
            return False
        converted = convert_between(self.format, target, message.body)  # type: ignore[no-untyped-call]
        text = message.title + plugin.dialect_convert(converted, target)
        size = len(text.encode()) if plugin.maxlen_in_bytes else len(text.encode("utf-16-le")) // 2
        return bool(plugin.body_maxlen <= 0 or size + (_JOINT if message.title else 0) <= plugin.body_maxlen)

    def send(self, events: Sequence[Event]) -> Outcome:
        message, count = compose(events, self.room)
        result = Apprise(self.plugin, asset=self.plugin.asset).notify(
            message.body, message.title, body_format=self.format, log_level=logging.DEBUG
        )
        if result:
            return Outcome(taken=count)
        # Only a debug line says what a mail server answered. For other services that line quotes the URL.
        warnings = dict.fromkeys(
            entry.message.removeprefix(_SOCKET).strip().rstrip(".")
            for entry in result.logs()
            if entry.level in ("WARNING", "ERROR") or (self._is_smtp and entry.message.startswith(_SOCKET))
        )
        return Outcome(error="; ".join(warnings) or f"{self.plugin.service_name} did not take the message")


@cache
def service(url: str) -> Service:
    return Service(url)


def is_webhook(url: str) -> bool:
    """Apprise knows the https:// addresses that some services hand out. Any other is a webhook's."""
    return url.lower().startswith(("http://", "https://")) and not Apprise.instantiate(url)
