"""Whether a posting meets a query, and why. None stands for "its own page could still decide either way"."""

import operator
from collections.abc import Collection, Iterator, Sequence

from monitor.model import FIELDS, Posting
from monitor.query.index import yearly_pay
from monitor.query.tree import POSTING_TEXTS, And, Node, Not, Or, PayTest, Remote, State, Term, haystack
from monitor.text import fold

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_TEXTS = {word: [name for name in FIELDS if FIELDS[name].searched_as == word] for word in POSTING_TEXTS}
_FILLED_IN_BY_PAGE = ("company", "location", "department")


class Subject:
    """A posting under test. Each of its texts is folded and tokenised at most once, and only if it has to be."""

    def __init__(
        self, posting: Posting, source: str, tags: Sequence[str], unread: bool, states: Collection[str], now: float
    ) -> None:
        self.states, self.now = states, now
        self.posting = posting
        self.unread = unread
        self._of_source = {"source": (source,), "tag": tags}
        self._folded: dict[str, str] = {}
        self._haystacks: dict[str, str] = {}

    def meets(self, node: Node) -> bool | None:
        match node:
            case Term():
                return True if self._field_with(node) else None if self._may_gain(node) else False
            case State():
                return node.name in self.states
            case Remote() if self.posting.remote is None:
                return self.meets(node.otherwise) or (None if self.unread else False)
            case Remote():
                return self.posting.remote
            case PayTest():
                if pay := yearly_pay(self.posting):
                    return bool(_COMPARE[node.comparison](pay[node.comparison[0] == ">"], node.amount))
                return None if self.unread else node.if_unstated
            case Not():
                answer = self.meets(node.part)
                return None if answer is None else not answer
            case And() | Or():
                deciding, undecided = isinstance(node, Or), False
                for part in node.parts:
                    answer = self.meets(part)
                    if answer is deciding:
                        return deciding
                    undecided |= answer is None
                return None if undecided else not deciding
        raise TypeError(f"not a node of a query: {node}")

    def reasons(self, node: Node) -> Iterator[str]:
        """The facts that decided the answer."""
        match node:
            case Term(fields=fields):
                if field := self._field_with(node):
                    yield f"{node.typed} in the {field}"
                else:
                    yield f"no {node.typed}" + (f" in the {fields[0]}" if len(fields) == 1 else "")
            case State():
                yield node.name if node.name in self.states else f"not {node.name}"
            case Remote() if self.posting.remote is None:
                yield from self.reasons(node.otherwise)
            case Remote():
                yield "remote" if self.posting.remote else "not remote"
            case PayTest():
                pay = yearly_pay(self.posting)
                amounts = " to ".join(f"{amount:,.0f}" for amount in dict.fromkeys(pay or ()))
                yield f"pays {amounts} a year" if pay else "yearly pay not stated"
            case Not():
                yield from self.reasons(node.part)
            case And() | Or():
                answer = self.meets(node)
                for part in node.parts:
                    if self.meets(part) is answer:
                        yield from self.reasons(part)

    def _field_with(self, term: Term) -> str | None:
        for field in term.fields:
            texts = (
                self._of_source[field]
                if field in self._of_source
                else [getattr(self.posting, n) for n in _TEXTS[field]]
            )
            if any(text and self._holds(text, term) for text in texts):
                return field
        return None

    def _holds(self, text: str, term: Term) -> bool:
        if text not in self._folded:
            self._folded[text] = fold(text)
        if not all(token in self._folded[text] for token in term.tokens):
            return False
        if text not in self._haystacks:
            self._haystacks[text] = haystack(text)
        return term.needle in self._haystacks[text]

    def _may_gain(self, term: Term) -> bool:
        return self.unread and any(
            field == "text" or (field in _FILLED_IN_BY_PAGE and not getattr(self.posting, field))
            for field in term.fields
        )
