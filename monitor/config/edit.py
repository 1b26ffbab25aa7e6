"""Change the config and leave the rest of it as the user typed it. Values are written as given: see `literal`.

Only the table that changes goes through tomlkit, which would take many seconds over 10,000 sources.
"""

import os
from collections.abc import Callable, Collection, Iterable
from json import detect_encoding
from pathlib import Path
from typing import Any

import tomlkit
from filelock import FileLock, Timeout

from monitor.atomic_write import replacing
from monitor.config import document, loading
from monitor.config.environment import literal
from monitor.config.keys import suggestion, within
from monitor.config.names import given_name, name_for, names_of
from monitor.config.values import Table
from monitor.model import MonitorError, UsageError

PRIVATE = 0o600  # a new config may come to hold passwords
LOCK_WAIT = 60  # seconds; an edit of 100,000 sources holds the lock for several


def add_sources(path: Path, tables: Iterable[Table]) -> list[str]:
    """Append sources, each with its name written out, and return the names."""
    names: list[str] = []

    def change(text: str) -> str:
        taken = set(names_of(_sources(text)))
        named = []
        for table in tables:
            name = given_name(table) or name_for(str(table.get("url", "")), taken)
            if name in taken:
                raise UsageError(f"there is already a source named {name!r}")
            taken.add(name)
            names.append(name)
            named.append({"name": None} | table | {"name": literal(name)})
        return _append(text, "source", named)

    _edit(path, change)
    return names


def add_channel(path: Path, table: Table) -> None:
    _edit(path, lambda text: _append(text, "notify", [table]))


def update_channel(path: Path, written: Table, changes: Table | None) -> None:
    """Set keys of the channel whose table is `written`. None removes a key or, as `changes`, the channel."""

    def change(text: str) -> str:
        tables, spans = loading.tables_in(document.parse(text), "notify"), document.channel_spans(text)
        if written not in tables:
            raise MonitorError("that channel has just been changed by someone else; look at it again")
        before, block, after = _split(text, "notify", tables, spans, tables.index(written))
        if changes is None:
            return _joined(before, after)
        return before + _updated(block, "notify", changes).replace("\n", _newline(text)) + after

    _edit(path, change)


def save_topic(path: Path, name: str, match: str | None) -> None:
    """Add a topic, or set the query of the one that has this name. None removes it."""

    def change(text: str) -> str:
        tables = loading.tables_in(document.parse(text), "topic")
        names = [given_name(table).casefold() for table in tables]
        if name.casefold() not in names:
            return text if match is None else _append(text, "topic", [{"name": literal(name), "match": match}])
        before, block, after = _split(text, "topic", tables, document.topic_spans(text), names.index(name.casefold()))
        if match is None:
            return _joined(before, after)
        return before + _updated(block, "topic", {"match": match}).replace("\n", _newline(text)) + after

    _edit(path, change)


def remove_source(path: Path, name: str) -> None:
    change_sources(path, [name], None)


def update_source(path: Path, name: str, changes: Table) -> None:
    change_sources(path, [name], changes)


def change_sources(path: Path, chosen: Collection[str], changes: Table | None) -> None:
    """Set keys of these sources, or with no `changes` remove them. A value of None removes its key."""
    _edit(path, lambda text: _rewrite(text, chosen, changes))


def _sources(text: str) -> list[Table]:
    return loading.tables_in(document.parse(text), "source")


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def _item(value: Any) -> Any:
    """Tables go inline, so that a source stays under one heading."""
    if isinstance(value, dict):
        inline = tomlkit.inline_table()
        inline.update({key: _item(inner) for key, inner in value.items() if inner is not None})
        return inline
    if isinstance(value, list | tuple):
        array = tomlkit.array()
        array.extend([_item(inner) for inner in value if inner is not None])
        return array
    return tomlkit.item(value)


def _append(text: str, heading: str, tables: list[Table]) -> str:
    lines = [""] if text and not text.endswith("\n") else []
    for table in tables:
        lines += ["", f"[[{heading}]]"]
        lines += [f"{tomlkit.key(k).as_string()} = {_item(v).as_string()}" for k, v in table.items() if v is not None]
    return (text + "".join(line + _newline(text) for line in lines)) if text else "\n".join([*lines[1:], ""])


def _updated(block: str, heading: str, changes: Table) -> str:
    parsed: Any = tomlkit.parse(block.replace("\r\n", "\n").removesuffix("\n") + "\n")
    table = parsed[heading][0]
    for key, value in changes.items():
        if value is None or isinstance(table.get(key), dict):
            table.pop(key, None)
        if value is not None:
            table[key] = _item(value)
    return tomlkit.dumps(parsed)


def _split(
    text: str, heading: str, tables: list[Table], spans: list[tuple[int, int]], place: int
) -> tuple[str, str, str]:
    """The text before one table, its own, and the text after it."""
    if place < len(spans) == len(tables):
        start, end = spans[place]
        block = document.less_trailing_comments(text[start:end])
        if loading.tables_in(document.parse(block), heading) == [tables[place]]:
            return text[:start], block, text[start + len(block) :]
    raise UsageError(f"that entry is not all under one [[{heading}]] heading, so edit it in the file")


def _joined(before: str, after: str) -> str:
    """Without the blank line that led to what was between them."""
    gap = _newline(before + after)
    return (before.removesuffix(gap) if before.endswith(gap * 2) and after[:1] in "\r\n" else before) + after


def _rewrite(original: str, chosen: Collection[str], changes: Table | None) -> str:
    tables, spans = _sources(original), document.source_spans(original)
    names = names_of(tables)
    places = {name: place for place, name in enumerate(names)}
    for name in chosen:
        if name not in places:
            raise UsageError(f"there is no source named {name!r}{suggestion(name, names)}")
        if changes and given_name(changes) in places and given_name(changes) != name:
            raise UsageError(f"there is already a source named {given_name(changes)!r}")
    text = original
    for place in sorted({places[name] for name in chosen}, reverse=True):  # so that the earlier spans stay true
        before, block, _ = _split(original, "source", tables, spans, place)
        after = text[len(before) + len(block) :]
        if changes is None:
            text = _joined(before, after)
        else:
            # A source that lost both its name and its URL would be a new one.
            unnamed = "url" in changes and not given_name(tables[place] | changes)
            block = _updated(block, "source", changes | {"name": literal(names[place])} if unnamed else changes)
            text = before + block.replace("\n", _newline(original)) + after
    return text


def _edit(path: Path, change: Callable[[str], str]) -> None:
    path = Path(os.path.abspath(path))
    real = Path(os.path.realpath(path))  # one lock, under whatever name it is reached
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{real}.lock", timeout=LOCK_WAIT):
            old = loading.read(path, missing_ok=True)
            with within(path):
                new = change(document.decode(old)).encode(detect_encoding(old))
            if (edited := loading.from_bytes(new, path, running=False)).broker:
                loading.shareable_sources(edited)
            if new != old:
                with replacing(real, PRIVATE) as draft:
                    draft.write_bytes(new)
    except Timeout:
        raise MonitorError(f"{path} is being changed by another command; try again") from None
    except UnicodeEncodeError:
        raise UsageError("a value is not valid text; check the terminal's encoding") from None
    except OSError as error:
        raise MonitorError(f"{path} cannot be written: {error.strerror}") from None
