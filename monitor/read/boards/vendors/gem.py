"""Gem."""

from monitor.read.boards.board import NAME, Board

GEM = Board(
    name="Gem",
    domains=("gem.com",),
    urls=(rf"(?:jobs\.gem\.com|api\.gem\.com/job_board/v0)/{NAME}",),
    careers="https://jobs.gem.com/<name>",
    job_url=r"jobs\.gem\.com/[^/]+/([\w=-]{7,})",
    listing="https://api.gem.com/job_board/v0/<name>/job_posts/",
    items="@",
    fields={
        "id": "id",
        "title": "title",
        "url": "absolute_url",
        "published": "first_published_at",
        "text": "content",
        "location": "location.name",
        "department": "departments[].name",
        "remote": "location_type",
    },
)
