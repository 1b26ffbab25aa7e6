"""Workable, through its widget: one request and no daily quota. A job comes once for each of its places."""

from msgspec.structs import replace

from monitor.read.boards.board import END, NAME, SUBDOMAIN, Board

_API = rf"(?:apply|www)\.workable\.com/api/(?:v\d/)?(?:widget/)?accounts/{NAME}"

_BRIEF = Board(
    name="Workable",
    variant="brief",
    domains=("workable.com",),
    urls=(rf"apply\.workable\.com/{NAME}", _API, rf"{SUBDOMAIN}\.workable\.com(?:/j/|/jobs\b|{END})"),
    careers="https://apply.workable.com/<name>/",
    listing="https://apply.workable.com/api/v1/widget/accounts/<name>",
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
WORKABLE = replace(
    _BRIEF, variant="", listing=f"{_BRIEF.listing}?details=true", fallback=_BRIEF, falls_back_on="too large"
)
