"""Phenom, on employers' own domains. Its search page holds the same data as its API, and needs no token."""

import re
from typing import Any

from monitor.model import Document
from monitor.read.api.paths import search
from monitor.read.boards.board import ALL, END, Board
from monitor.read.boards.replies import json_after

_DATA = json_after(r"phApp\.ddo\s*=")
_SITE = r"(?P<site>/(?:global|[a-z]{2,4})/[a-z]{2}(?:[_-][a-z]{2})?)"
_LOCALE = re.compile(r"(?:^|EXTERNAL)([a-z]{2})_?([a-z]{2}|global)$", re.I)


def _search_results(document: Document) -> Any:
    """The API's address does not say which of the employer's sites a job is on, so that is read from the job."""
    results = search("eagerLoadRefineSearch || refineSearch", _DATA(document))
    for job in search("data.jobs[?jobId]", results) or ():
        locale = _LOCALE.search(str(job.get("locale") or job.get("jobSeqNo")))
        job["site"] = f"{locale[2]}/{locale[1]}".lower() if locale else "us/en"
    return results


PHENOM = Board(
    name="Phenom",
    custom_paths=(rf"{_SITE}?(?:/search-results|/job/[^?#]+|/home)?{END}", r"/widgets\b"),
    signs=(b"phApp.ddo",),
    signature="jobSeqNo",
    derive=lambda parts: {"folder": parts.get("site", "/{site}"), "site": ""},
    listing="<origin><site>/search-results?from=0&s=1",
    filters=ALL,
    load=_search_results,
    items="data.jobs",
    fields={
        "id": "jobId",
        "title": "title",
        "url": "<origin><folder>/job/{jobId}",
        "published": "postedDate",
        "summary": "descriptionTeaser",
        "location": "[location || cityStateCountry, multi_location][]",
        "department": "category",
    },
    paging={"offset": "from", "total": "totalHits"},
)
