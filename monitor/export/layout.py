"""What every file format is given."""

from datetime import UTC, datetime, tzinfo
from typing import NamedTuple

from monitor.export.columns import Column
from monitor.language import Translator


class ExportLayout(NamedTuple):
    format: str
    columns: tuple[Column, ...]
    title: str
    zone: tzinfo | None  # None for the machine's
    address: str | None  # where the file is served
    language: Translator
    updated: float | None = None  # when a feed last changed; None for now

    def local(self, moment: float) -> datetime:
        """A spreadsheet's dates have no zone."""
        return datetime.fromtimestamp(moment, UTC).astimezone(self.zone).replace(tzinfo=None, microsecond=0)


def is_link(url: str | None) -> bool:
    """Whether an address may be made a link. A `file:` or `javascript:` address from a site stays text."""
    return url is not None and url[:8].lower().startswith(("http://", "https://"))
