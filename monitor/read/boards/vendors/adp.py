"""ADP's two products: Workforce Now and MyJobs."""

from typing import Any

from msgspec.structs import replace

from monitor.model import Reading, Request
from monitor.read.api.parameters import parameters, with_parameter
from monitor.read.boards.board import NAME, UUID, Board

_PAGE_SIZE = 20
_CENTRE = "cid=<name>&ccId=<site>&lang=<language>"
_CAREERS = f"<origin>/mascsr/default/mdf/recruitment/recruitment.html?{_CENTRE}"
_API = "<origin>/mascsr/default/careercenter/public/events/staffing/v1/job-requisitions"
_ADDRESS = "address.{city: cityName, state: countrySubdivisionLevel1.codeValue, country: country.longName}"
_FIELDS = {
    "id": "itemID",
    "title": "requisitionTitle",
    "published": "postDate",
    "location": f"requisitionLocations[].[nameCode.shortName || {_ADDRESS}][]",
    "salary_min": "payGradeRange.minimumRate.amountValue",
    "salary_max": "payGradeRange.maximumRate.amountValue",
    "salary_currency": "payGradeRange.minimumRate.currencyCode",
    "salary_period": "customFieldGroup.codeFields[?nameCode.codeValue == 'SalaryType'] | [0].shortName",
}


def _ask_past_a_full_page(reading: Reading, request: Request, data: Any) -> Reading:
    """Reports differ on whether `$skip` counts from 0 or from 1. If from 1, the total is reached one job early."""
    if reading.next or len(reading.row_hashes) < _PAGE_SIZE:
        return reading
    skip = int(parameters(request).get("$skip", 0)) + _PAGE_SIZE
    return replace(reading, next=with_parameter(request, "$skip", skip))


WORKFORCE_NOW = Board(
    name="ADP Workforce Now",
    domains=("workforcenow.adp.com", "workforcenow.cloud.adp.com"),
    urls=(
        rf"[\w.]+/(?:mascsr|jobs)/(?=.*[?&]cid=(?P<name>{UUID}))"
        r"(?=(?:.*[?&]ccId=(?P<site>\w+))?)(?=(?:.*[?&]lang=(?P<language>\w+))?)",
    ),
    defaults={"site": "19000101_000001", "language": "en_US"},
    careers=_CAREERS,
    job_url=r"^(?=.*[?&]cid=([\w-]+)).*[?&]jobId=(\w+)",
    listing=f"{_API}?{_CENTRE}&locale=<language>&$top={_PAGE_SIZE}&$skip=0",
    items="jobRequisitions",
    fields=_FIELDS | {"url": f"{_CAREERS}&jobId={{itemID}}", "detail": f"{_API}/{{itemID}}?{_CENTRE}"},
    paging={"offset": "$skip", "total": "meta.totalNumber"},
    amend=_ask_past_a_full_page,
    detail="requisitionDescription && @",
    detail_fields=_FIELDS | {"text": "requisitionDescription"},
)

_SEARCH = "myadp_prefix/mycareer/public/staffing/v1/job-requisitions/apply-custom-filters"
_SELECTED = "reqId,jobTitle,publishedJobTitle,jobDescription,jobQualifications,postingDate,requisitionLocations"

MYJOBS = Board(
    name="ADP MyJobs",
    domains=("myjobs.adp.com",),
    urls=(rf"myjobs\.adp\.com/(?:public/staffing/v1/career-site/)?{NAME}",),
    custom_paths=(f"/{_SEARCH}",),  # this address names no employer, but each of its rows does
    signature="careerSiteDomains",
    defaults={"name": "{careerSiteDomains[0]}"},
    careers="https://myjobs.adp.com/<name>",
    job_url=r"[?&]reqId=(\d+)",
    token_page="https://myjobs.adp.com/public/staffing/v1/career-site/<name>",
    tokens={"token": r'"myJobsToken"\s*:\s*"([!#-~]+)"', "organisation": r'"orgoid"\s*:\s*"(\w+)"'},
    listing=f"https://my.adp.com/{_SEARCH}?$orderby=postingDate%20desc&$select={_SELECTED}&$top=50&$skip=0",
    headers={"myjobstoken": "<token>", "orgoid": "<organisation>", "rolecode": "manager"},  # as the public page sends
    items="jobRequisitions",
    fields={
        "id": "reqId",
        "title": "publishedJobTitle || jobTitle",
        "url": "https://myjobs.adp.com/<name>/cx/job-details?reqId={reqId}",
        "published": "postingDate",
        "text": "[jobDescription, jobQualifications]",
        "location": f"requisitionLocations[].{_ADDRESS}",
    },
    paging={"offset": "$skip", "total": "count"},
    unknown_statuses=(400, 404),
)
