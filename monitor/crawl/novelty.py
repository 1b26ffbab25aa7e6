"""Whether an article that a crawl has just met is news, or has been there all along.

A crawl may take weeks to reach every old article, so first sight proves nothing. What counts is how its link
came to light, and the date on it.
"""

from enum import IntEnum

from msgspec import Struct

from monitor.model import DAY, WEEK

BACKDATED = WEEK  # a story goes up some days after its date; an older one on a known page is from the archive
LIARS = 3  # one or two old articles with today's date have been republished


class Sign(IntEnum):
    """How an address came to light."""

    BASELINE = 0  # at the first visit
    DUG_UP = 1  # on a page read for the first time, or in a box beside a known one
    APPEARED = 2  # in the list of a page that lacked it when last read
    ADDED = 3  # the same, when no old page was left to find


class Dates(Struct, omit_defaults=True):
    """What the articles known to be old say about the site's dates."""

    newest: float = 0.0
    lying: int = 0  # in a row, dated after we first saw their links: the date is the page's clock

    def learn(self, published: float | None, began: float) -> None:
        if published and published > began:
            self.lying += 1
        elif published:
            self.lying, self.newest = 0, max(self.newest, published)

    def credible(self, sign: Sign, published: float | None, began: float) -> float | None:
        disproved = sign == Sign.BASELINE or (sign == Sign.DUG_UP and self.lying >= LIARS)
        return None if published and published > began and disproved else published

    def is_news(self, sign: Sign, published: float | None, began: float, now: float) -> bool:
        if sign >= Sign.APPEARED:
            return sign == Sign.ADDED or not published or published >= min(began, self.newest or began) - BACKDATED
        return began < (self.credible(sign, published, began) or 0) <= now + DAY
