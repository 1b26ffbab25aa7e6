"""Personio, through the XML feed that an employer may switch on."""

from urllib.parse import parse_qs, urlencode, urlsplit

from monitor.model import Request, Source
from monitor.read.boards.board import SUBDOMAIN, Board


def _request(listing: str, pasted: str, source: Source) -> Request:
    language = parse_qs(urlsplit(pasted).query).get("language")
    return Request(f"{listing}?{urlencode({'language': language[0]})}" if language else listing)


PERSONIO = Board(
    name="Personio",
    domains=("jobs.personio.",),
    urls=(rf"{SUBDOMAIN}\.jobs\.personio\.(?P<ending>de|com)(?:[/?#]|$)",),
    listing="https://{name}.jobs.personio.{ending}/xml",
    request=_request,
    job_url=r"/job/(\d+)",
    items="contains(keys(@), 'workzag-jobs') && to_array(\"workzag-jobs\".position || `[]`)",
    signature="office",
    fields={
        "id": "id",
        "title": "name",
        "url": "/job/{id}",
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
    unknown_hint='check the name; if it is right, the employer\'s XML feed is off, so set kind = "list"',
)
