"""Workday, through the undocumented API behind its careers pages."""

import json
import re
from urllib.parse import parse_qs, urlsplit

from monitor.model import Request, Source
from monitor.read.boards.board import LOCALE, Board

_PAGE_SIZE = 20  # more gets a 400
_FACET_VALUE = re.compile(r"[0-9a-f]{32}")  # tells a filter in a pasted URL from a tracking tag
_SITE = r"(?P<site>(?!(?:wday|robots\.txt|[a-z]{2}-[a-z]{2})(?:[/?#]|$))[\w.-]+)"
_HOST = r"(?P<name>[\w-]+)\.(?P<pod>wd\d+)\.myworkdayjobs\.com"


def _request(listing: str, pasted: str, source: Source) -> Request:
    query = parse_qs(urlsplit(pasted).query)
    facets = {key: values for key, values in query.items() if all(map(_FACET_VALUE.fullmatch, values))}
    search = {"appliedFacets": facets, "searchText": query.get("q", [""])[0]}
    # All four keys must be sent.
    body = search | (source.body if isinstance(source.body, dict) else {}) | {"limit": _PAGE_SIZE, "offset": 0}
    headers = {"Content-Type": "application/json", "Accept": "application/json"}
    return Request(listing, "POST", json.dumps(body).encode(), headers)


WORKDAY = Board(
    name="Workday",
    domains=("myworkdayjobs.com", "myworkdaysite.com"),
    urls=(
        rf"{_HOST}/wday/cxs/[\w-]+/{_SITE}",
        rf"{_HOST}/{LOCALE}{_SITE}",
        rf"(?P<pod>wd\d+)\.myworkdaysite\.com/{LOCALE}(?:recruiting|wday/cxs)/(?P<name>[\w-]+)/{_SITE}",
    ),
    listing="https://{name}.{pod}.myworkdayjobs.com/wday/cxs/{name}/{site}/jobs",
    request=_request,
    # A job's path holds its place and title, which are edited. The requisition after the underscore is not.
    job_url=r"(?://(?=[\w-]+\.wd\d)|/recruiting/)([\w-]+)[^?#]*/(?:job|details)/(?:[^/?#]*/)?[^/?#_]*_([\w.-]+)",
    items="jobPostings",
    signature="externalPath",
    fields={
        "title": "externalPath && title",  # some rows are stubs
        "url": "/<site>{externalPath}",
        "detail": "/wday/cxs/<name>/<site>{externalPath}",
        # "Posted 30+ Days Ago" is no date and "3 Locations" no place; the detail reply has both.
        "published": "!contains(postedOn, '+') && postedOn",
        "location": "!ends_with(locationsText, ' Locations') && locationsText",
        "remote": "remoteType",
    },
    paging={"offset": "offset", "total": "total"},
    capped_at=2000,
    detail="jobPostingInfo && @",
    detail_fields={
        "title": "jobPostingInfo.title",
        "url": "jobPostingInfo.externalUrl",
        "published": "jobPostingInfo.startDate",
        "text": "jobPostingInfo.jobDescription",
        "company": "hiringOrganization.name",
        "location": "jobPostingInfo.[location, additionalLocations][]",
        "remote": "jobPostingInfo.remoteType",
    },
    unknown_statuses=(401, 403, 404, 410, 422),
    unknown_hint="check the name, wd number and site in the careers URL; if they are right, it is blocking us",
)
