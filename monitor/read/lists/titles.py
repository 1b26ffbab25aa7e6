"""Which of a row's words are its title."""

import re
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple
from urllib.parse import unquote

from monitor.documents.html import Element, text_of
from monitor.read.lists.pieces import Piece
from monitor.read.phrases import (
    HEADLINE_WORDS,
    has_a_date,
    has_words,
    invites,
    is_code,
    is_date,
    is_label,
    is_only_dates,
    length,
    names_a_case,
    names_a_role,
)
from monitor.read.script_links import href_of
from monitor.read.url_shapes import is_file
from monitor.text import one_line

NAME_WORDS = 3  # as in "State v. Jones"
MAX_WORDS = 40  # longer is a summary
DATELINE_WORDS = 6  # "Apply by 31 May 2026"
PAGE_NUMBER = 4  # digits; a link that says no more is a pager's or an archive's
_PINNED = re.compile(r"[\[【]置[顶頂][\]】] ?")
_ELLIPSES = ("...", "…", "..")
_FACTS = ("unseen", "count", "salary", "deadline", "date", "location", "company", "department", "kicker", "author")


class Title(NamedTuple):
    text: str
    pieces: tuple[Piece, ...] = ()
    linked: bool = False


def title_of(pieces: list[Piece], anchors: Collection[Element], labels: Collection[str] = ()) -> Title | None:
    """A row's title. `anchors` are its links to its posting, and `labels` are words on every row's link."""
    linked = [piece for piece in pieces if piece.link in anchors and not (piece.text in labels or is_label(piece.text))]
    linked = [piece for piece in linked if piece.heading is None or not is_only_dates(piece.text)]
    free = [piece for piece in pieces if _is_free(piece, anchors) and not is_label(piece.text)]
    for title in chain(_marked(linked, free), _unmarked(linked, free, pieces, anchors)):
        if title:
            return _in_full(title._replace(text=_PINNED.sub("", title.text) or title.text), anchors)
    return _by_date(pieces, anchors) or (title_of(pieces, anchors) if labels else _leading(free))


def _is_free(piece: Piece, anchors: Collection[Element]) -> bool:
    """Whether a piece of text is on no link, or on a heading's link that only unfolds the row."""
    if piece.link is None or piece.heading is None:
        return piece.link is None
    return piece.link not in anchors and not href_of(piece.link)


def _by_date(pieces: list[Piece], anchors: Collection[Element]) -> Title | None:
    """A meeting's row may say no more than "3 May 2026" and "Agenda", and a ruling's no more than its number."""
    date = next((piece.text for piece in pieces if has_a_date(piece.text)), "")
    label = next((piece.text for piece in pieces if piece.link in anchors and piece.text != date), "")
    if not date and (file := next((href for a in anchors if is_file(href := a.get("href", ""))), None)):
        label = label if is_code(label) else unquote(file.partition("?")[0].rpartition("/")[2])
        return Title(one_line(label))
    return Title(f"{date} {label}".strip()) if date or (is_code(label) and len(label) > PAGE_NUMBER) else None


def _marked(linked: list[Piece], free: list[Piece]) -> Iterator[Title | None]:
    """What the page presents as a title, or else the link's own words."""
    plain = [piece for piece in linked if piece.role not in _FACTS]
    headings = _in_headings(plain)
    yield _first([piece for piece in headings if piece.role == "title"]) or _first(headings)
    headed = _first([piece for piece in _in_headings(free) if piece.role not in _FACTS])
    # An overlay link may repeat the headline for screen readers, and a badge such as "Video" may be a link too.
    if headed and (any(headed.text in piece.text for piece in linked) or _are_buttons(linked, headed)):
        yield headed._replace(linked=True)
    yield _first([piece for piece in plain if piece.role == "title" and not is_code(piece.text)])
    yield _first([piece for piece in _in_headings(linked) if piece.role != "unseen"])
    yield _leading(_without_references(plain, free))
    yield headed


def _without_references(linked: list[Piece], free: list[Piece]) -> list[Piece]:
    """Beside a case's name, even "SC18452 Dissent" is only a reference."""
    if any(names_a_case(piece.text) for piece in free[:3]):
        linked = [p for p in linked if not is_code(p.text.partition(" ")[0])]
    return [piece for piece in linked if not is_code(piece.text)]


def _are_buttons(linked: list[Piece], headed: Title) -> bool:
    """Whether the links beside a heading are badges, or ask for a click: "Download this release"."""
    badges = length(headed.text) > HEADLINE_WORDS
    buttons = (invites(piece.text) or (badges and length(piece.text) <= 1) for piece in linked)
    return all(buttons) if linked else badges


def _in_headings(pieces: list[Piece]) -> list[Piece]:
    """A lone row may reach up to the page's own heading."""
    headed = [piece for piece in pieces if piece.heading is not None]
    return [p for p in headed if p.link is not None or _rank([p]) != "h1"] or headed


