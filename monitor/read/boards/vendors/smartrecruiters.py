"""SmartRecruiters, whose API is public but forbids robots."""

from monitor.read.boards.board import NAME, Board

_FIELDS = {
    "id": "id",
    "title": "name",
    "url": "https://jobs.smartrecruiters.com/{company.identifier}/{id}",
    "published": "releasedDate",
    "company": "company.name",
    "location": "location.fullLocation || location",
    "department": "department.label",
    "remote": "location.remote",
}

SMARTRECRUITERS = Board(
    name="SmartRecruiters",
    domains=("smartrecruiters.com",),
    urls=(rf"(?:careers|jobs)\.smartrecruiters\.com/{NAME}", rf"api\.smartrecruiters\.com/v1/companies/{NAME}"),
    careers="https://careers.smartrecruiters.com/<name>",
    listing="https://api.smartrecruiters.com/v1/companies/<name>/postings?limit=100&offset=0",
    robots_allowed=False,
    job_url=r"smartrecruiters\.com/[^/]+/(\d{6,})",
    items="content",
    signature="releasedDate",
    fields=_FIELDS | {"detail": "/v1/companies/<name>/postings/{id}"},
    paging={"offset": "offset", "total": "totalFound"},
    detail="jobAd && @",
    detail_fields=_FIELDS | {"text": "jobAd.sections.*.[title, text][]"},
    unknown_is_empty=True,
    unknown_hint="it gives the same reply for a company with no open jobs, so check the name",
)
