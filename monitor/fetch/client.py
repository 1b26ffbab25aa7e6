"""The ways in, in their order: the search form, the login, the hops, the browser."""

import threading
from dataclasses import replace as amended
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from monitor.fetch.redirects import RedirectFollower
from monitor.fetch.request_context import RequestContext
from monitor.fetch.retry_after import Load, Save
from monitor.fetch.search import Search
from monitor.fetch.sessions import Sessions
from monitor.fetch.steps import Steps
from monitor.model import Browser, Document, Request, Source

if TYPE_CHECKING:
    from monitor.fetch.browser.renderer import Renderer


class Client:
    def __init__(self, folder: Path, load: Load, save: Save) -> None:
        self._hops = RedirectFollower(load, save)
        self._sessions = Sessions(folder / "logins")
        self._lock = threading.Lock()
        self._renderer: Renderer | None = None

    def get(
        self, request: Request, source: Source, validators: dict[str, str], robots: bool, render: bool
    ) -> Steps[Document]:
        first = isinstance(request, Search) or request.url == source.url
        trip = RequestContext(source, self._sessions.of(source), robots, first)
        if isinstance(request, Search):
            if request.opens_form:
                page = yield from self._open_form(request.url, trip)
                trip.session.open_form = (request.url.partition("#")[0], page)
                return page
            request = yield from self._submission(request, trip)
        # A shell stays the same while the list that it draws changes, and a conditional POST means something else.
        if not render and request.method == "GET":
            trip.validators = validators
        document = yield from self._as_member(request, trip, render)
        return replace(document, request=request)

    def close(self) -> None:
        self._hops.close()
        if self._renderer is not None:
            self._renderer.close()

    def _submission(self, search: Search, trip: RequestContext) -> Steps[Request]:
        (url, page), trip.session.open_form = trip.session.open_form or ("", None), None
        if not search.values:
            return Request(search.url, search.method, search.body, search.headers)
        from monitor.read.form import find_form, forms, submission

        wanted = search.url.partition("#")[0]
        if page is None or url != wanted:
            page = yield from self._open_form(wanted, trip)
        return submission(find_form(forms(page), search.values), search.values)

    def _open_form(self, url: str, trip: RequestContext) -> Steps[Document]:
        return self._as_member(Request(url), amended(trip, leads_on=True), render=False)

    def _as_member(self, request: Request, trip: RequestContext, render: bool) -> Steps[Document]:
        fetch = self._render if render else self._hops.follow
        if trip.source.login is None:
            return fetch(request, trip)
        from monitor.fetch.login import LoginFlow

        return LoginFlow(trip.source.login, trip, self._hops).get(request, fetch)

    def _render(self, request: Request, trip: RequestContext) -> Steps[Document]:
        from monitor.fetch.browser.renderer import Renderer

        with self._lock:
            self._renderer = self._renderer or Renderer(self._hops)
        # `wait`, `click` and `scroll` describe the watched page. A posting's own page has none of those things.
        steps = trip.source.browser
        return self._renderer.render(request, trip, steps if trip.first and isinstance(steps, Browser) else Browser())
