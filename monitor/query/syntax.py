"""From a query as people type it to a tree."""

import re
import unicodedata
from collections.abc import Mapping
from itertools import pairwise
from typing import NamedTuple, cast

from monitor.model import UsageError
from monitor.query.index import sought
from monitor.query.states import STATES
from monitor.query.tree import POSTING_TEXTS, SOURCE_TEXTS, And, Comparison, Node, Not, Or, PayTest, Remote, State, Term
from monitor.text import fold, printable

MAX_LENGTH = 10_000  # room for a list of several hundred employers
MAX_DEPTH = 20  # deeper nesting overflows the parsers of databases
EXCERPT = 40  # characters shown on each side of a fault

BARE_FIELDS = ("title", "company", "location", "text")
_FIELDS = (*POSTING_TEXTS, *SOURCE_TEXTS, *STATES, "remote", "salary", "topic")
_SYNONYMS = {"body": "text", "description": "text", "city": "location", "country": "location", "loc": "location"}
_SYNONYMS |= {"employer": "company", "pay": "salary", "site": "source", "team": "department", "intitle": "title"}
_OPERATORS = {"OR": "OR", "|": "OR", "||": "OR", "AND": "AND", "&&": "AND", "NOT": "-"}
_MULTIPLES = {"": 1, "k": 1000, "千": 1000, "w": 10_000, "万": 10_000, "萬": 10_000, "m": 1_000_000}
_ANSWERS = {"true": True, "yes": True, "false": False, "no": False}

# What phones, word processors and Chinese keyboards type in place of ASCII, beyond what NFKC puts right.
_AS_ASCII = str.maketrans(
    dict.fromkeys("“”„‟«»「」『』", '"')
    | dict.fromkeys("‘’‚", "'")
    | dict.fromkeys("‐‒–—−", "-")
    | dict.fromkeys("[【", "(")
    | dict.fromkeys("]】", ")")
    | dict.fromkeys("、。\u200b\ufeff", " ")
    | {"≥": ">=", "≤": "<=", "™": " "}
)
_LEXEME = re.compile(
    r"""(?P<mark>[()]|[-!](?=[^\s)])|\|\|?|&&)
      | (?P<phrase>(?:"[^"]*"|'[^'"]+'(?![^\s)*,;]))\*?)
      | (?P<pay>salary(?:\s*:)?\s*[<>=]+\s*[^\s()|]*(?:\ 000\b)*)
      | (?P<field>[a-z_]+:(?![:/\\]))
      | (?P<word>https?://[^\s()"]+|(?:[^\s()"|,;]|(?<=\d),(?=\d))+)
      | (?P<unclosed>")""",
    re.VERBOSE | re.IGNORECASE,
)
_PAY = re.compile(
    r"salary\W*?([<>]=?|=[<>])\s*[$€£¥₹]?(\d{1,3}(?:[,._' ]\d{3}){1,4}(?![\dkmw千万萬])|\d{1,15}(?:[.,]\d\d?)?)(\w?)"
)


class _Lexeme(NamedTuple):
    kind: str  # a group of `_LEXEME`, an operator, a bracket, or "end"
    text: str
    at: int


def parse_tree(text: str) -> Node:
    text = _normalised(text)
    return And(()) if text.strip() in ("", "*") else _Parser(text).query()


def with_topics(text: str, topics: Mapping[str, str], within: tuple[str, ...] = ()) -> str:
    """The query with each `topic:NAME` written out as `topic:(its query)`, the only form that `parse` takes."""
    if "topic" not in text.lower():
        return text
    text, by_name = _normalised(text), {fold(name): name for name in topics}
    lexemes = _lex(text)
    for field, value in reversed(list(pairwise(lexemes))):
        if field.kind != "field" or field.text.lower() != "topic:" or value.kind not in ("word", "phrase"):
            continue
        name = by_name.get(fold(value.text.strip("\"'")))
        if name is None or name in within:
            known = f"the topics are {', '.join(topics)}" if topics else "add one to the config as a [[topic]]"
            problem = f"the topic {name} refers to itself" if name else f"there is no topic {value.text}; {known}"
            raise _Parser(text).fault(problem, value)
        inner = with_topics(topics[name], topics, (*within, name))
        text = _normalised(f"{text[: value.at]}({inner}){text[value.at + len(value.text) :]}")
    return text


