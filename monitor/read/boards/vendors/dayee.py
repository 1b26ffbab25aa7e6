"""Dayee (大易), or hotjob. Each type of hiring is a list of its own."""

from typing import Any
from urllib.parse import urlsplit

from msgspec.structs import replace

from monitor.model import Reading, Request
from monitor.read.api.parameters import parameters, with_parameter
from monitor.read.api.paths import search
from monitor.read.boards.board import END, SUBDOMAIN, Board
from monitor.read.values import number

_TYPES = {"social": "2", "school": "1", "interns": "12", "overseas": "13"}  # by the name of the type's page
_KEY = r"(?P<key>SU[0-9a-f]{24})"
_PATH = rf"/{_KEY}/(?:pb/(?P<page>{'|'.join(_TYPES)})\.html)?"
_API = "/wecruit/positionInfo/listPosition"
_FIELDS = {"id": "postId", "title": "postName", "published": "publishDate", "department": "department"}


def _first_type(parts: dict[str, str]) -> dict[str, str]:
    page = parts.get("page", "").lower()
    return {"type": _TYPES.get(page, _TYPES["social"]), "landing": page or "index"}


def _turn(reading: Reading, request: Request, data: Any) -> Reading:
    """A type's own page watches that type. Any other URL watches them all, one after another."""
    sent, types = parameters(request), list(_TYPES.values())
    page, kind = int(sent.get("currentPage", 1)), sent.get("recruitType")
    pages, total = (int(number(search(f"data.pageForm.{key}", data)) or 0) for key in ("totalPage", "dataCount"))
    following = None
    if page < pages:
        following = with_parameter(request, "currentPage", page + 1)
    elif kind in types[:-1] and not request.tenant.get("page"):
        kind = types[types.index(kind) + 1]
        following = with_parameter(with_parameter(request, "currentPage", 1), "recruitType", kind)
        following = replace(following, tenant=request.tenant | {"type": kind})
    return replace(reading, next=following, total=total if page == 1 else 0)


def detail_request(url: str) -> Request | None:
    """A job's text is asked for with a form."""
    if f"{_API}Detail/SU" not in url:
        return None
    address = urlsplit(url)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    return Request(address._replace(query="").geturl(), "POST", address.query.encode(), headers)


DAYEE = Board(
    name="Dayee",
    domains=("hotjob.cn",),
    urls=(rf"[\w.-]+{_PATH}", rf"[\w.-]+{_API}/{_KEY}", rf"(?!wecruit\.)(?P<host>{SUBDOMAIN}\.hotjob\.cn){END}"),
    custom_paths=(_PATH,),
    signs=(b"<",),  # the path is sign enough
    derive=_first_type,
    careers="<origin>/<key>/pb/<landing>.html",
    job_url=r"[?&]postId=([0-9a-f]{24})",
    token_page="<origin>/wecruit/common/getSLD",
    token_form="sld=<host>",
    tokens={"key": f"/{_KEY}"},
    listing=f"<origin>{_API}/<key>",
    body="isFrompb=true&recruitType=<type>&pageSize=50&currentPage=1",
    items="state == '200' && data.pageForm && (data.pageForm.pageData || `[]`)",
    fields=_FIELDS
    | {
        "url": "/<key>/pb/posDetail.html?postId={postId}&postType=<type>",
        "detail": f"{_API}Detail/<key>?postId={{postId}}",
        "location": "workPlaceList[].name || workPlaceStr",
    },
    amend=_turn,
    detail="data.postName && data",
    detail_fields=_FIELDS | {"text": "[workContent, serviceCondition]", "location": "workPlaceList[].name"},
    timezone="Asia/Shanghai",
)
