"""Whether an article that a crawl has just met is news, or has been there all along.

A crawl may take weeks to reach every old article, so first sight proves nothing. What counts is how its link
came to light, and the date on it.
"""

from enum import IntEnum

from msgspec import Struct

from monitor.model import DAY, WEEK

BACKDATED = WEEK  # a story goes up some days after its date; an older one on a known page is from the archive
LIARS = 3  # one or two old articles with today's date have been republished


class Origin(IntEnum):
    """How an address came to light. The higher it is, the likelier that its page is news."""

    BASELINE = 0  # at the first check
    UNCOVERED = 1  # on a page read for the first time, or in a box beside a known one
    APPEARED = 2  # in the list of a page that lacked it when last read
    ADDED = 3  # as APPEARED, when the crawl had no old page left to find


class Dates(Struct, omit_defaults=True):
    """What the articles known to be old say about the site's dates."""

    newest: float = 0.0
    lying: int = 0  # old articles in a row that are dated after we saw their links, so the date is a clock

    def learn(self, published: float | None, began: float) -> None:
        if published and published > began:
            self.lying += 1
        elif published:
            self.lying, self.newest = 0, max(self.newest, published)

    def credible(self, origin: Origin, published: float | None, began: float) -> float | None:
        """The date, unless it is later than a time at which the article is known to have been there."""
        disproved = origin == Origin.BASELINE or (origin == Origin.UNCOVERED and self.lying >= LIARS)
        return None if published and published > began and disproved else published

    def is_news(self, origin: Origin, published: float | None, began: float, now: float) -> bool:
        if origin >= Origin.APPEARED:
            return origin == Origin.ADDED or not published or published >= min(began, self.newest or began) - BACKDATED
        return began < (self.credible(origin, published, began) or 0) <= now + DAY