def _normalised(text: str) -> str:
    if len(text) > MAX_LENGTH:
        raise UsageError(f"the query has {len(text):,} characters, and the limit is {MAX_LENGTH:,}")
    text = unicodedata.normalize("NFKC", text.translate(_AS_ASCII)).translate(_AS_ASCII)
    return printable(re.sub(r"\s", " ", text))


def _lex(text: str) -> list[_Lexeme]:
    found = []
    for match in _LEXEME.finditer(text):
        kind, typed = match.lastgroup or "", match[0]
        if typed in _OPERATORS or kind == "mark":
            kind = _OPERATORS.get(typed, typed.replace("!", "-"))
        elif kind == "field" and typed[:-1].lower() not in _FIELDS and not text[match.end() : match.end() + 1].strip():
            kind = "word"  # as in a pasted headline, "Wanted: a cook"
        elif kind == "word" and typed.strip("/&+.:") == "":
            continue
        found.append(_Lexeme(kind, typed, match.start()))
    # Between two terms, `or` and `and` mean what they say. Elsewhere they are words: Portland or.
    for n in range(1, len(found) - 1):
        between = found[n - 1].kind in ("word", "phrase", "pay", ")") and found[n + 1].kind not in (")", "OR", "AND")
        if between and found[n].text.lower() in ("or", "and"):
            found[n] = found[n]._replace(kind=found[n].text.upper())
    return [*found, _Lexeme("end", "", len(text))]


