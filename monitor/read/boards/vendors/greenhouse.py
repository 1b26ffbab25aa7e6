"""Greenhouse. One API host serves the boards of every region."""

from msgspec.structs import replace

from monitor.read.boards.board import NAME, QUERY, Board, hundredths

_FIELDS = {
    "id": "id",
    "title": "title",
    "url": "absolute_url",
    "published": "first_published",  # `updated_at` is left out, because a bulk edit moves it on every job
    "deadline": "application_deadline",
    "text": "content",
    "company": "company_name",
    "location": "location.name",
    "department": "departments[].name",
    "salary_min": hundredths("pay_input_ranges[0].min_cents"),
    "salary_max": hundredths("pay_input_ranges[0].max_cents"),
    "salary_currency": "pay_input_ranges[0].currency_type",
    "salary_period": "pay_input_ranges[0].title",
}
_DOMAIN = r"(?:\.(?:eu|anz))?\.greenhouse\.io"
_API = rf"(?:boards-api|api){_DOMAIN}/v1/boards/{NAME}"
_EMBED = rf"(?:job-)?boards{_DOMAIN}/embed/job_board(?:/js)?/?{QUERY}for={NAME}"
_APPLICATION = rf"(?:job-)?boards{_DOMAIN}/embed/job_app/?{QUERY}for={NAME}"

# The largest boards pass 40 MB with their text. Without it, each new job's text is one more request.
_BRIEF = Board(
    name="Greenhouse",
    variant="brief",
    domains=("greenhouse.io", "gh_jid="),
    urls=(rf"(?:job-)?boards{_DOMAIN}/{NAME}", _EMBED, _APPLICATION, _API),
    careers="https://job-boards.greenhouse.io/<name>",
    listing="https://boards-api.greenhouse.io/v1/boards/<name>/jobs?pay_transparency=true",
    job_url=r"(?:[?&]gh_jid=|greenhouse\.io/(?:[^/]+/jobs/|embed/job_app\?(?:.*&)?token=))(\d+)",
    embeds=(_EMBED, _API),
    embed_anchor="grnhse_app",
    items="jobs",
    signature="absolute_url",
    fields=_FIELDS | {"detail": "/v1/boards/<name>/jobs/{id}?pay_transparency=true"},
    paging={"total": "meta.total"},
    detail="absolute_url && @",
    detail_fields=_FIELDS,
)
GREENHOUSE = replace(
    _BRIEF, variant="", listing=f"{_BRIEF.listing}&content=true", fallback=_BRIEF, falls_back_on="too large"
)
