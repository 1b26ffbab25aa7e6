"""Telling, with no parsing, that a page lists just what it listed before.

The whole page is hashed, less only what the full reading would not look at: scripts, form tokens, `data-`
attributes, the adverts and sidebars that it passed over, relative times and counters. Each part left out leaves a
placeholder, so a new one changes the hash. Any doubt costs a full reading, never a posting.
"""

import re
from collections.abc import Iterable, Sequence

from msgspec import Struct

from monitor.model import Posting
from monitor.read.html import Element
from monitor.read.lists.noise import CUES, noise_near
from monitor.text import digest

MOST_MARGINS = 6  # each costs a search of the page

_UNREAD = re.compile(
    r"<(?:script(?![^<>]*ld\+json)\b[^<]*+(?:<(?!/(?i:script))[^<]*+)*+|style\b[^<]*+|(?:meta|input|iframe)\s[^<>]*+"
    r"|link\s(?![^<>]*next)[^<>]*+|!--(?!-?>)[^-]*+(?:-(?!-!?>)[^-]*+)*+)"
)
_DATA = re.compile(r' data-(?!testid)[\w-]++="[^"<>]*+"')


class Outline(Struct, frozen=True, array_like=True):
    """A page's hash, how it was taken, and what the page was read as."""

    digest: int
    margins: tuple[tuple[str, str], ...]  # the tag of each part left out, and text in its start tag that finds it
    cues: tuple[str, ...]  # words that the page's relative times and counters hold
    row_hashes: tuple[int, ...] = ()
    title: str | None = None
    next: str | None = None

    def fits(self, markup: str, url: str) -> bool:
        return self.digest == digest(_without_noise(_without_margins(markup, self.margins), self.cues) + url)


def outline_of(
    markup: str, url: str, seen: str, margins: Iterable[Element], links: int, postings: Sequence[Posting]
) -> Outline | None:
    """None where leaving things out would not be safe.

    `seen` is the rows' text that may hold noise, and `links` is how many the page has outside `margins`.
    """
    openings = tuple(dict.fromkeys(map(_opening, margins)))[:MOST_MARGINS]
    kept = _without_margins(markup, openings)
    if len(re.findall(r"<[aA]\s", kept)) < links:  # markup so odd that a pattern took more than the parser would
        return None
    # Where noise was kept, as "30 years ago" is in a headline, a change to it is an edit.
    said = "\n".join(filter(None, (text for p in postings for text in (p.title, p.text, p.company, p.location))))
    cues = tuple(cue for cue in CUES if cue in seen and any(noise_near(seen, cue)) and not any(noise_near(said, cue)))
    return Outline(digest(_without_noise(kept, cues) + url), openings, cues)


def _opening(margin: Element) -> tuple[str, str]:
    tag = str(margin.tag)
    given = (f'{name}="{value}"' for name in ("class", "id", "role") if (value := margin.get(name)))
    return tag, f"<{tag}" if tag == "aside" else " ".join(["", *given][:2])[:80]


def _without_margins(markup: str, margins: Iterable[tuple[str, str]]) -> str:
    markup = _DATA.sub(" \0", _UNREAD.sub("<\0", markup))
    for tag, opening in margins:
        parts, position, search = [], 0, 0
        while opening and (found := markup.find(opening, search)) >= 0:
            start = markup.rfind("<", search, found + 1)
            search = found + 1
            if start >= 0 and markup.startswith((f"<{tag} ", f"<{tag}>"), start):
                if (end := _end_of(markup, tag, start)) is None:
                    break
                parts.append(markup[position:start])
                position = search = end
        markup = "\0".join([*parts, markup[position:]])
    return markup


def _end_of(markup: str, tag: str, start: int) -> int | None:
    depth = 0
    for found in re.compile(rf"<(/?){re.escape(tag)}[\s>]").finditer(markup, start):
        depth += -1 if found[1] else 1
        if not depth:
            return found.end()
    return None


def _without_noise(markup: str, cues: Iterable[str]) -> str:
    parts, position = [], 0
    for start, end in sorted(span for cue in cues for span in noise_near(markup, cue)):
        parts.append(markup[position:start])
        position = max(position, end)
    return "\0".join([*parts, markup[position:]])
