"""Ashby."""

from monitor.read.boards.board import NAME, UUID, Board

_API = rf"api\.ashbyhq\.com/posting-api/job-board/{NAME}"
_SALARY = "compensation.summaryComponents[?compensationType == 'Salary'] | [0]"  # the others are equity and bonuses

ASHBY = Board(
    name="Ashby",
    domains=("ashbyhq.com", "ashby_jid="),
    urls=(rf"jobs\.ashbyhq\.com/{NAME}", _API),
    careers="https://jobs.ashbyhq.com/<name>",
    listing="https://api.ashbyhq.com/posting-api/job-board/<name>?includeCompensation=true",
    job_url=rf"(?:[?&]ashby_jid=|ashbyhq\.com/[^/]+/){UUID}",
    embeds=(rf"jobs\.ashbyhq\.com/{NAME}/embed", _API),
    embed_anchor="ashby_embed",
    items="jobs[?isListed != `false`]",
    signature="jobUrl",
    fields={
        "id": "id",
        "title": "title",
        "url": "jobUrl",
        "published": "publishedAt",
        "text": "descriptionHtml || descriptionPlain",
        "location": "[location, secondaryLocations[].location][]",
        "department": "department || team",
        "remote": "workplaceType || isRemote",
        "salary": f"({_SALARY}) && compensation.compensationTierSummary",
        "salary_min": f"{_SALARY}.minValue",
        "salary_max": f"{_SALARY}.maxValue",
        "salary_currency": f"{_SALARY}.currencyCode",
        "salary_period": f"{_SALARY}.interval",
    },
    unknown_hint='check the name; if it is right, the employer has switched the API off, so set kind = "list"',
)
