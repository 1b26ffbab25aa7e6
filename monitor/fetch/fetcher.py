"""From a request to a document: robots.txt, holds, pacing, credentials and redirects, hop by hop."""

import threading
from base64 import b64encode
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urljoin

from msgspec.structs import replace

from monitor.fetch.holds import Holds, Load, Save, retry_after
from monitor.fetch.robots import MAX_SIZE, Robots
from monitor.fetch.steps import Steps
from monitor.fetch.target import Unfollowable, target_of
from monitor.model import Document, Request, Source, SourceError

if TYPE_CHECKING:
    from monitor.fetch.transport import Transport


class Fetcher:
    def __init__(self, folder: Path, load: Load, save: Save) -> None:
        self._robots = Robots(load, save)
        self._holds = Holds("hold:", "Retry-After", load, save)
        self._lock = threading.Lock()
        self._transport: Transport | None = None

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
        extra = {k: v for k, v in (("If-None-Match", etag), ("If-Modified-Since", modified)) if v}
        return replace((yield from self._follow(request, source, extra, robots)), request=request)

    def _follow(
        self, request: Request, source: Source, extra: dict[str, str], robots: bool, keep: int | None = None
    ) -> Steps[Document]:
        home = target_of(source.url)
        for _ in range(10):
            target = target_of(request.url)
            delay = 0.0
            if robots:
                rules = yield from self._robots.rules(
                    target, lambda url: self._follow(Request(url), source, {}, False, MAX_SIZE)
                )
                delay = rules.admit(target)
            headers = {"User-Agent": "monitor/0.1", "Accept-Encoding": "gzip", **request.headers, **extra}
            if home.shares_secrets_with(target):
                headers |= source.headers
                if home.userinfo:
                    headers["Authorization"] = "Basic " + b64encode(home.userinfo.encode()).decode()
            release = yield target.host
            pause = 0.0
            try:
                self._holds.check(target.host)
                with self._lock:
                    if self._transport is None:
                        from monitor.fetch.transport import Transport

                        self._transport = Transport()
                pause = max(delay, source.host_delay)
                sent = Request(target.url, request.method, request.body, headers)
                reply = self._transport.send(
                    sent, source, guarded=not source.allow_private and target.host != home.host, keep=keep
                )
                wait = retry_after(reply.headers) if reply.status >= 400 else 0
                until = self._holds.place(target.host, wait) if wait else None
            finally:
                release(pause)
            if reply.status < 300 or reply.status == 304:
                return reply
            if reply.status >= 400 or "location" not in reply.headers:
                raise SourceError(
                    f"HTTP {reply.status}",
                    status=reply.status,
                    passing=reply.status >= 500 or reply.status == 429,
                    retry_at=until,
                )
            url = urljoin(target.url, reply.headers["location"])
            request = replace(request, url=url) if reply.status in (307, 308) else Request(url)
        raise Unfollowable("too many redirects")

    def close(self) -> None:
        if self._transport:
            self._transport.close()
