"""Workable, through its widget: one request and no daily quota. A job comes once for each of its places."""

from monitor.read.boards.board import END, NAME, SUBDOMAIN, Board

_API = rf"(?:apply|www)\.workable\.com/api/(?:v\d/)?(?:widget/)?accounts/{NAME}"

WORKABLE = Board(
    name="Workable",
    domains=("workable.com",),
    urls=(rf"apply\.workable\.com/{NAME}", _API, rf"{SUBDOMAIN}\.workable\.com(?:/j/|/jobs\b|{END})"),
    listing="https://apply.workable.com/api/v1/widget/accounts/{name}?details=true",
    job_url=r"workable\.com/(?:[^/]+/)?j/(\w+)",
    embeds=(r"whr_embed\(\s*(?P<name>\d+)", _API),
    embed_anchor="whr_embed_hook",
    items="jobs",
    signature="shortcode",
    company="name",
    fields={
        "id": "shortcode",
        "title": "title",
        "url": "url",
        "published": "published_on",
        "text": "description",
        "location": "locations[?!hidden] || {city: city, state: state, country: country}",
        "department": "department",
        "remote": "telecommuting",
    },
)
