"""Avature. Its Next link leads on past the end, so pages are counted."""

import re
from typing import Any

from monitor.model import Document
from monitor.read.boards.board import ALL, LANGUAGE, SUBDOMAIN, Board
from monitor.read.boards.html_list import ROW_FIELDS, HtmlList

_PORTAL = rf"(?P<site>(?:/{LANGUAGE})?/[\w-]+)/(?:SearchJobs(?P<keyword>/[\w%+-]+)?|JobDetail)"
_LIST = HtmlList(
    link=r"/JobDetail(?:/[^/?#]+/|/|\?jobId=)(\d+)(?![\w-])",
    facts={"location": "[class*=ocation]", "subtitle": "[class*=subtitle]"},
    frame=r"list-controls|article--result",
    total=".list-controls__text__legend",
)
_AFTER_THE_PLACE = re.compile(r"\W*(?:\b(?:Ref|Req|Job ID|Posted)\b|[•|]|#\d).*", re.I)


def _rows(document: Document) -> Any:
    """Where no element is marked as the place, it leads the subtitle: "Charlotte , NC , USA , Ref #22821"."""
    data = _LIST(document)
    for row in data["rows"] if data else ():
        row["location"] = row["location"] or _AFTER_THE_PLACE.sub("", row["subtitle"] or "").replace(" ,", ",")
    return data


AVATURE = Board(
    name="Avature",
    domains=("avature.net",),
    urls=(rf"{SUBDOMAIN}\.avature\.net{_PORTAL}",),
    custom_paths=(_PORTAL,),
    signs=(b"avature.portal.",),
    careers="<origin><site>/SearchJobs<keyword>",
    job_url=r"//([\w.-]+)/.*/JobDetail/(?:[^/?#]+/)?(\d+)(?![\w-])",
    listing="<origin><site>/SearchJobs<keyword>/?jobOffset=0",
    filters=ALL,
    load=_rows,
    items="rows",
    fields=ROW_FIELDS,
    paging={"offset": "jobOffset", "total": "total"},
    window=2000,
)
