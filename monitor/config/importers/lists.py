"""A list of addresses, one to a line, or a table saved from a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterator

from monitor.config.importers.entry import ImportedSource, split_tags
from monitor.config.values import Table
from monitor.model import UsageError

Rows = list[tuple[int, list[str]]]  # each with its line number

DELIMITERS = "\t;,|"
_HEADINGS = {
    word: key
    for key, words in {
        "url": "url urls xmlurl feed feedurl rss link links address website site 网址 链接",
        "name": "name title source company employer organisation organization 名称 公司",
        "tags": "tags tag category categories folder group 标签 分类",
        "every": "every interval",
        "select": "select selector css xpath",
        "match": "match",
        "kind": "kind",
    }.items()
    for word in words.split()
}
_FULL = re.compile(r"(?:https?|feed):/[^\s，；。]+", re.I)
_BARE = re.compile(r"(?:[a-z\d-]+\.)+[a-z]{2,}(?::\d+)?(?:[/?]\S*)?", re.I)  # "example.org/jobs"
_NO_ADDRESS = "it holds no http or https address"
_MARKDOWN = re.compile(r"\[([^\[\]]*)\]\((https?://\S+)\)")


def _key(heading: str) -> str | None:
    return _HEADINGS.get(re.sub(r"[\W_]", "", heading.lower()))


def _likeness(cell: str) -> int:
    """How much a cell looks like an address. A company's name may look like a bare one."""
    return 2 if _FULL.match(cell) else 1 if _BARE.fullmatch(cell) else 0


def _rows(text: str, delimiter: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    except csv.Error as error:
        raise UsageError(f"line {reader.line_num}: {error}; is a quote left open?") from None
    return [(line, row) for line, row in rows if any(row)]


def _header(rows: Rows) -> int | None:
    """Which row holds the headings. A title and notes may stand above it."""
    best, most = None, 0
    for place, (_, row) in enumerate(rows):
        if any(_FULL.match(cell) for cell in row):
            break
        if (known := sum(_key(cell) is not None for cell in row)) > most and len(row) > 1:
            best, most = place, known
    return best


def _columns(rows: Rows, headings: list[str]) -> dict[str, int]:
    """The column that holds each key."""
    scores: dict[int, int] = {}
    for _, row in rows:
        for column, cell in enumerate(row):
            scores[column] = scores.get(column, 0) + _likeness(cell)
    keys = dict(enumerate(map(_key, headings)))

    def fitness(column: int) -> tuple[bool, bool, bool, int]:
        heading = "".join(headings[column : column + 1]).lower()  # "Careers page" beats "Website"
        telling = re.search("url|feed|rss|career|job", heading) is not None and not re.search("html|home|site", heading)
        return scores[column] > 0, telling, keys.get(column) == "url", scores[column]

    address = max(scores, key=fitness, default=0)
    columns = {key: column for column, key in reversed(keys.items()) if key and column != address} | {"url": address}
    if not headings:
        columns["name"] = 1 if address == 0 else 0
    return columns


def _table(rows: Rows, headings: list[str]) -> Iterator[ImportedSource]:
    columns = _columns(rows, headings)
    for line, row in rows:
        if row == headings or (row[0].startswith("#") and not any(map(_likeness, row[1:]))):
            continue
        if any("\n" in cell and _FULL.search(cell) and _FULL.search(cell.partition("\n")[2]) for cell in row):
            raise UsageError(f"line {line}: a cell runs over several lines with addresses; is a quote left open?")
        table: Table = {key: row[column] for key, column in columns.items() if column < len(row)}
        table["tags"] = split_tags(table.get("tags", ""))
        unused = [column for column, cell in enumerate(row) if cell and column not in columns.values()]
        lost = [f"column {''.join(headings[column : column + 1]) or column + 1}" for column in unused]
        if _likeness(table.get("url", "")):
            yield ImportedSource(f"line {line}", table, lost)
        else:
            named = table | {"name": table.get("name") or table.get("url")}
            yield ImportedSource(f"line {line}", skipped=_NO_ADDRESS, employer=named if named["name"] else {})


def _plain(text: str) -> Iterator[ImportedSource]:
    """Read an address to a line. Words before it are its name, and words after it are tags, as in newsboat's list."""
    for number, written in enumerate(text.split("\n"), 1):
        line = re.sub(r"^(?:[-*•]|\d+[.)])\s+", "", _MARKDOWN.sub(r"\1 \2", written).strip()).strip("\"'<>")
        if not line or line.startswith("#") or _key(line) == "url":
            continue
        first = _FULL.search(line) or _BARE.fullmatch(line)
        if not first:
            yield ImportedSource(f"line {number}", skipped=_NO_ADDRESS, employer={} if _key(line) else {"name": line})
        elif line[: first.start()].endswith(('"', "'", "=")):
            yield ImportedSource(f"line {number}", skipped="its address is part of some code or markup")
        elif _FULL.search(line, first.end()):
            yield from (ImportedSource(f"line {number}", {"url": url.rstrip(",;")}) for url in _FULL.findall(line))
        else:
            after = re.split(r"\s#", line[first.end() :])[0]
            tags = re.findall(r'"([^"]+)"?', after) or split_tags(after.strip(" -–。"))
            name = line[: first.start()].strip(" \t:：,，-–|<")
            yield ImportedSource(f"line {number}", {"name": name, "url": first[0].rstrip(",;>"), "tags": tags})


def _delimiter_without_header(text: str) -> str | None:
    """The delimiter of a table with no headings. A comma or semicolon inside an address does not count."""
    lines = [line.strip() for line in text.split("\n") if _FULL.search(line) and not line.lstrip().startswith("#")]
    for delimiter in DELIMITERS:
        mark = re.escape(delimiter)
        holding = [line for line in lines if delimiter in line]
        if not holding or len(holding) * 2 <= len(lines):
            continue
        sure = re.compile(rf'^[^:]*{mark} *"?https?:|^"?https?://[^\s{mark}]*(?:/|\.[a-z]{{2,4}}|"){mark}', re.I)
        if delimiter == "\t" or any(map(sure.match, holding)):
            return delimiter
        if len(holding) == len(lines) and any(re.match(rf"[^\s?]*{mark}.", line) for line in lines):
            raise UsageError(
                f"{delimiter!r} could be part of each address or start another column; "
                f"add a first line that says which: url or url{delimiter}name"
            )
    return None


def read(text: str) -> list[ImportedSource]:
    text = re.sub(r"\r\n?", "\n", text)
    for delimiter in DELIMITERS:
        if delimiter in text and (header := _header(rows := _rows(text, delimiter))) is not None:
            return list(_table(rows[header + 1 :], rows[header][1]))
    one_column = _key(text.lstrip().partition("\n")[0]) == "url"
    found = None if one_column else _delimiter_without_header(text)
    return list(_table(_rows(text, found), []) if found else _plain(text))
