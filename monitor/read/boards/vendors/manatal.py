"""Manatal."""

from monitor.read.boards.board import NAME, SUBDOMAIN, Board

MANATAL = Board(
    name="Manatal",
    domains=("careers-page.com",),
    urls=(rf"(?:www\.)?careers-page\.com/(?:api/v1\.0/c/)?{NAME}", rf"{SUBDOMAIN}\.careers-page\.com"),
    careers="https://www.careers-page.com/<name>",
    job_url=r"careers-page\.com/[^/]+/job/(\w+)",
    listing="https://www.careers-page.com/api/v1.0/c/<name>/jobs/",
    items="results",
    fields={
        "id": "hash",
        "title": "position_name",
        "url": "/<name>/job/{hash}",
        "text": "description",
        "location": "location_display || {city: city, state: state, country: country}",
        "remote": "is_remote",
        "salary_min": "is_salary_visible && salary_min",
        "salary_max": "is_salary_visible && salary_max",
        "salary_currency": "currency_code",
    },
    paging={"next": "next", "total": "count"},
)
