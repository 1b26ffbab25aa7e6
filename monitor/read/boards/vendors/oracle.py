"""Oracle HCM. The site in a careers URL may be a name, and then only its page says which number the API wants."""

from monitor.read.boards.board import LANGUAGE, Board

_HOST = r"(?P<api>(?P<name>[\w-]+)\.fa\.(?:[\w-]+\.)?oraclecloud\.(?:com|eu))(?::443)?"
_SITE = r"/sites/(?P<site>(?P<number>CX(?:_\d+)?(?![\w-]))|[\w.-]+)"
_API = "https://<api>/hcmRestApi/resources/latest/recruitingCEJobRequisition"
_FIELDS = {
    "id": "Id",
    "title": "Title",
    "location": "[PrimaryLocation, secondaryLocations[].Name][]",
    "department": "Department",
    "remote": "WorkplaceTypeCode && WorkplaceTypeCode == 'ORA_REMOTE'",
}

ORACLE = Board(
    name="Oracle HCM",
    domains=("oraclecloud.com", "oraclecloud.eu"),
    urls=(
        rf"{_HOST}(?P<folder>/hcmUI/CandidateExperience(?:/{LANGUAGE})?){_SITE}",
        rf"{_HOST}/hcmRestApi/resources/[\w.]+/recruitingCEJobRequisitions\?.*siteNumber(?:=|%3D)"
        r"(?P<site>(?P<number>\w+))",
    ),
    custom_paths=(rf"(?P<folder>(?:/hcmUI/CandidateExperience)?(?:/{LANGUAGE})?){_SITE}",),
    signs=(b"data-sitenumber",),
    defaults={"folder": "/hcmUI/CandidateExperience/en"},
    careers="<origin><folder>/sites/<site>/jobs",
    job_url=r"//([\w.-]+)/.*sites/[^/]+/job/(\w+)",
    token_page="<origin><folder>/sites/<site>/jobs",
    tokens={"number": r'data-sitenumber="(\w+)"', "api": r'data-apibaseurl="https://([\w.-]+)'},
    listing=f"{_API}s?onlyData=true&expand=requisitionList.secondaryLocations"
    "&finder=findReqs;siteNumber=<number>,limit=200,offset=0,sortBy=POSTING_DATES_DESC",
    items="items[0].TotalJobsCount != null && (items[0].requisitionList || `[]`)",
    fields=_FIELDS
    | {
        "url": "<origin><folder>/sites/<site>/job/{Id}",
        "detail": f"{_API}Details?onlyData=true&expand=all&finder=ById;Id=%22{{Id}}%22,siteNumber=<number>",
        "published": "PostedDate",
        "deadline": "PostingEndDate",
        "summary": "ShortDescriptionStr",
    },
    paging={"offset": "offset", "total": "items[0].TotalJobsCount"},
    window=10_000,
    detail="items[0].ExternalDescriptionStr != null && items[0]",
    detail_fields=_FIELDS
    | {
        "published": "ExternalPostedStartDate",
        "text": "[ExternalDescriptionStr, ExternalResponsibilitiesStr, ExternalQualificationsStr]",
    },
)
