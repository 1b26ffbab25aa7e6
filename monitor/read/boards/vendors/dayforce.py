"""Dayforce. Its search wants the token and the cookie that it gives every visitor."""

from monitor.read.boards.board import Board

_HOME = "https://jobs.dayforcehcm.com"
_LANGUAGE = r"(?P<language>[a-z]{2}-[a-z]{2})"
_SITE = r"(?:(?P<site>(?!jobs\b)[\w-]+))?"
_ATTRIBUTE = "jobPostingAttributes[?name == '{}'] | [0].value"
_FIELDS = {
    "id": "jobPostingId",
    "title": "jobTitle",
    "published": "postingStartTimestampUTC",
    "location": "postingLocations[].[formattedAddress || cityName][]",
    "remote": "hasVirtualLocation",
}

DAYFORCE = Board(
    name="Dayforce",
    domains=("dayforcehcm.com",),
    urls=(
        r"jobs\.dayforcehcm\.com/api/geo/(?P<name>[\w-]+)",
        rf"jobs\.dayforcehcm\.com/(?:{_LANGUAGE}/)?+(?P<name>(?!api/|_next/)[\w-]+)(?:/{_SITE}|[?#]|$)",
        rf"[\w-]+\.dayforcehcm\.com/CandidatePortal/{_LANGUAGE}/(?P<name>[\w-]+)(?:/Site/{_SITE})?",
    ),
    defaults={"language": "en-US", "site": "CANDIDATEPORTAL"},
    careers=f"{_HOME}/<language>/<name>/<site>",
    job_url=r"/([\w-]+)/[\w-]+/jobs/(\d+)",
    token_page=f"{_HOME}/api/auth/csrf",
    tokens={"token": r'"csrfToken"\s*:\s*"([\w-]+)"'},
    listing=f"{_HOME}/api/geo/<name>/jobposting/search",
    headers={"X-CSRF-TOKEN": "<token>"},
    body={"clientNamespace": "<name>", "jobBoardCode": "<site>", "cultureCode": "<language>", "paginationStart": 0},
    items="jobPostings",
    fields=_FIELDS
    | {
        "url": "/<language>/<name>/<site>/jobs/{jobPostingId}",
        "detail": "/api/geo/<name>/jobposting/<name>/<language>/{jobBoardId}/{jobPostingId}",
        "summary": "jobDescription",
    },
    paging={"offset": "paginationStart", "total": "maxCount"},
    detail="jobPostingContent && @",
    detail_fields=_FIELDS
    | {
        "text": "jobPostingContent.[jobDescriptionHeader, jobDescription, jobDescriptionFooter]",
        "salary_min": _ATTRIBUTE.format("HiringMinRate"),
        "salary_max": _ATTRIBUTE.format("HiringMaxRate"),
        "salary_currency": "isoCurrencyRegion",
        "salary_period": f"({_ATTRIBUTE.format('PayType')}) == 'Hourly' && 'hour'",  # "Salary" is said of rates too
    },
)
