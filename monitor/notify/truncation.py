"""Fitting alerts into one message of a service. Words give way; a link is never cut."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from monitor.model import Event
from monitor.notify.markup import Markup
from monitor.notify.wording import HEALTH, AlertText, describe, describe_health, first_lines, heading

# Lines of detail, and characters in a line, from the roomiest. Past the first, a message is no longer read.
_SHAPES = ((20, 400), (8, 200), (3, 120), (0, 120))
_MOST = 500  # alerts in one message, whatever the service allows


class Message(Struct, frozen=True):
    title: str
    body: str


class MessageLimits(Struct, frozen=True):
    """What one message of a service can hold."""

    markup: Markup
    title: int  # characters in its title; 0 if it has none to use
    fits: Callable[[Message], bool]


def _clip(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…" if length > 1 else ""


def _shaped(entry: AlertText, lines: int, length: int) -> AlertText:
    details = tuple(_clip(line, length) for line in first_lines(entry.details, lines)) if lines else ()
    return AlertText(
        _clip(entry.headline, length), _clip(entry.facts, length), details, _clip(entry.why, length), entry.url
    )


def _ever_shorter(entry: AlertText) -> Iterator[AlertText]:
    for lines, length in _SHAPES:
        yield (shaped := _shaped(entry, lines, length))
    yield replace(shaped, why="")
    for length in range(len(shaped.headline), 0, -4):
        yield AlertText(_clip(shaped.headline, length), url=entry.url)


def _alone(entry: AlertText, room: MessageLimits) -> Message:
    for shorter in _ever_shorter(entry):
        title = room.markup.title(_clip(shorter.headline, room.title))
        rest = replace(shorter, headline="")
        said = len(shorter.headline) <= room.title and room.markup.entry(rest)
        if room.fits(message := Message(title, said or room.markup.entry(shorter))):
            return message
    return Message("", room.markup.entry(AlertText("", url=entry.url)) or message.body)


def compose(events: Sequence[Event], room: MessageLimits) -> tuple[Message, int]:
    """A message about the first of these events, and how many it covers. Health notices must come first."""
    notices = [event for event in events if event.type in HEALTH]
    news = events[len(notices) :][:_MOST]
    entries = [*([describe_health(notices)] if notices else []), *map(describe, news)]
    folded = max(len(notices) - 1, 0)

    def summary(count: int, terse: bool = True) -> Message:
        title = heading(events[: folded + count])
        listed = [_shaped(entry, *_SHAPES[2 if terse else 1]) for entry in entries[:count]]
        listed = [replace(entry, why="") for entry in listed] if terse else listed
        if len(title) > room.title:
            return Message("", room.markup.body([AlertText(title), *listed]))
        return Message(room.markup.title(title), room.markup.body(listed))

    if len(entries) > 1 and room.fits(whole := summary(len(entries), terse=False)):
        return whole, folded + len(entries)
    count = 1 + bisect_left(range(2, len(entries) + 1), True, key=lambda count: not room.fits(summary(count)))
    return (summary(count) if count > 1 else _alone(entries[0], room)), folded + count
