"""What in a link tells one posting from another, and what does not."""

import re
from collections.abc import Collection
from urllib.parse import unquote

_TRACKING = re.compile(
    r"(?:utm_\w+|(?:fb|g|d|y|ms)clid|mc_[ce]id|_ga|_gl|_hs\w+|mkt_tok|igshid|xtor|at_(?:medium|campaign)|ns_\w+|spm"
    r"|gh_src|lever-(?:source|origin)|(?:php|j|asp)?sess(?:ion)?_?id|cfid|cftoken)=.*"
    r"|sid=[0-9a-f]{32}",  # a short `sid` is a story's id
    re.IGNORECASE,
)
_PATH_SESSION = re.compile(r";jsessionid=[^/]*|/\(S\(\w+\)\)", re.IGNORECASE)
_SITE = re.compile(r"^https?://(?:[^/@]*@)?(?:www\.)?([^/]*)", re.IGNORECASE)
_TOKEN = re.compile(r"[A-Za-z0-9]{5,}")
_FIGURE = re.compile(r"\d")
_NUMBER = re.compile(r"\d{3}|(?:^|[/=])\d+(?:$|[/&.])|\d[A-Za-z]+\d")
_SLUG = re.compile(r"\w[-_]\w+[-_]\w")
# Long numbers that are not ids: a date, or a round figure in a headline.
_NOT_AN_ID = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d)?|\d+000|[A-Za-z]+\d{1,4}[A-Za-z]*|\d{1,4}[A-Za-z]+")
# An id after one of these names the owner of many postings.
_OWNER = re.compile(r"compan(?:y|ies)|(?:employer|org|user|author|tag|topic|forum|team|location)s?|categor(?:y|ies)")


def _split(url: str) -> tuple[str, list[str], str]:
    rest, _, fragment = url.partition("#")
    path, _, query = rest.partition("?")
    kept = [pair for pair in query.split("&") if pair and not _TRACKING.fullmatch(pair)]
    return _PATH_SESSION.sub("", path), kept, "" if _TRACKING.fullmatch(fragment) else fragment


def _join(path: str, query: list[str], fragment: str) -> str:
    return path + ("?" + "&".join(query) if query else "") + (fragment and "#" + fragment)


def tidy(url: str) -> str:
    """Without tracking tags, or a session id that would hand the user's login to whoever reads the alert."""
    return _join(*_split(url))


def canonical(url: str, volatile: Collection[str] = ()) -> str:
    """The same for every spelling of one address. The fragment stays: some pages tell their postings apart by it."""
    path, query, fragment = _split(url)
    path = _SITE.sub(lambda site: site[1].lower(), path).rstrip("/")
    return unquote(_join(path, sorted(pair for pair in query if pair.partition("=")[0] not in volatile), fragment))


def bare(link: str) -> str:
    """A posting's own canonical link without `?ref=rss` or `#comments`, which say how it was reached."""
    path, query, fragment = _split(link)
    short = _join(path, [pair for pair in query if _FIGURE.search(pair)], fragment if _FIGURE.search(fragment) else "")
    return short if is_specific(short) else link


def parameters(url: str) -> dict[str, str]:
    return dict(pair.partition("=")[::2] for pair in _split(url)[1])


def stem(link: str) -> str | None:
    """A canonical link without its slug, if it has an id that a rewritten slug would keep."""
    path, query, fragment = _split(link)
    host, *segments = path.split("/")
    if len(segments) > 2 and _OWNER.fullmatch(segments[-3]):
        segments = segments[-1:]
    tokens = _TOKEN.findall("/".join(segments[-2:]))
    ids = [token for token in tokens if not token.isalpha() and not _NOT_AN_ID.fullmatch(token)]
    if ids and (last := segments[-1].partition(".")[0]).isdigit() and last not in ids:
        ids.append(last)  # a number is no slug: what stands before it is a column's id
    return _join("/".join([host, *ids]), query, fragment) if ids else None


def are_siblings(one: str, other: str) -> bool:
    """Whether two canonical links on one site differ in their numbers alone."""
    same_site = one.partition("/")[0] == other.partition("/")[0]
    return same_site and one != other and _FIGURE.sub("", one) == _FIGURE.sub("", other)


def is_numbered(link: str) -> bool:
    """Whether a canonical link holds something like an id."""
    return bool(_NUMBER.search(link.partition("/")[2] or link.partition("?")[2]))


def is_specific(link: str) -> bool:
    """Whether a canonical link is made for one posting, unlike `/jobs` or `/latest.pdf`."""
    return is_numbered(link) or bool(_SLUG.search(link.partition("/")[2] or link.partition("?")[2]))
