"""Lever. A company is on either the global or the EU instance, and its name is case-sensitive."""

from monitor.read.boards.board import NAME, UUID, Board

_API = rf"api(?P<region>\.eu)?\.lever\.co/v0/postings/{NAME}"

LEVER = Board(
    name="Lever",
    domains=("lever.co",),
    urls=(rf"jobs(?P<region>\.eu)?\.lever\.co/{NAME}", _API),
    careers="https://jobs<region>.lever.co/<name>",
    listing="https://api<region>.lever.co/v0/postings/<name>?mode=json",
    filters=("location", "department", "team", "commitment"),
    job_url=rf"lever\.co/[^/]+/{UUID}",
    embeds=(_API, rf"(?P<region>)leverJobsOptions\s*=\s*\{{\s*accountName\s*:\s*['\"]{NAME}"),
    embed_anchor="lever-jobs-container",
    items="@",
    signature="hostedUrl",
    fields={
        "id": "id",
        "title": "text",
        "url": "hostedUrl",
        "published": "createdAt",
        "text": "[description, lists[].[text, content][], salaryDescription, additional][]",
        "location": "[categories.location, categories.allLocations][]",
        "department": "categories.department || categories.team",
        "remote": "workplaceType",
        "salary_min": "salaryRange.min",
        "salary_max": "salaryRange.max",
        "salary_currency": "salaryRange.currency",
        "salary_period": "salaryRange.interval",
    },
    unknown_hint="check the name and its capitals, and whether the careers URL is on jobs.eu.lever.co",
)
