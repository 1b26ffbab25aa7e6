"""A form field for each key that `Source` declares, and a value's way to its field's text and back."""

import json
import re
from collections.abc import Iterator
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from msgspec import Struct, structs

from monitor.config.environment import unescape
from monitor.config.importers.entry import listed, split_tags
from monitor.model import Key, Source, UsageError

NO_PROXY = "none"  # what the field holds for `proxy = ""`

Widget = Literal["line", "number", "switch", "choice", "ticks", "tags", "lines", "pairs", "body", "certificate"]


class FormField(NamedTuple):
    name: str  # a key, or a key and one of its own: "login.url"
    widget: Widget
    default: Any
    choices: tuple[str, ...] = ()
    holds: Any = str  # the type of each value of `pairs`

    @property
    def key(self) -> str:
        return self.name.partition(".")[0]


def _alternatives(hint: Any) -> list[Any]:
    """The types that a key may have, less None and their annotations."""
    if get_origin(hint) is Annotated:
        return _alternatives(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [plain for part in get_args(hint) for plain in _alternatives(part)]
    return [] if hint is NoneType else [hint]


def _fields_of(table: type[Struct], prefix: str = "") -> Iterator[FormField]:
    for declared in structs.fields(table):
        hint, name = table.__annotations__[declared.name], prefix + declared.name
        marked = (mark for part in (hint, *get_args(hint)) for mark in getattr(part, "__metadata__", ()))
        key = next((mark for mark in marked if isinstance(mark, Key)), Key())
        if not key.written or (key.format == "file" and name != "ca_file"):  # a visitor may name no file
            continue
        kinds = _alternatives(hint)
        nested = [kind for kind in kinds if isinstance(kind, type) and issubclass(kind, Struct)]
        if plain := [kind for kind in kinds if kind not in nested]:
            yield _field(name, plain[-1], key, declared.default)
        for inner in nested:
            yield from _fields_of(inner, f"{name}.")


def _field(name: str, kind: Any, key: Key, default: Any) -> FormField:
    origin, parts = get_origin(kind), get_args(kind)
    if key.format in ("file", "body"):
        return FormField(name, "body" if key.format == "body" else "certificate", None)
    if origin is Literal:
        return FormField(name, "choice", default, tuple(choice for choice in parts if choice != default))
    if origin is tuple and get_origin(parts[0]) is Literal:
        return FormField(name, "ticks", None, get_args(parts[0]))
    if origin is tuple:
        return FormField(name, "tags" if name == "tags" else "lines", [])
    if origin is dict:
        return FormField(name, "pairs", {}, holds=parts[1])
    if kind is bool:
        return FormField(name, "switch", default, ("true", "false"))
    if kind in (int, float) and not key.format:
        return FormField(name, "number", default)
    return FormField(name, "line", "" if key.format == "query" else None)


FIELDS = {field.name: field for field in _fields_of(Source)}


def text_of(field: FormField, written: Any) -> str:
    """A value of the config as its field shows it."""
    if written is None or (field.widget == "choice" and written == field.default):
        return ""
    match field.widget:
        case "switch":
            text = "true" if isinstance(written, dict) else str(written).lower()
        case "ticks":
            text = ", ".join(choice for choice in field.choices if choice in str(written).lower())
        case "tags" | "lines":
            text = (", " if field.widget == "tags" else "\n").join(map(str, listed(written)))
        case "pairs" if isinstance(written, dict):
            text = "\n".join(f"{name} = {one}" for name, value in written.items() for one in listed(value) or [value])
        case "body":
            text = written if isinstance(written, str) else json.dumps(written, ensure_ascii=False, default=str)
        case _:
            text = NO_PROXY if (field.name, written) == ("proxy", "") else " ".join(str(written).splitlines())
    return tidied(unescape(text))


def tidied(text: str) -> str:
    """A field's text, the same before and after a browser has held it."""
    return text.replace("\r\n", "\n").strip()


def value_of(field: FormField, text: str) -> Any:
    """What a field's text stands for. The config's own readers check it."""
    match field.widget:
        case "switch":
            return {"true": True, "false": False}.get(text, text)
        case "number" if isinstance(_number(text), str):
            raise UsageError("must be a number")
        case "number":
            return _number(text)
        case "ticks" | "tags":
            return split_tags(text)
        case "lines":
            return _lines(text)
        case "pairs":
            return _pairs(field, text)
        case "body":
            return _body(text)
    if field.name.endswith("url") and "://" not in text:
        return f"https://{text}"
    return "" if (field.name, text.lower()) == ("proxy", NO_PROXY) else text


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _number(text: str) -> float | str:
    if not re.fullmatch(r"[0-9]{1,15}(\.[0-9]+)?", text):
        return text
    return float(text) if "." in text else int(text)


def _pairs(field: FormField, text: str) -> dict[str, Any]:
    """`name = value` or `name: value` on each line. Cookies are always a table, as text would name a file."""
    if field.name == "cookies":  # as copied from a browser's Cookie header
        text = re.sub(r"^cookie:", "", text, flags=re.I).replace(";", "\n")
    pairs: dict[str, Any] = {}
    for line in _lines(text):
        found = re.fullmatch(r"(\S*[^\s:]) = *(.*)", line) or re.fullmatch(r"([^=:＝：]+)[=:＝：](.*)", line)
        if not found:
            raise UsageError("write each line as name = value")
        name, value = found[1].strip(), found[2].strip()
        if get_origin(field.holds) is tuple:
            pairs.setdefault(name, []).append(value)
        else:
            pairs[name] = _number(value) if int in get_args(field.holds) else value
    return pairs


def _body(text: str) -> Any:
    """A JSON object becomes a table, unless it may hold a null, which TOML lacks."""
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return text
    return parsed if isinstance(parsed, dict) and not re.search(r"\bnull\b", text) else text
