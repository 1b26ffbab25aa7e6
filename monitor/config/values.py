"""The config as the rest of the program sees it. docs/config.md explains each key. Durations are seconds."""

from pathlib import Path
from typing import Any

from msgspec import Struct

from monitor.model import DAY, HOUR, Source, UsageError

Table = dict[str, Any]  # as written in the file: not validated, and with `${NAME}` not expanded


class Channel(Struct, frozen=True, kw_only=True):
    """One `[[notify]]`. It has either `url` or `webhook`."""

    url: str | None = None
    webhook: str | None = None
    name: str | None = None
    match: str | None = None
    tags: tuple[str, ...] = ()
    digest_at: int | None = None  # minutes after midnight
    digest_every: float | None = None
    quiet: tuple[int, int] | None = None  # from and until, in minutes after midnight; it may span midnight
    timezone: str | None = None
    secret: str | None = None  # "whsec_" and base64

    key: str = ""  # what the store knows it by
    label: str = ""  # what may be printed
    secrets: tuple[str, ...] = ()


class Export(Struct, frozen=True, kw_only=True):
    """One `[[export]]`."""

    to: str  # an absolute path or a URL
    query: str = ""
    every: float = HOUR
    columns: tuple[str, ...] = ()
    table: str | None = None
    split: int | None = None  # bytes

    key: str = ""
    label: str = ""
    secrets: tuple[str, ...] = ()


class Config(Struct, frozen=True, kw_only=True):
    path: Path
    digest: int = 0  # of the file's bytes
    database: str  # an absolute path or a postgresql:// URL
    folder: Path  # for locks and cookies; it may not exist yet
    pace: float = HOUR
    timezone: str | None = None
    broker: str | None = None
    heartbeat: str | None = None
    keep: float | None = None  # None: for ever
    keep_checks: float = 30 * DAY
    password: str | None = None
    sources: tuple[Source, ...] = ()
    defaults: Table = {}
    notify: tuple[Channel, ...] | str = ()  # or why they could not be read; use `channels`
    export: tuple[Export, ...] | str = ()  # likewise; use `exports`
    secrets: tuple[str, ...] = ()  # all of them: its own, and its sources', channels' and exports'
    text: str = ""  # the file as loaded, which takes a fifth of the memory that its parsed tables would

    @property
    def channels(self) -> tuple[Channel, ...]:
        if isinstance(self.notify, str):
            raise UsageError(self.notify)
        return self.notify

    @property
    def exports(self) -> tuple[Export, ...]:
        if isinstance(self.export, str):
            raise UsageError(self.export)
        return self.export

    def __repr__(self) -> str:
        return f"Config({str(self.path)!r})"  # the other fields hold secrets
