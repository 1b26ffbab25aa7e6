"""Paycom. Its careers page gives every visitor a token, and names the regional API."""

from monitor.read.boards.board import QUERY, Board

_PORTAL = "https://www.paycomonline.net/v4/ats/web.php/portal/<name>"
_LISTS = "workEnvironments positionTypes educationLevels categories travelTypes shiftTypes otherFilters"
_NO_FILTERS = {"distanceFrom": 0, "keywordSearchText": "", "location": "", "sortOption": ""}

PAYCOM = Board(
    name="Paycom",
    domains=("paycomonline.net",),
    urls=(
        rf"(?:www\.)?paycomonline\.net/v4/ats/(?:web\.php/portal/|[\w./]*{QUERY}clientkey=)(?P<name>[0-9a-f]{{32}})",
    ),
    careers=f"{_PORTAL}/career-page",
    job_url=r"/portal/(\w+)/jobs/(\d+)",
    token_page=f"{_PORTAL}/career-page",
    tokens={
        "token": r'"sessionJWT"\s*:\s*"([\w.=+/-]+)"',
        "api": r'atsPortalMantleServiceUrl"\s*:\s*"(https://[\w.-]+\.paycomonline\.net(?:/[\w-]+)*)/?"',
    },
    listing="<api>/api/ats/job-posting-previews/search",
    headers={"Authorization": "<token>", "Locale": "en-US"},
    body={"skip": 0, "take": 100, "filtersForQuery": _NO_FILTERS | {name: [] for name in _LISTS.split()}},
    items="jobPostingPreviews",
    fields={
        "id": "jobId",
        "title": "jobTitle",
        "url": f"{_PORTAL}/jobs/{{jobId}}",
        "published": "postedOn",
        "summary": "description",
        "location": "locations",
        "remote": "remoteType",
    },
    paging={"offset": "skip", "total": "jobPostingPreviewsCount"},
    unknown_reply=b"board does not exist",
)
