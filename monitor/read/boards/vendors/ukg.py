"""UKG Pro, once UltiPro, and UKG Ready. UKG Pro's robots.txt forbids its listing, and a check says so."""

from monitor.read.boards.board import UUID, Board
from monitor.read.boards.replies import json_after

_BOARD = "<origin>/<name>/JobBoard/<site>"
_ADDRESS = "{city: Address.City, state: Address.State.Name, country: Address.Country.Name}"
_FIELDS = {
    "id": "Id",
    "title": "Title",
    "published": "PostedDate",
    "location": f"Locations[].[LocalizedDescription, {_ADDRESS}][]",
    "department": "JobCategoryName",
    "remote": "JobLocationType != null && to_string(JobLocationType == `2`) || null",
}
_NEWEST_FIRST = {"Value": "postedDateDesc", "PropertyName": "PostedDate", "Ascending": False}

UKG_PRO = Board(
    name="UKG Pro",
    domains=("ultipro.com", "ultipro.ca", "rec.pro.ukg.net"),
    urls=(rf"[\w.-]+/(?P<name>\w+)/JobBoard/(?P<site>{UUID})",),
    careers=_BOARD,
    job_url=rf"opportunityId={UUID}",
    listing=f"{_BOARD}/JobBoardView/LoadSearchResults",
    body={"opportunitySearch": {"Top": 50, "Skip": 0, "QueryString": "", "OrderBy": [_NEWEST_FIRST], "Filters": []}},
    load=json_after(r"CandidateOpportunityDetail\("),
    items="opportunities",
    fields=_FIELDS | {"url": f"{_BOARD}/OpportunityDetail?opportunityId={{Id}}", "summary": "BriefDescription"},
    paging={"offset": "opportunitySearch.Skip", "total": "totalCount"},
    detail="RequisitionNumber && Description && @",
    detail_fields=_FIELDS | {"text": "Description"},
)

_REQUISITIONS = "<origin>/ta/rest/ui/recruitment/companies/%7C<name>/job-requisitions"
_READY_FIELDS = {
    "id": "id",
    "title": "job_title",
    "location": "location",
    "remote": "is_remote_job",
    "salary_min": "base_pay_from",
    "salary_max": "base_pay_to",
    "salary_period": "base_pay_frequency",
}

UKG_READY = Board(
    name="UKG Ready",
    domains=("saashr.com", "entertimeonline.com", "mykronos.com"),
    urls=(r"[\w.-]+/ta/(?P<name>[\w-]+)\.careers",),
    careers="<origin>/ta/<name>.careers",
    job_url=r"/ta/([\w-]+)\.careers\?(?:.*&)?ShowJob=(\d+)",
    listing=f"{_REQUISITIONS}?offset=1&size=200",
    items="job_requisitions",
    fields=_READY_FIELDS | {"url": "/ta/<name>.careers?ShowJob={id}", "detail": f"{_REQUISITIONS}/{{id}}"},
    paging={"page": "offset", "total": "_paging.total"},  # its "offset" counts pages
    detail="job_title && job_description && @",
    detail_fields=_READY_FIELDS | {"text": "[job_description, job_requirement]"},
    unknown_reply=b"Company not found",
)
