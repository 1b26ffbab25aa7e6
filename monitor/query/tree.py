"""A parsed query. Every rule of the language is settled by now, so a back end translates these nodes as they stand."""

from typing import Literal

from msgspec import Struct

from monitor.model import FIELDS
from monitor.query.index import tokens

POSTING_TEXTS = tuple(dict.fromkeys(field.searched_as for field in FIELDS.values() if field.searched_as))
SOURCE_TEXTS = ("source", "tag")

Comparison = Literal[">=", ">", "<=", "<"]


class Leaf(Struct, frozen=True):
    """One test of a posting."""


class Term(Leaf, frozen=True):
    """These tokens stand in a row in one of the fields: some of `POSTING_TEXTS`, or one of `SOURCE_TEXTS`."""

    fields: tuple[str, ...]
    tokens: tuple[str, ...]
    prefix: bool  # the last token is the start of one
    typed: str

    @property
    def needle(self) -> str:
        """What `haystack(text)` contains if the term occurs in the text."""
        return " " + " ".join(self.tokens) + ("" if self.prefix else " ")


class State(Leaf, frozen=True):
    """A term of `STATES` holds."""

    name: str  # "is:starred"


class Remote(Leaf, frozen=True):
    """The posting's flag or, where that is unknown, `otherwise`."""

    otherwise: Term


class PayTest(Leaf, frozen=True):
    """Compares the top of `yearly_pay` for > and >=, and its bottom for < and <=."""

    comparison: Comparison
    amount: float
    if_unstated: bool  # False under a Not, so that unstated pay passes there too


class Not(Struct, frozen=True):
    part: "Node"


class And(Struct, frozen=True):
    parts: tuple["Node", ...]  # none at all in the empty query, which everything meets


class Or(Struct, frozen=True):
    parts: tuple["Node", ...]


Node = Leaf | Not | And | Or


def haystack(text: str) -> str:
    return f" {' '.join(tokens(text))} "
