"""Workday, through the undocumented API behind its careers pages."""

import json
import re
from urllib.parse import parse_qs

from msgspec.structs import replace

from monitor.model import Request, Source
from monitor.read.boards.board import ALL, Board

_PAGE_SIZE = 20  # more gets a 400
# A filter's value is a 32-digit id, and so are some tracking tags.
_FACET_VALUE = re.compile(r"[0-9a-f]{32}")
_TRACKING = re.compile(r"utm_|.*(?:clid|token|session|source|tracking)|s?id$|src$|ref", re.I)
_SITE = r"(?P<site>(?!(?:wday|robots\.txt|[a-z]{2}-(?:[a-z]{2}|\d{3}))(?:[/?#]|$))[\w.-]+)"
# Two letters are a language unless a page of the site follows them, as in /JJ/jobs.
_LOCALE = r"(?:[a-z]{2}-\w{2,4}/|[a-z]{2}/(?!(?:jobs?|details|login|page|introduceYourself)(?:[/?#]|$)))?"
_HOST = r"(?P<name>[\w-]+)\.wd\d+\.myworkdayjobs\.com"
_SHARED_HOST = r"wd\d+\.myworkdaysite\.com"
_TENANT = r"(?P<tenant>[\w-]+)"


def _request(listing: Request, parts: dict[str, str], source: Source) -> Request:
    query = parse_qs(parts["query"])
    facets = {k: v for k, v in query.items() if all(map(_FACET_VALUE.fullmatch, v)) and not _TRACKING.match(k)}
    search = {"appliedFacets": facets, "searchText": query.get("q", [""])[0]}
    # All four keys must be sent.
    body = search | (source.body if isinstance(source.body, dict) else {}) | {"limit": _PAGE_SIZE, "offset": 0}
    return replace(listing, url=listing.url.partition("?")[0], body=json.dumps(body).encode())


WORKDAY = Board(
    name="Workday",
    domains=("myworkdayjobs.com",),
    urls=(rf"{_HOST}/wday/cxs/{_TENANT}/{_SITE}", rf"{_HOST}/{_LOCALE}{_SITE}"),
    derive=lambda parts: {"tenant": parts.get("name", "").replace("-", "_")},  # a host's name cannot hold underscores
    careers="<origin>/<site>",
    listing="<origin>/wday/cxs/<tenant>/<site>/jobs",
    body={},
    filters=ALL,
    request=_request,
    # A job's path holds its place and title, which are edited. The requisition after the underscore is not.
    job_url=r"(?://(?=[\w-]+\.wd\d)|/recruiting/)([\w-]+)[^?#]*/(?:job|details)/(?:[^/?#]*/)?[^/?#_]*_([\w.-]+)",
    items="jobPostings",
    signature="externalPath",
    fields={
        "title": "externalPath && title",  # some rows are stubs
        "url": "/<site>{externalPath}",
        "detail": "/wday/cxs/<tenant>/<site>{externalPath}",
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
        "deadline": "jobPostingInfo.endDate",
        "text": "jobPostingInfo.jobDescription",
        "company": "hiringOrganization.name",
        "location": "jobPostingInfo.[location, additionalLocations][]",
        "remote": "jobPostingInfo.remoteType",
    },
    unknown_statuses=(401, 403, 404, 410, 422),
    doubtful_statuses=(301, 302, 303, 401, 403, 422),
    unknown_redirect="^GET ",  # one that turns the search into a GET leads nowhere
    unknown_hint="check the name, wd number and site in the careers URL; if they are right, it is blocking us",
)
WORKDAY_SHARED = replace(
    WORKDAY,
    variant="shared host",
    domains=("myworkdaysite.com",),
    urls=(rf"{_SHARED_HOST}/{_LOCALE}(?:recruiting|wday/cxs)/(?P<name>{_TENANT})/{_SITE}",),
    careers="<origin>/recruiting/<tenant>/<site>",
    fields=WORKDAY.fields | {"url": "/recruiting/<tenant>/<site>{externalPath}"},
)
