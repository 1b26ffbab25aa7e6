"""Gupy, in Brazil. Its careers page holds every job."""

from monitor.read.boards.board import END, SUBDOMAIN, Board
from monitor.read.boards.replies import NEXT_DATA

GUPY = Board(
    name="Gupy",
    domains=("gupy.io",),
    urls=(rf"(?!portal\.){SUBDOMAIN}\.gupy\.io(?:/jobs?/|{END})",),
    job_url=r"gupy\.io/jobs/(\d+)",
    listing="<origin>/",
    load=NEXT_DATA,
    items="props.pageProps.jobs",
    fields={
        "id": "id",
        "title": "title",
        "url": "/jobs/{id}",
        "location": "workplace.address",
        "department": "department",
        "remote": "workplace.workplaceType",
    },
)
