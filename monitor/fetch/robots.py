"""robots.txt by RFC 9309: asked for once a day for each origin, and kept in the store."""

import re
import time
import zlib
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import replace

from monitor.fetch.addresses import Private
from monitor.fetch.lru import LruCache
from monitor.fetch.retry_after import Load, Save
from monitor.fetch.singleflight import SingleFlight
from monitor.fetch.steps import Steps
from monitor.fetch.target import Target, Unfollowable
from monitor.model import DAY, HOUR, Document, Held, SourceError
from monitor.text import digest

if TYPE_CHECKING:
    from protego import Protego

AGENT = "monitor"
STORE_PREFIX = "robots:"
MAX_SIZE = 512 * 2**10  # the RFC wants at least 500 KiB parsed
ASK_AGAIN = HOUR  # how often an unreachable file is asked for while an old copy serves
GIVE_UP = 30 * DAY  # a file that is unreachable for this long counts as absent

_AGENT_LINE = re.compile(r"(?<![^\r\n])[ \t]*+user-agent[ \t]*+:[ \t]*+([\w-]++)[^\r\n]*+", re.IGNORECASE)


class Disallowed(SourceError):
    """robots.txt forbids the address."""


class RobotsFailing(SourceError):
    """robots.txt answers with an error, which forbids the whole site for as long as it lasts."""


class Rules(Struct, frozen=True, array_like=True):
    packed: bytes | None = b""  # the compressed file; empty if there is none, None if it has never been reachable
    asked: float = 0.0
    lasts: float = DAY
    allows: int = 0  # a hash of the address that prompted the asking, which then costs no parsing at each check
    delay: float = 0.0

    @property
    def fresh(self) -> bool:
        return self.packed is not None and abs(time.time() - self.asked) < self.lasts

    def permit(self, target: Target) -> bool:
        return not self.packed or digest(target.path) == self.allows or _parse(self.packed).can_fetch(target.url, AGENT)

    def admit(self, target: Target) -> float:
        """The Crawl-delay for an address that we may fetch."""
        if not self.permit(target):
            raise Disallowed(
                f"the robots.txt of {target.host} forbids this page; watch the site's feed instead, "
                "or set robots = false for this source if you have the site's permission"
            )
        return self.delay


def _read(body: bytes, target: Target) -> Rules:
    if len(body) == MAX_SIZE:  # half a rule would forbid more than the whole
        body = body.rpartition(b"\n")[0]
    packed = zlib.compress(body)
    parsed = _parse(packed)
    allows = digest(target.path) if parsed.can_fetch(target.url, AGENT) else 0
    return Rules(packed, time.time(), allows=allows, delay=parsed.crawl_delay(AGENT) or 0.0)


@lru_cache(maxsize=64)
def _parse(packed: bytes) -> "Protego":
    from protego import Protego

    return Protego.parse(_AGENT_LINE.sub(_named_exactly, zlib.decompress(packed).decode("utf-8-sig", errors="replace")))


def _named_exactly(line: re.Match[str]) -> str:
    """A group is ours by its whole name. Protego would give us the rules for "mon", and not those for "monitor/0.1"."""
    return f"User-agent: {AGENT if line[1].lower() == AGENT else 'another'}"


def store_key(target: Target) -> str:
    """Saving an empty value under this key makes the next request ask for robots.txt again."""
    return STORE_PREFIX + target.origin


class Robots:
    def __init__(self, load: Load, save: Save) -> None:
        self._load, self._save = load, save
        self._known: LruCache[str, Rules] = LruCache(1024)
        self._flight: SingleFlight[Rules] = SingleFlight()

    def admit(self, target: Target, fetch: Callable[[str], Steps[Document]], route: str) -> Steps[float]:
        """Return the Crawl-delay for an address that we may fetch.

        A failure is shared only by checks with the same `route`, since a proxy or the guard may be its cause.
        """
        key = store_key(target)
        known = self._known.get(key)
        if known and known.fresh and known.permit(target):
            return known.delay
        # Rules that forbid are looked up again, because the user may have had the stored copy forgotten.
        if (stored := self._load(key)) is not None:
            known = msgpack.decode(stored, type=Rules) if stored else Rules()
            self._known.put(key, known)
        if known and known.fresh:
            return known.admit(target)
        renewal = self._renew(key, target, known, fetch(f"{target.origin}/robots.txt"))
        return (yield from self._flight.share(f"{key} {route}", target.host, renewal)).admit(target)

    def _renew(self, key: str, target: Target, old: Rules | None, asking: Steps[Document]) -> Steps[Rules]:
        try:
            body = (yield from asking).body
        except SourceError as error:
            guarded = isinstance(error, Private) and error.host == target.host
            if guarded or isinstance(error, Held) or error.status == 407:
                raise  # the site was never asked
            if isinstance(error, Unfollowable) or (error.status and not error.transient):
                return self._keep(key, Rules(b"", time.time()))
            if old is None:
                self._keep(key, Rules(None, time.time()))
            elif old.packed is not None or time.time() - old.asked > GIVE_UP:
                return self._keep(key, replace(old, packed=old.packed or b"", asked=time.time(), lasts=ASK_AGAIN))
            if error.status is None or error.retry_at:
                raise
            raise RobotsFailing(
                f"robots.txt answered HTTP {error.status}, which forbids the whole site until it works again; "
                "if it never does, set robots = false for this source",
                status=error.status,
                transient=True,
            ) from None
        return self._keep(key, _read(body, target))

    def _keep(self, key: str, rules: Rules) -> Rules:
        self._known.put(key, rules)
        self._save(key, msgpack.encode(rules))
        return rules
