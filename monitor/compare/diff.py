"""Readable word diffs."""

import re
from collections.abc import Sequence
from typing import Literal

from rapidfuzz.distance import Indel

Span = tuple[Literal["same", "removed", "added"], str]


def spans(old: str, new: str) -> list[Span]:
    a, b = re.findall(r"\w+|\W", old), re.findall(r"\w+|\W", new)
    found: list[Span] = []
    for tag, i, j, k, m in Indel.opcodes(a, b):
        if tag == "insert":
            found.append(("added", "".join(b[k:m])))
        else:
            found.append(("same" if tag == "equal" else "removed", "".join(a[i:j])))
    return found


def describe(old: Sequence[str], new: Sequence[str]) -> str:
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    lines = ["\n".join(line for line in one if line not in other) for one, other in ((old, set(new)), (new, set(old)))]
    return "".join(marks[kind].format(text) for kind, text in spans(*lines))
