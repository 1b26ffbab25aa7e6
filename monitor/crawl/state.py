"""What a crawl keeps between checks, beside its frontier. It does not grow with the site."""

import msgspec
from msgspec import Struct

from monitor.crawl.novelty import Dates
from monitor.crawl.templates import Yields


class CrawlState(Struct, omit_defaults=True):
    checks: int = msgspec.field(default=0, name="visits")
    last_check: float = msgspec.field(default=0.0, name="last_visit")
    links: int = 0  # how many addresses have been met
    settled: bool = False  # the first crawl is over
    cut_short: bool = False  # `depth` has kept it from some articles or pages of a list
    yields: Yields = msgspec.field(default_factory=Yields)
    dates: Dates = msgspec.field(default_factory=Dates)
