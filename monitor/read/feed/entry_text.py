"""An entry's title, text and enclosure, by the same rules in every format."""

import re
from collections.abc import Iterable

from msgspec.structs import replace

from monitor.model import Posting
from monitor.text import clean_lines, clip, one_line

MADE_TITLE = 100  # characters of text that stand in for a missing title
# Publishers put teasers where the whole text belongs, and mistaking one hides the rest from `match`.
# The opposite mistake costs only a request.
MIN_WHOLE_CONTENT = 600
MIN_WHOLE_SUMMARY = 2000
TAIL = 250  # where a teaser says so; a credit line often comes after
_TEASER = re.compile(
    r"\.\.\.|…|(?:read|see|view|learn) (?:more|the (?:full|rest|whole)|full)|(?:continue|keep) reading"
    r"|full (?:story|article)|weiterlesen|lire la suite|leer más|leia mais|читать|全文|阅读更多|閱讀更多|続きを"
)
_PICTURE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)(?:[?#]|$)", re.IGNORECASE)


def best_text(content: str, summary: str) -> tuple[str | None, bool]:
    """The fuller of an entry's texts, and whether it is the whole posting."""
    text = max(content, summary, key=len)
    enough = MIN_WHOLE_CONTENT if content and content != summary else MIN_WHOLE_SUMMARY
    return text or None, len(text) >= enough and not _TEASER.search(text[-TAIL:].lower())


def is_picture(url: str, media_type: str) -> bool:
    """An enclosure that is a picture only illustrates its entry, and many entries may share it."""
    return media_type.startswith("image") or bool(_PICTURE.search(url))


def titled(postings: Iterable[Posting]) -> tuple[Posting, ...]:
    """Microblogs have no titles, so one is made. An entry with nothing in it is a placeholder, and is dropped."""
    return tuple(
        posting if posting.title else replace(posting, title=title_from(posting.text or posting.url or "(no title)"))
        for posting in postings
        if posting.title or posting.text or posting.url or posting.guid or posting.published
    )


def title_from(text: str) -> str:
    return clip(one_line(text[: MADE_TITLE * 2]), MADE_TITLE)


def lines(text: str) -> str:
    return "\n".join(clean_lines(text))
