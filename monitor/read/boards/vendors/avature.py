"""Avature. Its Next link leads on past the end, so pages are counted."""

from monitor.read.boards.board import ALL, LANGUAGE, SUBDOMAIN, Board
from monitor.read.boards.html_list import ROW_FIELDS, HtmlList

_PORTAL = rf"(?P<site>(?:/{LANGUAGE})?/[\w-]+)/(?:SearchJobs(?P<keyword>/[\w%+-]+)?|JobDetail)"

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
    load=HtmlList(
        link=r"/JobDetail(?:/[^/?#]+/|/|\?jobId=)(\d+)(?![\w-])",
        facts={"location": "[class*=ocation]"},
        frame=r"avature\.portal\.|list-controls",
        total="[class*=list-controls][class*=legend], [class*=PaginationLegend]",
    ),
    items="rows",
    fields=ROW_FIELDS,
    paging={"offset": "jobOffset", "total": "total"},
    window=2000,
)
