"""Which of a row's words are its title."""

from collections.abc import Callable, Collection, Iterator
from typing import NamedTuple

from monitor.read.html import Element, text_of
from monitor.read.lists.pieces import Piece
from monitor.read.lists.wording import HEADLINE_WORDS, is_label, length, names_a_role
from monitor.text import one_line

MAX_WORDS = 40  # longer is a summary
_ELLIPSES = ("...", "…", "..")
_FACTS = ("unseen", "count", "salary", "deadline", "date", "location", "company", "department", "kicker")


class Title(NamedTuple):
    text: str
    pieces: tuple[Piece, ...] = ()
    marked: bool = False  # the page presents it as a heading or a title
    linked: bool = False


def title_of(pieces: list[Piece], anchors: Collection[Element], labels: Collection[str] = ()) -> Title | None:
    """`anchors` are the row's links to its posting. `labels` are words that this list puts on every row's link."""
    usable = [piece for piece in pieces if not is_label(piece.text)]
    linked = [piece for piece in usable if piece.link in anchors and piece.text not in labels]
    free = [piece for piece in usable if piece.link is None]
    for title in _choices(linked, free, anchors):
        if title:
            return _in_full(title, anchors)
    return None


def _choices(linked: list[Piece], free: list[Piece], anchors: Collection[Element]) -> Iterator[Title | None]:
    plain = [piece for piece in linked if piece.role not in _FACTS]
    yield _first(plain, lambda piece: piece.heading is not None and piece.role == "title")
    yield _first(plain, lambda piece: piece.heading is not None)
    headed = _first(free, lambda piece: piece.heading is not None and piece.role not in _FACTS)
    if headed and any(headed.text in piece.text for piece in linked):  # an overlay link repeats it for screen readers
        yield headed._replace(linked=True)
    yield _first(plain, lambda piece: piece.role == "title")
    yield _first(linked, lambda piece: piece.heading is not None and piece.role != "unseen")
    if plain:
        yield _leading(plain)
    yield headed
    yield _first(free, lambda piece: piece.role == "title")
    yield _leading([piece for piece in linked if piece.role != "count"])
    for anchor in anchors:
        names = (anchor.get("aria-label"), anchor.get("title"))
        yield next((Title(text, linked=True) for name in names if not is_label(text := one_line(name or ""))), None)
    yield _leading([piece for piece in free if piece.role not in _FACTS])
    for anchor in anchors:
        alts = (one_line(image.get("alt", "")) for image in anchor.iter("img"))
        yield next((Title(alt) for alt in alts if not is_label(alt)), None)


def _first(pieces: list[Piece], wanted: Callable[[Piece], bool]) -> Title | None:
    """The first wanted line, unless it is a kicker: those are often marked as their headlines are."""
    lines = _lines([piece for piece in pieces if wanted(piece)][:MAX_WORDS])
    if not lines:
        return None
    line = lines[0]
    together = [other for other in lines if other[0].heading is line[0].heading is not None]
    if len(together) < 2 and length(_joined(line)) <= 2 and not names_a_role(_joined(line)):
        together = [other for other in lines[:2] if _rank(other) <= _rank(line)]
    if len(together) > 1:
        line = max(together, key=lambda other: (names_a_role(_joined(other)), len(_joined(other))))
    return Title(_joined(line), tuple(line), marked=True, linked=line[0].link is not None)


def _rank(line: list[Piece]) -> str:
    return "h9" if line[0].heading is None else str(line[0].heading.tag)


def _leading(pieces: list[Piece]) -> Title | None:
    """In a card with nothing marked, the first piece that reads as a title, not a section's or company's name."""
    if not pieces:
        return None
    fitting = (p for p in pieces[:4] if HEADLINE_WORDS <= length(p.text) <= MAX_WORDS or names_a_role(p.text))
    piece = pieces[0] if len(pieces) == 1 else next(fitting, pieces[0])
    return Title(piece.text, (piece,), linked=piece.link is not None)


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
            for whole in (one_line(anchor.get("title", "")), text_of(anchor).partition("\n")[0]):
                if whole.startswith(start) and not whole.startswith(title.text):
                    return title._replace(text=whole)
    return title
