"""The requests that a check begins with."""

from msgspec import json

from monitor.fetch import Fetcher
from monitor.fetch.steps import Steps
from monitor.model import Request, Source


def first_requests(source: Source, fetcher: Fetcher) -> Steps[list[Request]]:
    yield from ()
    if isinstance(source.body, dict):
        return [Request(source.url, source.method, json.encode(source.body), {"Content-Type": "application/json"})]
    return [Request(source.url, source.method, None if source.body is None else source.body.encode())]
