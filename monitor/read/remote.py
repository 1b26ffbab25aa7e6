"""Whether a job is remote: by its publisher's flag, or by the words of its place and title."""

import re
from functools import lru_cache
from typing import Any

from monitor.model import Posting
from monitor.read.values import line

_YES = re.compile(r"(?:true|yes|1|fully|telecommute|(?:(?:fully?|100%)[ _-]?)?remote(?:[ _-]?(?:only|first))?)", re.I)
_NO = re.compile(r"(?:false|no|0|hybrid|on[ _-]?site|(?:in[ _-]?)?office)", re.I)
_REMOTE = re.compile(
    r"\b(?:remote(?:ly)?|home[ -]?(?:office|based)|work from home|wfh|telecommute|anywhere|télétravail|à distance"
    r"|remot[oa]|ortsunabhängig)\b|远程|遠端|遠距|在家办公|居家办公|フルリモート",
    re.I,
)
_REMOTE_TITLE = re.compile(r"\bremote\b(?! (?:sens|support|site|op))", re.I)
_HALF_REMOTE = re.compile(
    r"\b(?:no|not|non|kein\w*|pas de|sans|hybride?|partial(?:ly)?|partly|partiel|teilweise)\b"
    r"|occasionnel|ponctuel|[不非]",
    re.I,
)


def remote_flag(value: Any) -> bool | None:
    """What a field such as `isRemote` or `workplaceType` says."""
    said = str(value) if isinstance(value, bool) else line(value) or ""
    return True if _YES.fullmatch(said) else False if _NO.fullmatch(said) else None


def worded_as_remote(posting: Posting) -> bool:
    """Employers write "Remote" in the place or title and leave their board's flag at its default, so the words win."""
    if posting.location and _says_remote(posting.location):
        return True
    return posting.remote is False and bool(_REMOTE_TITLE.search(posting.title)) and _says_remote(posting.title)


@lru_cache(maxsize=1024)
def _says_remote(location: str) -> bool:
    return any(_REMOTE.search(place) and not _HALF_REMOTE.search(place) for place in re.split(r"[;|/]| or ", location))
