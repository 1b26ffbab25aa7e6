"""A search that mixes terms of the index with conditions in SQL, split into cases that each keep the two apart."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from monitor.model import UsageError
from monitor.query.tree import ALWAYS, NEVER, Leaf, Node, leaves, mapped

MAX_CASES = 64  # each is a search of its own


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
    cases = list(islice(_split(Case(mapped(node, lambda leaf: leaf))), MAX_CASES + 1))
    if len(cases) > MAX_CASES:
        raise UsageError("the query has too many alternatives that use status:, is: or a tag of many sources")
    return cases


def _split(case: Case) -> Iterator[Case]:
    selection = next((leaf for leaf, _ in leaves(case.node) if isinstance(leaf, Selection)), None)
    if selection is not None:
        yield from _split(Case(assuming(case.node, selection, ALWAYS), (*case.inside, selection), case.outside))
        yield from _split(Case(assuming(case.node, selection, NEVER), case.inside, (*case.outside, selection)))
    elif case.node != NEVER:
        yield case


def assuming(node: Node, leaf: Leaf, answer: Node) -> Node:
    return mapped(node, lambda other: answer if other == leaf else other)
