"""Results: a table on a terminal, tab-separated lines in a pipe, or JSON."""

import io
import json
import os
import stat
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any

import click

from monitor.model import MonitorError
from monitor.text import one_line, printable

TABLE_ROWS = 2000  # a longer result is streamed as plain lines: a table must be held whole to be measured
GUTTER = 3  # between the columns of a table


Brief = Callable[[dict[str, str]], Sequence[str]]  # a row's cells by column, as a heading and the lines under it


def show(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], as_json: bool = False, *, brief: Brief | None = None
) -> None:
    """Print rows as a table, as lines or as JSON. Given `brief`, a table too wide for the terminal becomes a list."""
    if as_json:
        show_objects(dict(zip(columns, row, strict=True)) for row in rows)
        return
    rows = iter(rows)
    first = list(islice(rows, TABLE_ROWS + 1)) if sys.stdout.isatty() else None
    if first is not None and len(first) <= TABLE_ROWS:
        _table(columns, [[*map(_cell, row)] for row in first], brief)
        return
    _write("\t".join(map(_cell, row)) + "\n" for row in chain([columns], first or (), rows))


def show_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """As an export writes CSV, except that only a file gets the byte-order mark by which Excel knows UTF-8."""
    from monitor.export.text_formats import csv_line, csv_text

    def cell(value: Any) -> str:
        if isinstance(value, float):  # where the decimal sign is a comma, a spreadsheet misreads 85000.0
            return str(value).removesuffix(".0")
        return csv_text(printable(value)) if isinstance(value, str) else _cell(value)

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(newline="")  # the lines have their own endings
    lines = (csv_line(map(cell, row)) for row in chain([columns], rows))
    _write(chain(["\ufeff"] if _goes_to_a_file() else [], lines))


def _goes_to_a_file() -> bool:
    with suppress(OSError):
        found = os.fstat(sys.stdout.fileno())
        return stat.S_ISREG(found.st_mode) and not found.st_size
    return False


def show_objects(objects: Iterable[Any]) -> None:
    """A JSON array, with a line for each object."""
    items = ((",\n " if index else "") + to_json(item) for index, item in enumerate(objects))
    _write(chain("[", items, ["]\n"]))


def _write(texts: Iterable[str]) -> None:
    """Write to standard output. A full disk is reported as such, and a closed pipe is left to click."""
    try:
        for text in texts:
            sys.stdout.write(text)
        sys.stdout.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise MonitorError(f"the output cannot be written: {error.strerror}") from None


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, default=_cell)


def echo(text: str) -> None:
    click.echo(printable(text))


def _cell(value: Any) -> str:
    return "" if value is None else value.hex() if isinstance(value, bytes) else one_line(str(value))


def _table(columns: Sequence[str], rows: Sequence[Sequence[str]], brief: Brief | None) -> None:
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console()
    width = sum(max(map(cell_len, cells)) + GUTTER for cells in zip(columns, *rows, strict=True)) - GUTTER
    if brief and width > console.width:
        for row in rows:
            heading, *lines = brief(dict(zip(columns, row, strict=True)))
            click.echo("\n  ".join([click.style(heading, bold=True), *filter(None, lines)]))
        return
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        table.add_column(Text(_cell(column)), overflow="fold")
    for row in rows:
        table.add_row(*(Text(cell, _link(cell)) for cell in row))  # a folded link can still be clicked
    console.print(table)


def linked(cells: dict[str, str]) -> tuple[str, ...]:
    """A row in brief, with its link on a line of its own: one that is folded in a cell cannot be copied."""
    title, url = cells.pop("title", ""), cells.pop("url", "")
    return title or "(no title)", " · ".join(filter(None, cells.values())), url


def _link(cell: str) -> str:
    return f"link {cell}" if cell.startswith(("http://", "https://")) and " " not in cell else ""


def local(moment: float | None) -> str | None:
    return None if moment is None else time.strftime("%Y-%m-%d %H:%M", time.localtime(max(moment, 0)))
