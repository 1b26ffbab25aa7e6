"""Greenhouse. Boards in the EU are served by the same API host."""

from monitor.read.boards.board import NAME, Board

_FIELDS = {
    "id": "id",
    "title": "title",
    "url": "absolute_url",
    "published": "first_published",
    "text": "content",
    "company": "company_name",
    "location": "location.name",
    "department": "departments[].name",
}
_API = rf"(?:boards-api|api)(?:\.eu)?\.greenhouse\.io/v1/boards/{NAME}"
_EMBED = rf"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/embed/job_board(?:/js)?/?\?(?:[^#\s]{{0,200}}&)?for={NAME}"

GREENHOUSE = Board(
    name="Greenhouse",
    domains=("greenhouse.io", "gh_jid="),
    urls=(rf"(?:job-)?boards(?:\.eu)?\.greenhouse\.io/{NAME}", _EMBED, _API),
    listing="https://boards-api.greenhouse.io/v1/boards/{name}/jobs?content=true",
    job_url=r"(?:[?&]gh_jid=|greenhouse\.io/(?:[^/]+/jobs/|embed/job_app\?(?:.*&)?token=))(\d+)",
    embeds=(_EMBED, _API),
    embed_anchor="grnhse_app",
    items="jobs",
    signature="absolute_url",
    # `updated_at` is left out, because a bulk edit moves it on every job.
    fields=_FIELDS | {"detail": "/v1/boards/<name>/jobs/{id}?pay_transparency=true"},
    paging={"total": "meta.total"},
    detail="absolute_url && @",
    detail_fields=_FIELDS
    | {
        # JMESPath cannot divide, so cents become units by way of an exponent.
        "salary_min": "join('', [to_string(pay_input_ranges[0].min_cents), 'e-2'])",
        "salary_max": "join('', [to_string(pay_input_ranges[0].max_cents), 'e-2'])",
        "salary_currency": "pay_input_ranges[0].currency_type",
        "salary_period": "pay_input_ranges[0].title",
    },
)
