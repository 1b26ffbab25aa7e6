"""BambooHR, through the undocumented API behind its careers pages."""

from monitor.read.boards.board import END, SUBDOMAIN, Board

_FIELDS = {
    "title": "jobOpeningName",
    "location": "[location, atsLocation]",  # a remote job has only the second
    "department": "departmentLabel",
    "remote": "locationType && locationType == '1'",  # `isRemote` is null even for remote jobs
}

BAMBOOHR = Board(
    name="BambooHR",
    domains=("bamboohr.com",),
    urls=(rf"{SUBDOMAIN}\.bamboohr\.com(?:/careers\b|/jobs\b|{END})",),
    careers="https://<name>.bamboohr.com/careers",
    listing="https://<name>.bamboohr.com/careers/list",
    job_url=r"//([\w-]+)\.bamboohr\.com/(?:careers/|jobs/view\.php\?id=)(\d+)",
    embeds=(rf"//{SUBDOMAIN}\.bamboohr\.com/js/(?:embed\.js|jobs2\.php)",),
    embed_anchor="BambooHR",
    items="result",
    signature="jobOpeningName",
    fields=_FIELDS | {"id": "id", "url": "/careers/{id}", "detail": "/careers/{id}/detail"},
    paging={"total": "meta.totalCount"},
    detail="result.jobOpening",
    detail_fields=_FIELDS
    | {"url": "jobOpeningShareUrl", "published": "datePosted", "text": "description", "salary": "compensation"},
    unknown_redirect=r"//(?:www\.)?bamboohr\.com",
)
