"""join.com. A job's address changes from time to time, and its id does not."""

from monitor.read.boards.board import NAME, Board, hundredths
from monitor.read.boards.replies import NEXT_DATA

_STATE = "props.pageProps.initialState"

JOIN = Board(
    name="join.com",
    domains=("join.com",),
    urls=(rf"(?:www\.)?join\.com/companies/{NAME}",),
    careers="https://join.com/companies/<name>",
    listing="https://join.com/companies/<name>?page=1",
    load=NEXT_DATA,
    items=f"{_STATE}.jobs.items",
    company=f"{_STATE}.company.name",
    fields={
        "id": "id",
        "title": "title",
        "url": "/companies/<name>/{idParam}",
        "published": "createdAt",
        "location": "city.{city: cityName, country: countryName}",
        "department": "category.name",
        "remote": "workplaceType",
        "salary_min": f"settings.showSalary && {hundredths('salaryAmountFrom.amount')}",
        "salary_max": f"settings.showSalary && {hundredths('salaryAmountTo.amount')}",
        "salary_currency": "salaryAmountFrom.currency || salaryAmountTo.currency",
        "salary_period": "salaryFrequency",
    },
    paging={"page": "page", "total": f"{_STATE}.jobs.pagination.total"},
)
