"""What each format's reader yields."""

import re
from typing import Any

from msgspec import Struct

from monitor.config.values import Table


class ImportedSource(Struct, frozen=True):
    """One feed, row, job or watch, in our keys. Its values are as found: neither checked nor escaped."""

    place: str  # what to call it if it has no name: "line 7"
    table: Table = {}
    lost: list[str] = []  # settings that have no counterpart here
    skipped: str = ""  # why it cannot be a source at all


def listed(value: Any) -> list[Any]:
    """For a setting that may be missing, one value or a list."""
    return value if isinstance(value, list) else [value] if value else []


def split_tags(written: str) -> list[str]:
    return [tag.strip() for tag in re.split("[,;|，；、]", written) if tag.strip()]
