"""A search that mixes terms of the index with conditions in SQL, split into cases that each keep the two apart."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from monitor.model import UsageError
from monitor.query.tree import And, Leaf, Node, Not, Or

MAX_CASES = 64  # each is a search of its own
ALWAYS, NEVER = And(()), Or(())


class Selection(Leaf, frozen=True):
    """Postings that SQL picks out, where the index cannot."""

    ids: str  # a query that gives their ids
    condition: str  # the same as a test of the posting `p`


class Case(NamedTuple):
    """The postings that meet `node`, and are in all of `inside` and none of `outside`."""

    node: Node
    inside: tuple[Selection, ...] = ()
    outside: tuple[Selection, ...] = ()


def split(node: Node) -> list[Case]:
    """Cases that share no posting, and have no `Selection` left in their nodes."""
    cases = list(islice(_split(Case(_assuming(node, None, ALWAYS))), MAX_CASES + 1))
    if len(cases) > MAX_CASES:
        raise UsageError("the query has too many alternatives that use status:, is: or a tag of many sources")
    return cases


def _split(case: Case) -> Iterator[Case]:
    if case.node == NEVER:
        return
    if (selection := next(_selections(case.node), None)) is None:
        yield case
        return
    yield from _split(Case(_assuming(case.node, selection, ALWAYS), (*case.inside, selection), case.outside))
    yield from _split(Case(_assuming(case.node, selection, NEVER), case.inside, (*case.outside, selection)))


def _selections(node: Node) -> Iterator[Selection]:
    match node:
        case Selection():
            yield node
        case Not():
            yield from _selections(node.part)
        case And() | Or():
            for part in node.parts:
                yield from _selections(part)


def _assuming(node: Node, selection: Selection | None, answer: Node) -> Node:
    """The node with `answer` in the selection's place, and without the parts that can no longer matter."""
    match node:
        case Not():
            part = _assuming(node.part, selection, answer)
            return NEVER if part == ALWAYS else ALWAYS if part == NEVER else Not(part)
        case And() | Or():
            neutral, deciding = (ALWAYS, NEVER) if isinstance(node, And) else (NEVER, ALWAYS)
            parts = dict.fromkeys(_assuming(part, selection, answer) for part in node.parts)
            parts.pop(neutral, None)
            return deciding if deciding in parts else next(iter(parts)) if len(parts) == 1 else type(node)(tuple(parts))
    return answer if node == selection else node
