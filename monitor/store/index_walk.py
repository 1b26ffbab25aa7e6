"""One case of a search, answered by walking the index from the newest posting back."""

from collections.abc import Sequence
from functools import cached_property

from peewee import Database

from monitor.query.tree import ALWAYS, NEVER, And, Node, Not, Or, State, Term, leaves, mapped
from monitor.store import index, postings, source_terms, states, terms
from monitor.store.search_cases import Case, FromSources
from monitor.store.statements import among, rows

FEW_POSTINGS = 5000  # a condition that holds of no more is listed first, and the index is asked about those alone
SAMPLE = 100  # postings that are read at a time
MOST_READ = 1000  # reading more postings than this costs more than any question to the index


class IndexWalk:
    """Conditions are SQL that names the posting `p`, and its id `{id}` where the index should seek by it."""

    def __init__(self, db: Database, case: Case, conditions: Sequence[str]) -> None:
        self._db, self._index = db, index.of(db)
        self._node, self._conditions = case.node, list(conditions)
        self._among: set[int] | None = None
        for state in (leaf for leaf in case.holding if isinstance(leaf, State)):
            self._require(states.SELECTIONS[state.name], states.holds(state.name, "{id}"))
        failing = (leaf for leaf in case.failing if isinstance(leaf, State))
        self._conditions += [f"NOT {states.holds(state.name, '{id}')}" for state in failing]
        self._require_sources(*([leaf.ids for leaf in side if isinstance(leaf, FromSources)] for side in case[1:]))

    def _require(self, selection: str, condition: str) -> None:
        ids = {n for (n,) in rows(self._db, f"SELECT id FROM ({selection}) AS selected LIMIT {FEW_POSTINGS + 1}")}
        if len(ids) > FEW_POSTINGS:
            self._conditions.append(condition)
        else:
            self._among = ids if self._among is None else ids & self._among

    def _require_sources(self, inside: list[frozenset[int]], outside: list[frozenset[int]]) -> None:
        if not inside and not outside:
            return
        inside = inside or [frozenset(number for (number,) in rows(self._db, "SELECT id FROM source"))]
        ids = frozenset.intersection(*inside).difference(*outside)
        if len(ids) <= source_terms.FEW_SOURCES:
            self._node = mapped(And((self._node, terms.from_sources(ids))), lambda leaf: leaf)
        else:
            self._require(f"SELECT id FROM posting WHERE {among('source_id', ids)}", among("+p.source_id", ids))

    def narrowed(self, node: Node) -> "IndexWalk":
        """A walk over those of its postings that meet this node too."""
        walk = IndexWalk(self._db, Case(mapped(And((node, self._node)), lambda leaf: leaf)), self._conditions)
        walk._among = self._among
        return walk

    def matching(self, condition: str, limit: int) -> list[int]:
        """The ids of the postings that match, highest first."""
        if self._node == NEVER or self._among == set():
            return []
        if limit <= MOST_READ and self._node != ALWAYS and (self._among or self._common_prefixes):
            return self._by_reading(condition, limit)
        return self._ask(self._expression, [condition], limit)

    def _ask(self, expression: str | None, conditions: Sequence[str], limit: int) -> list[int]:
        conditions = [*self._conditions, *conditions]
        if expression is not None or self._among is None:
            expression = expression or self._index.expression(self._db, ALWAYS)
            return self._index.matching(self._db, expression, conditions, self._among, limit)
        where = " AND ".join([among("p.id", self._among), "NOT p.pruned", *conditions]).format(id="p.id")
        return [
            n for (n,) in rows(self._db, f"SELECT id FROM posting p WHERE {where} ORDER BY id DESC LIMIT {limit:d}")
        ]

    @cached_property
    def _expression(self) -> str | None:
        return self._expressed(self._node)

    def _expressed(self, node: Node) -> str | None:
        return None if node == ALWAYS else self._index.expression(self._db, node)

    @cached_property
    def _common_prefixes(self) -> set[Term]:
        prefixes = (leaf for leaf, _ in leaves(self._node) if isinstance(leaf, Term) and leaf.prefix)
        return {term for term in prefixes if self._index.is_slow_prefix(self._db, term)}

    def _by_reading(self, condition: str, limit: int) -> list[int]:
        """Read and test likely postings, for as long as that looks quicker than asking the index.

        The index gathers every use of `b*` before it gives one, and passes a million postings to meet the starred few.
        """
        looser = None
        if not self._among:
            looser = self._expressed(mapped(_without(self._node, self._common_prefixes, ALWAYS), lambda leaf: leaf))
        found, read, older = list[int](), 0, "TRUE"
        while len(found) < limit:
            if (len(found) + 1) * MOST_READ < limit * read or read >= MOST_READ:
                return found + self._ask(self._expression, [condition, older], limit - len(found))
            ids = self._ask(looser, [condition, older], SAMPLE)
            stored = postings.by_id(self._db, ids)
            found += [n for n in ids if _meets(f" {terms.document(stored[n])} ", self._node)]
            if len(ids) < SAMPLE:
                break
            read, older = read + SAMPLE, f"{{id}} < {ids[-1]:d}"
        return found[:limit]


def _without(node: Node, dropped: set[Term], answer: Node) -> Node:
    """A node that passes all that this one does, and asks nothing of the dropped terms."""
    match node:
        case Not():
            return Not(_without(node.part, dropped, NEVER if answer == ALWAYS else ALWAYS))
        case And() | Or():
            return type(node)(tuple(_without(part, dropped, answer) for part in node.parts))
    return answer if node in dropped else node


def _meets(document: str, node: Node) -> bool:
    match node:
        case Not():
            return not _meets(document, node.part)
        case And() | Or():
            return (all if isinstance(node, And) else any)(_meets(document, part) for part in node.parts)
    return isinstance(node, Term) and node.needle in document
