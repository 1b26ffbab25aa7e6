"""Teamtailor. Its JSON feed has the pay; its RSS feed has the department and the remote flag."""

from monitor.read.boards.board import END, LOCALE, SUBDOMAIN, Board

_HOST = rf"(?P<host>{SUBDOMAIN}(?:\.\w+)?\.teamtailor\.com)"
_JOB = r"/jobs/(\d+)"

TEAMTAILOR_RSS = Board(
    name="Teamtailor",
    domains=("teamtailor.com",),
    urls=(rf"{_HOST}/{LOCALE}jobs\.rss",),
    listing="https://{host}/jobs.rss?offset=0&per_page=100",
    job_url=_JOB,
    items="rss.channel && to_array(rss.channel.item || `[]`)",
    signature="remoteStatus",
    company="rss.channel.title",
    fields={
        "id": "guid",
        "title": "title",
        "url": "link",
        "published": "pubDate",
        "text": "description",
        "location": "to_array(locations.location)[].[name, {city: city, country: country}][]",
        "department": "department",
        "remote": "remoteStatus",
    },
    paging={"offset": "offset"},
)

TEAMTAILOR = Board(
    name="Teamtailor",
    domains=("teamtailor.com",),
    urls=(rf"{_HOST}(?:/{LOCALE}jobs\b|/[a-z]{{2}}(?:-[a-z]{{2}})?{END}|{END})",),
    listing="https://{host}/jobs.json",
    job_url=_JOB,
    items="items",
    signature="_jobposting",
    company="title",
    fields={
        "id": "id",
        "title": "title",
        "url": "url",
        "published": "date_published",
        "text": "content_html",
        "schema": "_jobposting",
    },
    paging={"next": "next_url"},
)
