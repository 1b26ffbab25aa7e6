"""Breezy. A job's text is only on its own page."""

from monitor.read.boards.board import END, SUBDOMAIN, Board

BREEZY = Board(
    name="Breezy",
    domains=("breezy.hr",),
    urls=(rf"{SUBDOMAIN}\.breezy\.hr(?:/json\b|/p/|/embed\b|{END})",),
    listing="https://<name>.breezy.hr/json",
    job_url=r"/p/([0-9a-f]{12,})",
    items="@",
    signature="friendly_id",
    fields={
        "id": "id",
        "title": "name",
        "url": "url",
        "published": "published_date",
        "company": "company.name",
        "location": "[location.name, locations[].name][]",
        "department": "department",
        "remote": "locations[?is_remote] && `true` || location.is_remote",
        "salary": "salary",
    },
    unknown_redirect=r"//(?:www\.)?breezy\.hr",
)
