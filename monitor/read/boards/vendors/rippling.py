"""Rippling. A job comes once for each of its places, and its text is only on its own page."""

from monitor.read.boards.board import LOCALE, NAME, UUID, Board

_API = rf"api\.rippling\.com/platform/api/ats/v1/board/{NAME}"

RIPPLING = Board(
    name="Rippling",
    domains=("rippling.com",),
    urls=(rf"ats\.rippling\.com/(?:{LOCALE}(?!jobs\b))?(?:embed/)?{NAME}", _API),
    careers="https://ats.rippling.com/<name>/jobs",
    listing="https://api.rippling.com/platform/api/ats/v1/board/<name>/jobs",
    job_url=rf"/jobs/{UUID}",
    embeds=(_API,),
    items="@",
    signature="workLocation",
    fields={
        "id": "uuid",
        "title": "name",
        "url": "url",
        "location": "workLocation.label",
        "department": "department.label",
    },
)
