"""Zoho Recruit. Its careers page holds every job in a hidden field."""

from monitor.read.boards.board import END, SUBDOMAIN, Board
from monitor.read.boards.replies import json_at

_SITE = r"/jobs/(?P<site>[\w-]+)"

ZOHO = Board(
    name="Zoho Recruit",
    domains=tuple(f"zohorecruit.{ending}" for ending in ("com", "eu", "in", "com.au", "ca", "jp")),
    urls=(rf"{SUBDOMAIN}\.zohorecruit\.[\w.]+(?:{_SITE}|(?:/careers)?{END})",),
    custom_paths=(_SITE,),
    signs=(b"Posting_Title",),
    defaults={"site": "Careers"},
    careers="<origin>/jobs/<site>",
    job_url=r"/jobs/[\w-]+/(\d{12,})",
    listing="<origin>/jobs/<site>",
    load=json_at("//input[@id='jobs']/@value"),
    items="[?Publish != `false`]",
    fields={
        "id": "id",
        "title": "Posting_Title || Job_Opening_Name",
        "url": "/jobs/<site>/{id}",
        "published": "Date_Opened",
        "text": "Job_Description",
        "location": "{city: City, state: State, country: Country}",
        "remote": "Remote_Job",
        "salary": "Salary",
    },
)
