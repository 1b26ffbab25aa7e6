"""Paylocity. Its careers page holds every job. Its feed is not used, because it can be empty for a full board."""

from monitor.read.boards.board import UUID, Board
from monitor.read.boards.replies import json_after

_ADDRESS = "JobLocation.{city: City, state: State, country: Country}"

PAYLOCITY = Board(
    name="Paylocity",
    domains=("paylocity.com",),
    urls=(rf"\w*recruiting\.paylocity\.com/recruiting/jobs/(?:All|List)/(?P<name>{UUID})",),
    careers="<origin>/recruiting/jobs/All/<name>",
    job_url=r"/Jobs/Details/(\d+)",
    listing="<origin>/recruiting/jobs/All/<name>",
    load=json_after(r"window\.pageData\s*="),
    items="Jobs[?!IsInternal]",
    company="ModuleTitle",
    fields={
        "id": "JobId",
        "title": "JobTitle",
        "url": "/Recruiting/Jobs/Details/{JobId}",
        "published": "PublishedDate",
        "summary": "Description",
        # A place's name may be "Paris, Kentucky", or only "Head Office".
        "location": f"contains(LocationName || '', ',') && LocationName || [LocationName, {_ADDRESS}]",
        "department": "HiringDepartment",
        "remote": "IsRemote",
    },
)
