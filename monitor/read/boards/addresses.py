"""Which board a URL belongs to, where its listing is, and which job it names."""

import re
from typing import NamedTuple

from monitor.model import Request, Source
from monitor.read.boards.ashby import ASHBY
from monitor.read.boards.bamboohr import BAMBOOHR
from monitor.read.boards.board import Board
from monitor.read.boards.breezy import BREEZY
from monitor.read.boards.greenhouse import GREENHOUSE
from monitor.read.boards.lever import LEVER
from monitor.read.boards.personio import PERSONIO
from monitor.read.boards.rippling import RIPPLING
from monitor.read.boards.smartrecruiters import SMARTRECRUITERS
from monitor.read.boards.teamtailor import TEAMTAILOR, TEAMTAILOR_RSS
from monitor.read.boards.workable import WORKABLE
from monitor.read.boards.workday import WORKDAY

BOARDS = (
    GREENHOUSE, LEVER, ASHBY, WORKABLE, WORKDAY, PERSONIO, TEAMTAILOR_RSS, TEAMTAILOR, BAMBOOHR, RIPPLING, BREEZY,
    SMARTRECRUITERS,
)  # fmt: skip
_ANY_DOMAIN = re.compile("|".join(re.escape(domain) for board in BOARDS for domain in board.domains))
_LONGEST_URL = 2000  # bounds the patterns' work on a link from an untrusted page


class Tenant(NamedTuple):
    """One employer's board."""

    board: Board
    parts: dict[str, str]  # the groups of the pattern that matched
    url: str

    def request(self, source: Source) -> Request | None:
        if not self.board.robots_allowed and source.robots is not False:
            return None
        listing = self.board.listing.format(**self.parts)
        return self.board.request(listing, self.url, source) if self.board.request else Request(listing)


def boards_named_in(text: str) -> list[Board]:
    text = text.lower()
    return [b for b in BOARDS if any(domain in text for domain in b.domains)] if _ANY_DOMAIN.search(text) else []


def tenant_at(url: str) -> Tenant | None:
    for board in boards_named_in(url):
        for pattern in board.urls:
            if found := re.match(rf"https?://{pattern}", url[:_LONGEST_URL], re.I):
                return Tenant(board, found.groupdict(""), url)
    return None


def listing_request(url: str, source: Source) -> Request | None:
    """The first request for the listing behind a careers or API URL."""
    tenant = tenant_at(url)
    return tenant.request(source) if tenant else None


def board_id(url: str) -> str | None:
    """The id that a job has on its board, from its URL as any feed or list gives it."""
    return next(filter(None, (id_on(board, url) for board in boards_named_in(url) if _is_at(board, url))), None)


def id_on(board: Board, url: str) -> str | None:
    found = re.search(board.job_url, url[:_LONGEST_URL], re.I)
    return ":".join((board.name, *found.groups())).lower() if found else None


def _is_at(board: Board, url: str) -> bool:
    """A board that is only mentioned, as in `?utm_source=teamtailor.com`, says nothing about the job."""
    host = re.split("[/?#]", url.partition("//")[2], maxsplit=1)[0].lower()
    return any(domain in (url if domain.endswith("=") else host) for domain in board.domains)
