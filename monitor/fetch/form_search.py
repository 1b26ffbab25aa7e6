"""The searches that a source's `form` asks for, and the `{name}` placeholders that they fill."""

import math
import re
from collections.abc import Callable, Mapping
from html import escape
from itertools import product
from typing import Any
from urllib.parse import quote

from msgspec import json

from monitor.model import Request, SourceError

MAX_COMBINATIONS = 200  # each is a search at every check: three careless lists would make thousands
_PLACEHOLDER = re.compile(r"\{([\w.\[\]-]+)(?::([\w-]+))?\}")


class FormRequest(Request, frozen=True):
    """A first request of a source with `form`.

    With `values`, it stands for opening the form at `url` and submitting them, because a form's token may be good
    for one use. The fragment of `url` then tells it from the others, and is the same at every check.
    """

    values: dict[str, str] = {}  # noqa: RUF012
    opens_form: bool = False  # for the page that holds the form, not for results


def combinations(lists: Mapping[str, tuple[str, ...]]) -> list[dict[str, str]]:
    distinct = [dict.fromkeys(values) for values in lists.values()]
    count = math.prod(map(len, distinct))
    if not 0 < count <= MAX_COMBINATIONS:
        raise SourceError(f"form makes {count} combinations of values; it must make from 1 to {MAX_COMBINATIONS}")
    return [dict(zip(lists, values, strict=True)) for values in product(*distinct)]


def placeholders(template: object) -> set[str]:
    return {found[1] for found in _PLACEHOLDER.finditer(str(template))}


def fill_url(template: str, values: Mapping[str, str]) -> str:
    """`{name:gbk}` is for sites that expect another charset than UTF-8."""
    try:
        return _substitute(template, values, lambda value, charset: quote(value, "", charset, "xmlcharrefreplace"))
    except LookupError:
        raise SourceError("a placeholder names an unknown charset; write it like {keyword:gbk}") from None


def fill_body(template: Any, values: Mapping[str, str]) -> Any:
    """A table's strings at any depth, or a text escaped as the JSON, XML or form data that it is."""
    if not isinstance(template, str):
        return _fill_table(template, values)
    match body_type(template):
        case "application/json":
            return _substitute(template, values, lambda value, _: json.encode(value).decode()[1:-1])
        case "application/xml":
            return _substitute(template, values, lambda value, _: escape(value))
    return fill_url(template, values)


def body_type(body: str) -> str:
    if body.lstrip().startswith(("{", "[")):
        return "application/json"
    return "application/xml" if body.lstrip().startswith("<") else "application/x-www-form-urlencoded"


def _fill_table(template: Any, values: Mapping[str, str]) -> Any:
    if isinstance(template, dict):
        return {key: _fill_table(value, values) for key, value in template.items()}
    if isinstance(template, list | tuple):
        return [_fill_table(value, values) for value in template]
    return _substitute(template, values, lambda value, _: value) if isinstance(template, str) else template


def _substitute(template: str, values: Mapping[str, str], write: Callable[[str, str | None], str]) -> str:
    return _PLACEHOLDER.sub(lambda at: write(values[at[1]], at[2]) if at[1] in values else at[0], template)