def _unmarked(
    linked: list[Piece], free: list[Piece], pieces: list[Piece], anchors: Collection[Element]
) -> Iterator[Title | None]:
    """The title for a link that says only "PDF" or a number: the name beside it, or else what describes it."""
    yield _first([piece for piece in free if piece.role == "title" and not is_date(piece.text)])
    names = [piece for piece in free if piece.role not in _FACTS and not _is_figures(piece.text)]
    yield _leading([piece for piece in names[:6] if names_a_case(piece.text)][:1])
    yield _leading([piece for piece in linked if piece.role != "unseen" and not is_date(piece.text)])
    yield _leading([piece for piece in names if length(piece.text) >= NAME_WORDS], NAME_WORDS)
    yield _on_another_link(pieces, anchors)
    yield _described(anchor.get(name) for anchor in anchors for name in ("aria-label", "title"))
    yield _leading(names)
    yield _described(image.get("alt") for anchor in anchors for image in anchor.iter("img"))


def _on_another_link(pieces: list[Piece], anchors: Collection[Element]) -> Title | None:
    """A concert's name may link to its artist."""
    return _first([p for p in pieces if p.role == "title" and p.link is not None and p.link not in anchors])


def _described(descriptions: Iterator[str | None]) -> Title | None:
    return next((Title(text) for each in descriptions if not is_label(text := one_line(each or ""))), None)


def _is_figures(text: str) -> bool:
    return is_code(text) or text.endswith((":", "：")) or is_date(text)


def _first(pieces: list[Piece]) -> Title | None:
    """The first line, unless it is a kicker: those are often marked as their headlines are."""
    if not pieces:
        return None
    lines = _lines(pieces[:MAX_WORDS])
    line = lines[0]
    together = [other for other in lines if other[0].heading is line[0].heading is not None]
    words = _joined(line)
    if len(together) < 2 and (length(words) <= 2 or words.endswith(":")) and not names_a_role(words):
        together = [other for other in lines[:2] if _rank(other) <= _rank(line)]
    if len(together) > 1:
        line = max(together, key=lambda other: (names_a_role(_joined(other)), len(_joined(other))))
    return Title(_joined(line), tuple(line), linked=line[0].link is not None)


def _rank(line: list[Piece]) -> str:
    return "h9" if line[0].heading is None else str(line[0].heading.tag)


def _leading(pieces: list[Piece], words: int = HEADLINE_WORDS) -> Title | None:
    """In a card with nothing marked, the first piece that reads as a title, not a section's or company's name."""
    if not pieces:
        return None
    named = (p for p in pieces[:4] if p is pieces[0] or not (" · " in p.text or _is_a_dateline(p.text)))
    fitting = (p for p in named if words <= length(p.text) <= MAX_WORDS or names_a_role(p.text))
    piece = pieces[0] if len(pieces) == 1 else next(fitting, pieces[0])
    return Title(piece.text, (piece,), linked=piece.link is not None)


def _is_a_dateline(text: str) -> bool:
    return length(text) <= DATELINE_WORDS and has_a_date(text)


def _lines(pieces: list[Piece]) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in pieces:
        if lines and piece.inline and piece.link is lines[-1][-1].link:
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return lines


def _joined(line: list[Piece]) -> str:
    return " ".join(piece.text for piece in line)


def _in_full(title: Title, anchors: Collection[Element]) -> Title:
    """A title that was cut to fit is often whole in the link's tooltip, or in a second link for wider screens."""
    if title.text.endswith(_ELLIPSES):
        start = title.text.rstrip(".… ")
        for anchor in anchors:
            tooltip = anchor.get("title", "")
            captioned = one_line(tooltip[tooltip.find(start) :].splitlines()[0]) if start and start in tooltip else ""
            for whole in (one_line(tooltip), captioned, text_of(anchor).partition("\n")[0]):
                if whole.startswith(start) and not whole.startswith(title.text):
                    return title._replace(text=whole)
    return title


def unlinked_title(pieces: list[Piece]) -> Title:
    """A dated entry's heading or first words. A title that every meeting shares needs its date to tell it apart."""
    if headed := _first([p for p in pieces if p.heading is not None and len(p.text) > 1 and not is_date(p.text)]):
        return headed
    date = next((piece.text for piece in pieces if is_date(piece.text)), "")
    piece = next((piece for piece in pieces if has_words(piece.text)), pieces[0])
    words = piece.text.split()
    if len(words) > MAX_WORDS // 2 or len(piece.text) > 10 * MAX_WORDS:
        return Title(" ".join(words[: MAX_WORDS // 2])[: 5 * MAX_WORDS] + "…")
    return Title(f"{date}: {piece.text}" if date and date != piece.text else piece.text, (piece,))
