"""Eightfold. An employer has one of two APIs, and the other answers 403. Both want the employer's own domain."""

from msgspec.structs import replace

from monitor.read.boards.board import END, SUBDOMAIN, Board

_DOMAIN = r"[?&;]domain=(?P<domain>[\w.-]+)"
_PATHS = rf"(?:/careers\b|/api/(?:pcsx|apply)/|{END})(?=(?:.*{_DOMAIN})?)"
_FIELDS = {
    "id": "id",
    "title": "name",
    "published": "postedTs || t_create",
    "location": "locations || location",
    "department": "department",
    "remote": "workLocationOption || work_location_option",
}

_OLDER = Board(
    name="Eightfold",
    variant="older API",
    domains=("eightfold.ai",),
    urls=(rf"{SUBDOMAIN}\.eightfold\.ai{_PATHS}",),
    custom_paths=(_PATHS,),
    signs=(b'id="pcsx-data"', b'id="smartApplyData"'),
    signature="positionUrl || canonicalPositionUrl",
    careers="<origin>/careers",
    job_url=r"/careers/job/(\d+)",
    token_page="<origin>/careers/sitemap.xml",
    tokens={"domain": _DOMAIN},
    listing="<origin>/api/apply/v2/jobs?domain=<domain>&start=0&num=10",
    filters=("query", "location"),
    items="not_null(data.positions, positions)",
    fields=_FIELDS | {"url": "/careers/job/{id}"},
    paging={"offset": "start", "total": "data.count || count"},
    detail="data.jobDescription && data.positionUrl && data",
    detail_fields=_FIELDS | {"text": "jobDescription"},
)
EIGHTFOLD = replace(
    _OLDER,
    variant="",
    listing="<origin>/api/pcsx/search?domain=<domain>&query=&location=&start=0",
    fields=_OLDER.fields | {"detail": "/api/pcsx/position_details?position_id={id}&domain=<domain>"},
    fallback=_OLDER,
    falls_back_on="forbidden",
)
