"""What each source is called."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from unicodedata import normalize
from urllib.parse import unquote

from monitor.config.environment import unescape
from monitor.config.secrets import shown
from monitor.config.values import Table
from monitor.text import digest, one_line

LONGEST_NAME = 64  # a search's address can run to a thousand characters, and a name must fit a table
_START = re.compile(r"^(https?://)?(www\.)?", re.I)


def fingerprint(*parts: object) -> str:
    return f"{digest(repr(parts)):016x}"[-8:]


def name_for(written_url: str, taken: Collection[str] = ()) -> str:
    """A name made from an address, such as `example.org/careers`."""
    name = one_line(unquote(_START.sub("", shown(written_url), count=1))).rstrip("/")
    if len(name) > LONGEST_NAME or name in taken:
        return f"{name[: LONGEST_NAME - 9]}~{fingerprint(written_url)}"
    return name


def given_name(table: Table) -> str:
    """The name that a table gives its source. It is stored and printed, so it is never expanded."""
    return normalize("NFC", one_line(unescape(str(table.get("name", "")))))  # as a keyboard would type it


def names_of(tables: Sequence[Table]) -> list[str]:
    """Each table's name. Where made-up names clash, all are marked, so that reordering cannot swap two histories."""
    names = [given_name(table) or name_for(str(table.get("url", ""))) for table in tables]
    clashes = {name for name, count in Counter(names).items() if count > 1}
    return [
        name_for(str(table.get("url", "")), clashes) if name in clashes and not given_name(table) else name
        for name, table in zip(names, tables, strict=True)
    ]


def is_bare_name(typed: str) -> bool:
    """Whether this is an employer's name, such as "Monzo", "St. Jude" or "Acme Inc.", and not an address."""
    host = typed.strip().split("/")[0].strip(".")
    return "://" not in typed and "${" not in typed and (" " in host or (bool(host) and not set(host) & set(".:")))
