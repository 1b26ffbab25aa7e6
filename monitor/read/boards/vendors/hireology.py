"""Hireology."""

from monitor.read.boards.board import NAME, SUBDOMAIN, Board

HIREOLOGY = Board(
    name="Hireology",
    domains=("hireology.com", "hireology.careers"),
    urls=(
        rf"(?:careers\.hireology\.com|api\.hireology\.com/v2/public/careers)/{NAME}",
        rf"{SUBDOMAIN}\.hireology\.careers",
    ),
    careers="https://careers.hireology.com/<name>",
    job_url=r"hireology\.com/[^/]+/(\d+)",
    listing="https://api.hireology.com/v2/public/careers/<name>?page_size=100&page=1",
    items="data",
    fields={
        "id": "id",
        "title": "name",
        "url": "career_site_url",
        "published": "created_at",
        "text": "job_description",
        "company": "organization.name",
        "location": "locations[].{city: city, state: state}",
        "remote": "remote",
    },
    paging={"page": "page", "total": "count"},
)
