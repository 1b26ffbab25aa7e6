"""Cornerstone. Its careers page gives every visitor a token, and names the regional API."""

import json

from msgspec.structs import replace

from monitor.model import Request, Source
from monitor.read.boards.board import SUBDOMAIN, Board

_HOME = "<origin>/ux/ats/careersite/<site>/home"


def _request(listing: Request, parts: dict[str, str], source: Source) -> Request:
    site = {"careerSiteId": int(parts["site"]), "careerSitePageId": int(parts["site"])}  # as numbers
    body = site | {"pageNumber": 1, "pageSize": 100, "cultureId": 1, "cultureName": "en-US"}
    return replace(listing, body=json.dumps(body).encode())


CORNERSTONE = Board(
    name="Cornerstone",
    domains=("csod.com",),
    urls=(rf"{SUBDOMAIN}\.csod\.com/ux/ats/careersite/(?P<site>\d{{1,9}})",),
    careers=f"{_HOME}?c=<name>",
    job_url=r"//([\w-]+)\.csod\.com/.*/requisition/(\d+)",
    token_page=f"{_HOME}?c=<name>",
    tokens={
        "token": r'csod\.context\s*=[^<]*?"token"\s*:\s*"([\w.-]+)"',
        "api": r"(https://[\w-]+\.api\.csod\.com)[/\"]",
    },
    listing="<api>/rec-job-search/external/jobs",
    headers={"Authorization": "Bearer <token>"},
    body={},
    request=_request,
    items="data.requisitions",
    fields={
        "id": "requisitionId",
        "title": "displayJobTitle",
        "url": f"{_HOME}/requisition/{{requisitionId}}?c=<name>",
        "text": "externalDescription",
        "location": "locations",
    },
    paging={"page": "pageNumber", "total": "data.totalCount"},
)
