"""From a request to its reply, hop by hop. Each hop obeys robots.txt and holds, and takes its host's turn."""

from dataclasses import replace as amended

from msgspec.structs import replace

from monitor.fetch.replies import MAX_REDIRECTS, fault, redirected, refreshed
from monitor.fetch.request_context import RequestContext
from monitor.fetch.retry_after import Holds, Load, Save, retry_after
from monitor.fetch.robots import MAX_SIZE, Robots
from monitor.fetch.steps import Steps
from monitor.fetch.target import Target, Unfollowable, target_of
from monitor.fetch.transport import Transport
from monitor.model import MINUTE, Document, Request

LONGEST_PAUSE = MINUTE  # a longer Crawl-delay would keep a run waiting, so it becomes a hold


class RedirectFollower:
    def __init__(self, load: Load, save: Save) -> None:
        self.holds = Holds("hold:", "Retry-After", load, save)
        self._delays = Holds("hold:crawl-delay:", "Crawl-delay in robots.txt", load, save)
        self._robots = Robots(load, save)
        self._transport = Transport()

    def follow(self, request: Request, trip: RequestContext) -> Steps[Document]:
        seconds, past_stub = 0.0, False
        for _ in range(MAX_REDIRECTS + 1):
            target = target_of(request.url)
            reply = yield from self._hop(request, target, trip)
            seconds += reply.seconds
            if reply.status // 100 != 2 and not (reply.status == 304 and trip.validators):
                following = redirected(request, reply, trip.source)
                if following is None:
                    raise fault(reply)
            elif following := refreshed(request, reply):
                past_stub, trip = True, amended(trip, validators={})
            else:
                if past_stub:  # they would be sent to the stub, which never changes and would answer 304
                    reply.headers.pop("etag", None)
                    reply.headers.pop("last-modified", None)
                url = target.url if target.userinfo else request.url  # links would inherit the password
                return replace(reply, url=url, seconds=seconds)
            if trip.on_redirect is not None:
                trip.on_redirect(following)
            request = following
        raise Unfollowable(f"more than {MAX_REDIRECTS} redirects in a row; the site may need `cookies` or `login`")

    def heed(self, host: str, reply: Document) -> None:
        """Hold the whole host, and raise the fault, if an error came with a Retry-After."""
        if reply.status >= 400 and (seconds := retry_after(reply.headers)):
            raise fault(reply, self.holds.place(host, seconds))

    def close(self) -> None:
        self._transport.close()

    def _hop(self, request: Request, target: Target, trip: RequestContext) -> Steps[Document]:
        delay = (yield from self._crawl_delay(target, trip)) if trip.robots else 0.0
        release = yield target.host
        pause = 0.0
        try:
            self.holds.check(target.host)
            if delay > LONGEST_PAUSE:
                self._delays.check(target.host)
            pause = max(trip.source.host_delay, min(delay, LONGEST_PAUSE))
            sent = Request(request.url, request.method, request.body, trip.headers(target, request.headers))
            reply = self._transport.send(sent, trip.source, guarded=trip.guards(target), keep=trip.keep)
            if cookies := reply.headers.pop("set-cookie", None):
                trip.session.jar.accept(target.url, cookies)
            self.heed(target.host, reply)
            if reply.status // 100 == 3 and reply.status != 304:
                pause = max(pause, min(retry_after(reply.headers), LONGEST_PAUSE))
            elif delay > LONGEST_PAUSE and not trip.leads_on:
                self._delays.place(target.host, delay)
                pause = trip.source.host_delay
            return reply
        finally:
            release(pause)

    def _crawl_delay(self, target: Target, trip: RequestContext) -> Steps[float]:
        def fetch(url: str) -> Steps[Document]:
            return self.follow(Request(url), RequestContext(trip.source, trip.session, robots=False, keep=MAX_SIZE))

        route = f"{trip.guards(target)} {trip.source.proxy} {trip.source.timeout}"
        return (yield from self._robots.rules(target, fetch, route)).admit(target)
