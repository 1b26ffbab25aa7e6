"""What the search index holds for a posting, and a query as a question about that. No database is assumed.

All that a search can ask is a term: each word, marked with its field, and each fact, such as "closed". A search is
then one walk of one index, newest first, which ends when it has enough, however rare or common its parts are.
"""

import struct
from collections.abc import Callable, Iterable

from monitor.model import FIELDS, StoredPosting
from monitor.query import tokens, yearly_pay
from monitor.query.index import TOKEN_MARKS
from monitor.query.tree import POSTING_TEXTS, SOURCE_TEXTS, And, Node, Not, Or, PayTest, Remote, State, Term
from monitor.store import states
from monitor.store.cases import Selection

MARKS = TOKEN_MARKS + "_"  # what a term may hold beside letters and digits; no word of a text has the last
EVERYTHING = "__all"

# Words of the text stand bare, and those of another field follow its initial, so no two fields may share one.
_PREFIXES = {word: "" if word == "text" else f"_{word[0]}" for word in POSTING_TEXTS}
_TEXTS = [(name, _PREFIXES[field.searched_as]) for name, field in FIELDS.items() if field.searched_as]
_TEXTS.sort(key=lambda text: bool(text[1]))
_REMOTE = {True: "remote", False: "onsite", None: "anywhere"}
_DIGITS = ".0123456789abcdef"  # in order; the first ends a number


def document(known: StoredPosting) -> str:
    """A posting's terms, between spaces. Nothing, once it is pruned."""
    if known.pruned:
        return ""
    row = known.row
    facts = ["all", f"source{known.source_id}", "open" if known.closed_at is None else "closed", _REMOTE[row.remote]]
    if not known.baseline:
        facts.append("news")
    if pay := yearly_pay(row):
        for end, digits in zip(("low", "high"), map(_sortable, pay), strict=True):
            facts += [end + digits[: n + 1] for n in range(len(digits))]
    else:
        facts.append("unstated")
    parts = tokens(known.body) if known.body else []
    for field, mark in _TEXTS:
        if (text := getattr(row, field)) and (words := tokens(text)):
            parts.append(mark + f" {mark}".join(words))
    return " ".join(parts) + " __" + " __".join(facts)


def fact(name: str) -> Term:
    """Postings that are "open", "closed", or "news": not part of a baseline."""
    return Term((), (f"__{name}",), False, name)


def from_sources(ids: Iterable[int]) -> Node:
    return Or(tuple(fact(f"source{number}") for number in ids))


def lowered(node: Node, sources: Callable[[Term], Node]) -> Node:
    """The same question in `Not`, `And`, `Or`, `Selection`, and `Term`s whose tokens are terms of the index."""
    match node:
        case Term() if node.fields[0] in SOURCE_TEXTS:
            return sources(node)
        case Term():
            marked = (tuple(_PREFIXES[field] + token for token in node.tokens) for field in node.fields)
            return Or(tuple(Term((), terms, node.prefix, node.typed) for terms in marked))
        case State():
            return Selection(states.SELECTIONS[node.name], states.holds(node.name, "p.id"))
        case Remote():
            return Or((fact(_REMOTE[True]), And((fact(_REMOTE[None]), lowered(node.otherwise, sources)))))
        case PayTest():
            return Or(tuple(map(fact, _paying(node))))
        case Not():
            return Not(lowered(node.part, sources))
        case And() | Or():
            return type(node)(tuple(lowered(part, sources) for part in node.parts))
    raise TypeError(f"not a node of a query: {node}")


def _sortable(amount: float) -> str:
    """Digits that sort as the amounts do. Each start of them is a term, so that a range is a few dozen terms."""
    return struct.pack(">d", max(amount, 0.0)).hex().rstrip("0") + _DIGITS[0]


def _paying(test: PayTest) -> list[str]:
    digits, above = _sortable(test.amount), test.comparison[0] == ">"
    starts = [digits] if "=" in test.comparison else []
    for n, digit in enumerate(digits):
        lower, higher = _DIGITS.split(digit)
        starts += [digits[:n] + other for other in (higher if above else lower)]
    return [("high" if above else "low") + start for start in starts] + ["unstated"] * test.if_unstated
