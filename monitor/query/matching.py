"""Whether a posting meets a query, and why. None stands for "its own page could still decide either way"."""

import operator
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from monitor import places, rates
from monitor.model import FIELDS, Posting
from monitor.query import tree
from monitor.query.facts import facts, measures, yearly_pay
from monitor.query.reducing import reduced
from monitor.query.tree import And, Fact, Leaf, Node, Not, Or, Range, State, Term, haystack
from monitor.text import fold

_COMPARE = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}
_TEXTS = {word: [name for name in FIELDS if FIELDS[name].searched_as == word] for word in tree.POSTING_TEXTS}


@dataclass
class Subject:
    """A posting under test. Each of its texts is folded and tokenised at most once, and only if it has to be."""

    posting: Posting
    source: str = ""
    tags: Sequence[str] = ()
    unread: bool = False
    states: Collection[str] = ()
    now: float = 0.0
    _folded: dict[str, str] = field(default_factory=dict)
    _haystacks: dict[str, str] = field(default_factory=dict)

    def meets(self, node: Node) -> bool | None:
        return self._answer(reduced(node, self.now))

    def reasons(self, node: Node) -> Iterator[str]:
        """The facts that decided the answer."""
        match node:
            case Not():
                yield from self.reasons(node.part)
            case And() | Or():
                answer = self.meets(node)
                for part in node.parts:
                    if self.meets(part) is answer:
                        yield from self.reasons(part)
            case _:
                yield self._reason(node)

    def _answer(self, node: Node) -> bool | None:
        match node:
            case Not():
                answer = self._answer(node.part)
                return None if answer is None else not answer
            case And() | Or():
                deciding, undecided = isinstance(node, Or), False
                for part in node.parts:
                    answer = self._answer(part)
                    if answer is deciding:
                        return deciding
                    undecided |= answer is None
                return None if undecided else not deciding
        return self._leaf_answer(node)

    def _leaf_answer(self, leaf: Leaf) -> bool | None:
        match leaf:
            case Term():
                return True if self._field_with(leaf) else None if self._may_gain(leaf) else False
            case State():
                return leaf.name in self.states
            case Fact() | Range() if self.unread and self._lacks(leaf.about):
                return None
            case Fact():
                return not self._facts.isdisjoint(leaf.names)
            case Range():
                found = measures(self.posting).get(leaf.measure)
                return found is not None and _COMPARE[leaf.comparison](found, leaf.amount)
        raise TypeError(f"not reduced: {leaf}")

    @cached_property
    def _facts(self) -> frozenset[str]:
        return frozenset(facts(self.posting))

    def _lacks(self, about: str) -> bool:
        """Whether the posting's own page could still fill this in."""
        posting = self.posting
        match about:
            case "place" | "location":
                return not posting.location or places.is_partial(posting.location)
            case "pay":
                return not yearly_pay(posting)
            case "attachment":
                return not posting.attachments
        return about in ("remote", "deadline", "company", "department") and getattr(posting, about) is None

    def _may_gain(self, term: Term) -> bool:
        return self.unread and ("text" in term.fields or (len(term.fields) == 1 and self._lacks(term.fields[0])))

    def _field_with(self, term: Term) -> str | None:
        for name in term.fields:
            if name in tree.SOURCE_TEXTS:
                texts = self.tags if name == "tag" else [self.source]
            else:
                texts = [getattr(self.posting, each) for each in _TEXTS[name]]
            if any(text and self._holds(text, term) for text in texts):
                return name
        return None

    def _holds(self, text: str, term: Term) -> bool:
        if text not in self._folded:
            self._folded[text] = fold(text)
        if not all(token in self._folded[text] for token in term.tokens):
            return False
        if text not in self._haystacks:
            self._haystacks[text] = haystack(text)
        return term.needle in self._haystacks[text]

    def _reason(self, leaf: Leaf) -> str:
        posting, met = self.posting, self.meets(leaf)
        match leaf:
            case Term():
                return self._term_reason(leaf, bool(met))
            case tree.Remote() if posting.remote is None:
                return self._term_reason(leaf.otherwise, bool(met))
            case tree.PayTest():
                return self._pay_reason(leaf)
            case tree.DeadlineTest():
                return f"closes on {posting.deadline[:10]}" if posting.deadline else "no deadline stated"
            case tree.Has():
                return f"{'has' if met else 'lacks'} {'an' if leaf.name == 'attachment' else 'a'} {leaf.name}"
            case tree.Eligible():
                return f"{'can' if met else 'cannot'} be done from {leaf.place}"
        name = leaf.name if isinstance(leaf, State) else "remote"
        return name if met else f"not {name}"

    def _term_reason(self, term: Term, met: bool) -> str:
        name = self._field_with(term)
        if not met:
            if name:
                return f"the job is not in {term.typed}"
            return f"no {term.typed}" + (f" in the {term.fields[0]}" if len(term.fields) == 1 else "")
        if name == "text" and not (self.posting.text and self._holds(self.posting.text, term)):
            name = "attachments"
        return f"{term.typed} in the {name}" if name else f"the job is in {term.typed}"

    def _pay_reason(self, test: tree.PayTest) -> str:
        if not (pay := yearly_pay(self.posting)):
            return "yearly pay not stated"
        amounts, own = " to ".join(f"{amount:,.0f}" for amount in dict.fromkeys(pay)), self.posting.salary_currency
        if not test.currencies or own in test.currencies:
            return f"pays {amounts} a year"
        wanted = test.currencies[0]
        if not (self.posting.euro_rate and (rate := rates.per_euro(wanted))):
            return f"pays {amounts} a year in a currency that cannot be converted"
        converted = round(pay[test.comparison[0] == ">"] / self.posting.euro_rate * rate, -2)
        return f"pays {amounts} {own} a year (about {converted:,.0f} {wanted} at the rates of {rates.bundled().date})"
