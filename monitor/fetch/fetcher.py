"""The front of the package. The rest, and requests with it, is loaded at the first request."""

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from monitor.fetch.retry_after import Load, Save
from monitor.fetch.steps import Steps
from monitor.model import Document, Request, Source, SourceError
from monitor.text import safe_line

if TYPE_CHECKING:
    from monitor.fetch.client import Client


class Fetcher:
    """One for a process, shared by its threads.

    Logins are kept under `folder`. `load` and `save` keep robots answers and holds, for other runs and machines.
    """

    def __init__(self, folder: Path, load: Load, save: Save) -> None:
        self._folder, self._load, self._save = folder, load, save
        self._lock = threading.Lock()
        self._client: Client | None = None

    def get(
        self,
        request: Request,
        source: Source,
        *,
        etag: str | None = None,
        modified: str | None = None,
        robots: bool = True,
        render: bool = False,
    ) -> Steps[Document]:
        """A 2xx or 304 reply. Anything else is a SourceError."""
        validators = {
            name: value for name, value in (("If-None-Match", etag), ("If-Modified-Since", modified)) if value
        }
        try:
            return (yield from (self._client or self._start()).get(request, source, validators, robots, render))
        except SourceError as error:
            error.args = (safe_line(error, source.secrets),)
            raise error from None

    def close(self) -> None:
        """Requests in flight end at once, with an error."""
        if self._client is not None:
            self._client.close()

    def _start(self) -> "Client":
        from monitor.fetch.client import Client

        with self._lock:
            self._client = self._client or Client(self._folder, self._load, self._save)
            return self._client
