"""Personio, through the XML feed that an employer may switch on."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

from monitor.read.api.paths import search
from monitor.read.boards.board import SUBDOMAIN, Board

PERSONIO = Board(
    name="Personio",
    domains=("jobs.personio.de", "jobs.personio.com"),
    urls=(rf"{SUBDOMAIN}\.jobs\.personio\.(?P<ending>de|com)(?:[/?#]|$)",),
    listing="https://<name>.jobs.personio.<ending>/xml",
    filters=("language",),
    job_url=r"/job/(\d+)",
    items="contains(keys(@), 'workzag-jobs') && to_array(\"workzag-jobs\".position || `[]`)",
    signature="office",
    fields={
        "id": "id",
        "title": "name",
        "url": "/job/{id}",
        "detail": "/xml?language=en#{id}",  # a job in another language than the board's comes without its text
        "published": "createdAt",
        "text": "to_array(jobDescriptions.jobDescription)[].[name, value][]",
        "company": "subcompany",
        "location": "[office, additionalOffices.office][]",
        "department": "department",
        "salary_min": "salaryInformation.min",
        "salary_max": "salaryInformation.max",
        "salary_currency": "salaryInformation.currencyCode",
        "salary_period": "salaryInformation.type",
    },
    unknown_redirect=r"//(?:www\.)?personio\.",
    unknown_hint='check the name; if it is right, the employer\'s XML feed is off, so set kind = "list"',
)


def translation(url: str, rows: list[Any]) -> tuple[Any, dict[str, str]]:
    """The row that a detail URL names in the English or the German feed, and fields that say where to ask next."""
    asked = urlsplit(url)
    row = next((row for row in rows if search("id", row) == asked.fragment), None)
    following = "/xml?language=de#{id}" if parse_qs(asked.query).get("language") == ["en"] else "/job/{id}"
    return row, PERSONIO.fields | {"detail": following}