class _Scope(NamedTuple):
    """What the brackets, fields and minus signs around a term say about it."""

    field: str | None = None
    negated: bool = False
    depth: int = 0


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.ahead = _lex(text)[::-1]

    def query(self) -> Node:
        node = self.alternatives(_Scope())
        if not self.take("end"):
            raise self.fault("this bracket was never opened", self.ahead[-1])
        return node

    def take(self, kind: str) -> bool:
        return self.ahead[-1].kind == kind and bool(self.ahead.pop())

    def alternatives(self, scope: _Scope) -> Node:
        parts = [self.sequence(scope)]
        while self.take("OR"):
            parts.append(self.sequence(scope))
        return parts[0] if len(parts) == 1 else Or(tuple(parts))

    def sequence(self, scope: _Scope) -> Node:
        parts = [self.operand(scope)]
        while self.take("AND") or self.ahead[-1].kind not in ("OR", ")", "end"):
            parts.append(self.operand(scope))
        return parts[0] if len(parts) == 1 else And(tuple(parts))

    def operand(self, scope: _Scope) -> Node:
        lexeme = self.ahead.pop()
        if scope.depth > MAX_DEPTH:
            raise self.fault(f"the query is nested more than {MAX_DEPTH} deep", lexeme)
        inner = scope._replace(depth=scope.depth + 1)
        match lexeme.kind:
            case "word" | "phrase":
                return self.term(lexeme, scope)
            case "pay":
                return self.pay(lexeme, scope)
            case "field":
                return self.field(lexeme, inner)
            case "-":
                return Not(self.operand(inner._replace(negated=not scope.negated)))
            case "(":
                node = self.alternatives(inner)
                if not self.take(")"):
                    raise self.fault("this bracket is never closed", lexeme)
                return node
            case "unclosed":
                problem = "this quotation mark is never closed"
            case "OR" | "AND":
                problem = f'{lexeme.text} needs a word on each side; to look for it, write "{lexeme.text}"'
            case _:
                problem = "a word is missing here"
        raise self.fault(problem, lexeme)

    def field(self, lexeme: _Lexeme, scope: _Scope) -> Node:
        name = lexeme.text[:-1].lower()
        if name == "salary":
            raise self.fault("write a test of pay like salary>=70000", lexeme)
        if name == "remote":
            answer = _ANSWERS.get(self.ahead.pop().text.lower())
            if answer is None:
                raise self.fault("write remote, or -remote", lexeme)
            node = _remote(scope.negated == answer)
            return node if answer else Not(node)
        if name == "topic":
            return self.topic(lexeme, scope)
        if name not in _FIELDS:
            raise self.fault(f"{name}: is not a field; {_advice(name)} To look for the text, put it in quotes", lexeme)
        return self.operand(scope._replace(field=name))

    def topic(self, lexeme: _Lexeme, scope: _Scope) -> Node:
        """A topic means the same wherever it stands, so that `-topic:NAME` finds just what the topic does not."""
        if self.ahead[-1].kind != "(":
            raise self.fault("topic: needs the name of a [[topic]] in the config", lexeme)
        if [ahead.text for ahead in self.ahead[-2:]] == [")", "("]:
            del self.ahead[-2:]
            return And(())
        return self.operand(_Scope(depth=scope.depth))

    def state(self, lexeme: _Lexeme, name: str) -> State:
        value = lexeme.text.strip("\"'").lower()
        if value not in STATES[name]:
            raise self.fault(f"{name}: takes one of {', '.join(STATES[name])}", lexeme)
        return State(f"{name}:{value}")

    def term(self, lexeme: _Lexeme, scope: _Scope) -> Node:
        if scope.field in STATES:
            return self.state(lexeme, scope.field)
        typed, bare = lexeme.text, lexeme.kind == "word"
        found, prefix = sought(typed)
        if typed == "-":
            raise self.fault("put - right before the word to leave out, or put the whole phrase in quotes", lexeme)
        if not found:
            raise self.fault("there is no letter or digit to look for here", lexeme)
        if bare and "*" in typed.rstrip("*"):
            raise self.fault("* can stand only at the end of a word", lexeme)
        if bare and "://" not in typed and re.match(r"[a-zA-Z_]*[<>]", typed):
            raise self.fault("only salary can be compared, as in salary>=70000", lexeme)
        prefix = prefix or typed.rstrip("\"'").endswith("*")
        if bare and found == ("remote",) and not prefix and not scope.field:
            return _remote(scope.negated)
        fields = (scope.field,) if scope.field else _unnamed_fields(scope.negated)
        if "://" in typed and not scope.field:
            fields += ("url",)
        term = Term(fields, found, prefix, typed)
        if bare and re.fullmatch(r"[a-z]+[-.][a-z]+\*?", typed, re.IGNORECASE):  # front-end is also spelt frontend
            return Or((term, Term(fields, sought(re.sub("[-.]", "", typed))[0], prefix, typed)))
        return term

    def pay(self, lexeme: _Lexeme, scope: _Scope) -> PayTest:
        match = _PAY.fullmatch(lexeme.text.lower().rstrip(",;+$€£"))
        if not match or match[3] not in _MULTIPLES:
            raise self.fault("write a test of yearly pay like salary>=70000 or salary<90k", lexeme)
        sign, number, multiple = match.groups()
        amount = float(re.sub(r"\D(?=\d{3})", "", number).replace(",", "."))
        comparison = cast(Comparison, sign.strip("=") + "=" * ("=" in sign))
        return PayTest(comparison, round(amount * _MULTIPLES[multiple], 2), if_unstated=not scope.negated)

    def fault(self, problem: str, lexeme: _Lexeme) -> UsageError:
        before = self.text[max(lexeme.at - EXCERPT, 0) : lexeme.at]
        width = sum(2 if unicodedata.east_asian_width(character) == "W" else 1 for character in before)
        shown = before + self.text[lexeme.at : lexeme.at + EXCERPT]
        return UsageError(f"in the query, at character {lexeme.at + 1}: {problem}\n  {shown}\n  {' ' * width}^")


def _advice(misspelt: str) -> str:
    from difflib import get_close_matches

    if close := get_close_matches(misspelt, [*_FIELDS, *_SYNONYMS], n=1, cutoff=0.7):
        return f"did you mean {_SYNONYMS.get(close[0], close[0])}:?"
    return f"the fields are {', '.join(_FIELDS)}."


def _unnamed_fields(negated: bool) -> tuple[str, ...]:
    """`-senior` must not hide a job whose text mentions senior staff."""
    return ("title",) if negated else BARE_FIELDS


def _remote(negated: bool) -> Remote:
    return Remote(Term(_unnamed_fields(negated), ("remote",), False, "remote"))
