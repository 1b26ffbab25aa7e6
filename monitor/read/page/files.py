"""Watched files that are not HTML: PDF, Word, Excel, JSON, plain text, and anything else by its checksum."""

import json
from collections.abc import Iterator
from itertools import islice
from typing import Any

from monitor.blocks import BOILERPLATE, CHECKSUM, under
from monitor.model import Block, Document, Source, SourceError, UsageError
from monitor.read.office import office_lines
from monitor.read.pdf import read_pdf
from monitor.text import clean_lines, digest, one_line

MAX_PDF_PAGES = 1000  # pypdf takes tens of milliseconds a page, and other sources are waiting
MAX_LINES = 250_000  # the largest reply in ordinary lines; in one-letter lines it would take gigabytes to compare

_NAMING_KEYS = ("id", "name", "title", "key")


def check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise SourceError(f"there are more than {MAX_LINES:,} lines to compare; watch a smaller page, file or `select`")


def text_blocks(text: str) -> list[Block]:
    lines = list(islice(clean_lines(text), MAX_LINES + 1))
    check_lines(len(lines))
    return [Block(line) for line in lines]


def checksum_block(document: Document) -> Block:
    return Block(f"{CHECKSUM}{len(document.body):,} bytes, checksum {digest(document.body):x}")


def pdf_blocks(document: Document) -> tuple[str | None, list[Block]]:
    """A PDF's title and lines. A scan has no lines, and is watched by its checksum."""
    title, pages = read_pdf(document.body, MAX_PDF_PAGES)
    return title, [Block(line) for page in pages for line in page] or [checksum_block(document)]


def binary_blocks(document: Document) -> tuple[str, list[Block]]:
    """What to call a binary file, and its lines if it is an office file."""
    lines = office_lines(document.body)
    if not lines:
        return "binary", [checksum_block(document)]
    check_lines(len(lines))
    # The checksum shows that it is the same file as a version that was stored before its text could be read.
    return "Word or Excel", [*map(Block, lines), Block(checksum_block(document).text, section=BOILERPLATE)]


def json_blocks(text: str, source: Source) -> list[Block]:
    """A line for each value, or for each record of an array, in an order that the server's cannot disturb."""
    try:
        data = json.loads(text, strict=False)
        if source.select:
            data = _select(data, source.select)
        ignored = frozenset(path.replace("[*]", "[]") for path in source.ignore)
        blocks = list(islice(_flatten(data, "", "", ignored), MAX_LINES + 1))
    except (ValueError, RecursionError) as error:
        raise SourceError(f"the JSON is cut off or malformed ({error})", transient=True) from None
    check_lines(len(blocks))
    return blocks


def _select(data: Any, expression: str) -> Any:
    import jmespath

    try:
        found = jmespath.search(expression, data)
    except jmespath.exceptions.JMESPathError:
        raise UsageError(f"`select` must be JMESPath for a JSON file, and {expression!r} is not") from None
    if found is None:
        raise SourceError(f"`select` {expression!r} matches nothing in the JSON; correct it or remove it")
    return found


def _flatten(value: Any, path: str, owner: str, ignored: frozenset[str]) -> Iterator[Block]:
    """Paths carry no index, or one new entry would change every line after it."""
    if path in ignored:
        return
    check_lines(len(value) if isinstance(value, list) else 0)
    if isinstance(value, dict) and value:
        yield from _flatten_object(value, path, owner, ignored)
    elif isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        for item in value:
            yield from _flatten(item, f"{path}[]", owner, ignored)
    else:
        yield Block(one_line(f"{path}: {_shown(value)}" if path else _shown(value)), section=owner)


def _flatten_object(value: dict[str, Any], path: str, owner: str, ignored: frozenset[str]) -> Iterator[Block]:
    """A record of an array has its plain values on one line, and owns the lines of its other values."""
    paths = {key: f"{path}.{key}" if path else key for key in sorted(value)}
    keys = [key for key in paths if paths[key] not in ignored]
    own = [key for key in keys if path.endswith("[]") and not isinstance(value[key], dict | list)]
    if own:
        record = ", ".join(f"{key}: {_shown(value[key])}" for key in own)
        yield Block(one_line(f"{path}: {record}"), section=owner)
        owner = under(next((_shown(value[key]) for key in _NAMING_KEYS if key in own), record))
    for key in sorted(set(keys) - set(own)):
        yield from _flatten(value[key], paths[key], owner, ignored)


def _shown(value: Any) -> str:
    whole = isinstance(value, float) and value.is_integer()  # 1.0 and 1 are one number in JSON
    return json.dumps(int(value) if whole else value, ensure_ascii=False)
