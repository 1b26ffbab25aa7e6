"""Recruitee, through the offers that its careers page holds, because its API is to need the employer's token."""

from typing import Any

from monitor.model import Document
from monitor.read.api.paths import search
from monitor.read.boards.board import END, LANGUAGE, SUBDOMAIN, Board
from monitor.read.boards.replies import json_at
from monitor.read.values import each

_PROPS = json_at("//*[@data-component='PublicApp']/@data-props")
_PATHS = rf"(?P<language>/l/{LANGUAGE})?(?:/o/|/api/offers\b|{END})"
_WORDING = "translations.* | [0]"


def _offers(document: Document) -> Any:
    """The page's offers, spelt as the API spells them. The page names places and departments by their ids."""
    data = _PROPS(document)
    offers = search("appConfig.offers", data)
    if not isinstance(offers, list):
        return data
    places, departments = (
        {str(search("id", one)): search(_WORDING, one) for one in each(search(f"appConfig.{key}", data))}
        for key in ("locations", "departments")
    )
    for offer in (offer for offer in offers if isinstance(offer, dict)):
        wording = search("translations", offer) or {}
        wording = wording.get(offer.get("primaryLangCode")) or search(_WORDING, offer)
        offer |= search("{title: title, description: descriptionHtml, requirements: requirementsHtml}", wording) or {}
        offer["id"] = offer.get("externalId")
        offer["locations"] = [places.get(str(place)) for place in each(offer.get("locationIds"))]
        offer["department"] = search("name", departments.get(str(offer.get("departmentId"))))
    return {"offers": offers}


RECRUITEE = Board(
    name="Recruitee",
    domains=("recruitee.com",),
    urls=(rf"{SUBDOMAIN}\.recruitee\.com{_PATHS}",),
    custom_paths=(_PATHS,),
    signs=(b'data-component="PublicApp"',),
    signature="careers_apply_url",
    careers="<origin><language>/",
    listing="<origin><language>/",
    load=_offers,
    items="offers",
    fields={
        "id": "id",
        "title": "title",
        "url": "careers_url || join('', ['<language>/o/', slug])",
        "published": "published_at",
        "text": "[description, requirements]",
        "company": "company_name",
        "location": "[location || city, locations[].{city: city, state: state, country: country}][]",
        "department": "department",
        "remote": "remote",
        "salary_min": "salary.min",
        "salary_max": "salary.max",
        "salary_currency": "salary.currency",
        "salary_period": "salary.period",
    },
    unknown_redirect=r"//(?:www\.)?recruitee\.com",
)
