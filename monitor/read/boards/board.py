"""What has to be said about a job board in order to read it."""

from collections.abc import Callable

from msgspec import Struct

from monitor.model import Request, Source

# Pieces of the boards' patterns. A vendor's own subdomains and folders are not customers.
NAME = r"(?P<name>(?!(?:embed|api|j|v\d|robots\.txt)(?:[/?#]|$))\w[\w.%~-]*)"
SUBDOMAIN = r"(?P<name>(?!(?:www|api|app|apply|jobs|help|support|status|blog|docs|resources|developers?)\.)[\w-]+)"
LOCALE = r"(?:[a-z]{2}(?:-[a-z]{2,4})?/)?"
END = r"/?(?:[?#]|$)"
UUID = r"([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"


class Board(Struct, frozen=True, kw_only=True):
    """Patterns ignore case and match a URL from its host on. Paths are as in the `json` kind's config."""

    name: str
    domains: tuple[str, ...]  # no pattern is tried on a URL that holds none of these
    urls: tuple[str, ...]  # careers and API URLs; their named groups fill in `listing`
    listing: str
    request: Callable[[str, str, Source], Request] | None = None  # from the listing's URL and the pasted one
    robots_allowed: bool = True
    job_url: str  # searched for in a job's URL; its groups make the board id
    embeds: tuple[str, ...] = ()  # searched for in a page's scripts, with the same groups as `urls`
    embed_anchor: str | None = None  # the id of the element that the script fills

    items: str
    signature: str  # a key that only this board's rows have
    fields: dict[str, str]  # the `json` kind's, and `detail`; addresses may use the groups of `urls` as <name>
    page_says_more: bool = False  # than a row with the whole text does
    company: str | None = None  # from the top of the reply
    paging: dict[str, str | int] = {}
    capped_at: int | None = None  # a total of exactly this may stand for more
    detail: str | None = None  # where the job is in a detail reply; null in any other reply
    detail_fields: dict[str, str] = {}

    unknown_statuses: tuple[int, ...] = (404, 410)
    unknown_is_empty: bool = False  # a wrong name gets the same reply as a board with no jobs
    unknown_hint: str = "check the name in the careers URL"
