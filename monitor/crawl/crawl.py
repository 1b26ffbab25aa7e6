"""One visit of a crawl: which page to fetch next, and what follows from each."""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from monitor.crawl import ordering
from monitor.crawl.frontier import Frontier
from monitor.crawl.links import CrawlLink
from monitor.crawl.novelty import Dates, Sign
from monitor.crawl.ordering import COLD_WAIT, LIVELY, CrawlPage, PageQueue, Topic
from monitor.crawl.pages import Examined
from monitor.crawl.scope import Scope
from monitor.crawl.sightings import LinkOrigin
from monitor.crawl.templates import Yields
from monitor.model import Posting, Source
from monitor.noise import mask_noise
from monitor.read.dates import parse_common_date
from monitor.text import digest, scrub

KNOWN_SHARE = 2 / 3  # of the budget, at most, for known lists while other pages wait
COLD_SHARE, SAMPLE_SHARE = 0.1, 0.03
MOST_SAMPLES = 5  # fruitless ones at a visit
PASSED_OVER = 20  # links put back for each page of the budget; bounds the work of a visit that meets a trap
STALE_RANK = 0.3  # a link whose promise has fallen by more than this goes back in the queue
TRIES = 3
OFF_TOPIC, RICH = 0.2, 4.0  # a list's worth if none of its links is on topic, and how fast that grows with their share


class CrawlState(Struct, omit_defaults=True):
    """What a crawl knows beside its frontier. It does not grow with the site."""

    visits: int = 0
    last_visit: float = 0.0
    links: int = 0
    settled: bool = False  # the first crawl is over
    cut_short: bool = False  # `depth` has kept it from some articles or pages of a list
    yields: Yields = msgspec.field(default_factory=Yields)
    dates: Dates = msgspec.field(default_factory=Dates)


@dataclass
class Crawl:
    source: Source
    frontier: Frontier[CrawlPage]
    progress: CrawlState
    scope: Scope
    topic: Topic
    matches: Callable[[Posting], bool]
    revisits: Sequence[float]  # how long after it was news an article is read again
    now: float

    articles: list[tuple[Posting, CrawlPage]] = field(default_factory=list)  # each with its page as it was before
    spent: int = 0
    _spent_on: Counter[PageQueue] = field(default_factory=Counter)
    _lane: PageQueue | None = None
    _passed_over: int = 0

    def next(self) -> tuple[int, CrawlPage] | None:
        """Known lists go first, so that what has appeared on them is not first met elsewhere and taken for old."""
        budget, visit, used = self.source.budget, self.progress.visits, self._spent_on
        share = (
            KNOWN_SHARE * (budget - 1) + visit % 3 / 3 + 0.01
        ) // 1  # in turns, if the budget is too small to share
        while self.spent < budget and self._passed_over < PASSED_OVER * budget + 1000:
            lists = used[PageQueue.FRONT] + used[PageQueue.QUIET]
            queues = (
                (PageQueue.QUIET, visit + 0.5, not used[PageQueue.QUIET] and lists >= share - 1 > 0),
                (PageQueue.FRONT, math.inf, lists < share),
                (PageQueue.QUIET, visit + 0.5, lists < share),
                (PageQueue.FRESH, math.inf, True),
                (PageQueue.EDITED, self.now, True),
                (PageQueue.COLD, visit, used[PageQueue.COLD] < COLD_SHARE * budget),
                (PageQueue.BACKLOG, math.inf, True),
                (PageQueue.FRONT, math.inf, True),
                (PageQueue.QUIET, visit + 0.5, True),
                (PageQueue.PARKED, visit, used[PageQueue.PARKED] < min(SAMPLE_SHARE * budget, MOST_SAMPLES)),
            )
            heads = ((lane, self.frontier.head(lane, until)) for lane, until, allowed in queues if allowed)
            self._lane, head = next(((lane, head) for lane, head in heads if head), (None, None))
            if self._lane is None or head is None:
                break
            if self._put_back(self._lane, *head):
                self._passed_over += 1
                continue
            self.frontier.take(head[0])
            used[self._lane] += 1
            return head[:2]
        return None

    def _put_back(self, lane: PageQueue, key: int, page: CrawlPage, rank: float) -> bool:
        """What was learned since a link was queued may count against it."""
        yields = self.progress.yields
        if page.read and not self.scope.admits(page.url):  # its day has passed
            self.frontier.put(key, page)
        elif lane not in (PageQueue.FRESH, PageQueue.BACKLOG):
            return False
        elif self._may_wait(page) and yields.is_barren(page.pattern, page.linked_from):
            self.frontier.put(key, page, PageQueue.PARKED, self.progress.visits - 1 / (1 + page.depth))
        elif (
            lane is PageQueue.BACKLOG and (worse := ordering.rank(self.source.order, page, yields)) > rank + STALE_RANK
        ):
            self.frontier.put(key, page, lane, worse)
        else:
            return False
        return True

    def _may_wait(self, page: CrawlPage) -> bool:
        likely_news = page.sign >= Sign.APPEARED and self.progress.yields.are_articles(page.pattern, page.headline)
        return page.depth > 1 and not likely_news

    def read(self, key: int, before: CrawlPage, page: CrawlPage, found: Examined | None) -> None:
        """Take in a page; `found` is None if it has not changed."""
        page = replace(page, read=self.progress.visits, failures=0, overflow=False, idle=page.idle + bool(page.read))
        if found:
            page = self._take(key, before, page, found)
        if not page.depth:
            self.frontier.put(key, page)
        elif page.article_since is None:
            self.frontier.put(key, page, *ordering.next_reading(page, self.progress.visits))
        else:
            waits = self.revisits if page.sign > Sign.BASELINE else ()
            due = next((page.article_since + wait for wait in waits if page.article_since + wait > self.now), None)
            self.frontier.put(key, page, PageQueue.EDITED if due else None, due or 0.0)

    def failed(self, key: int, page: CrawlPage, *, for_good: bool, gone: bool = False) -> bool:
        """Returns whether the page has now been given up on, but for a rare look."""
        page, visit = replace(page, failures=page.failures + 1), self.progress.visits
        if page.listing and page.failures < COLD_WAIT:
            self.frontier.put(
                key, page, PageQueue.QUIET, visit + min(page.failures // TRIES + 1, ordering.LONGEST_WAIT)
            )
        elif page.failures < TRIES and not for_good:
            self.frontier.put(key, page, self._lane if page.sign >= Sign.APPEARED else PageQueue.QUIET, visit + 1)
        else:
            self.frontier.put(key, page, PageQueue.COLD, visit + COLD_WAIT * page.failures)
            if gone and not page.read:
                self.progress.yields.count(page.pattern, -1, gave=False, article=False, worth=0.0)
            return True
        return False

    def _take(self, key: int, before: CrawlPage, page: CrawlPage, found: Examined) -> CrawlPage:
        yields, article = self.progress.yields, found.article
        links = [link for link in found.links if link.key != key]
        self.frontier.load(link.key for link in links)
        known = {link.key: self.frontier.get(link.key) for link in links}
        # An address first seen since this page was last read was not on it then.
        added = {k for k, other in known.items() if not other or (not other.read and other.found > before.read > 0)}
        stories = [link for link in links if not link.page and yields.are_articles(link.pattern, link.headline)]
        sighting = LinkOrigin(before, links, [link for link in stories if link.in_content], added)
        if article:
            gave = self._keep(article, before)
            worth = float(gave and self.matches(article))
            context = worth / 2  # related articles are less alike than those of one section
            page = replace(page, article_since=page.article_since or self.now)
        else:
            gave = any(link.key in added for link in stories)
            context = self.topic.share(sighting.listed)
            worth = gave * (min(1.0, OFF_TOPIC + RICH * context) if self.topic else 1.0)
            page = _as_list(page, sighting)
        if not before.read and page.depth:
            yields.count(page.pattern, found.template, gave=gave, article=bool(article and gave), worth=worth)
            self._spent_on[PageQueue.PARKED] -= gave and self._lane is PageQueue.PARKED  # samples go on while they pay

        signs = dict.fromkeys(known, Sign.BASELINE)
        if self.progress.visits > 1:
            signs = sighting.signs(bool(article), self.progress.settled and not self.progress.cut_short)
        for link in links:
            offer = replace(self._offer(link, key, page, found.template), sign=signs[link.key], context=context)
            self._follow(link.key, known[link.key], offer, bool(before.read), link.key in added)
        if (last := sighting.listed[-1:]) and last[0].key in added and signs[last[0].key] >= Sign.APPEARED:
            for link in links:
                if link.page == sighting.next_number:
                    self._wake(link.key)
        return page

    def _keep(self, article: Posting, before: CrawlPage) -> bool:
        """Unless it is one that we have under another address: a print view, or a link with a tag of its own."""
        ids = re.findall(r"\d{3,}", (article.url or "").partition("://")[2].partition("/")[2].partition("?")[0])
        fingerprint = digest(f"{article.title}\n{mask_noise(article.text or '')}\n{article.published} {ids}")
        if parse_common_date(article.title, self.now, "UTC"):  # a calendar says the same of every empty day
            fingerprint = digest(article.text or "")
        if self.frontier.note(fingerprint) is not None and before.article_since is None:
            return False
        self.frontier.put_note(fingerprint, b"")
        self.articles.append((article, before))
        return True

    def _offer(self, link: CrawlLink, key: int, page: CrawlPage, template: int) -> CrawlPage:
        return CrawlPage(
            link.url,
            depth=page.depth + 1,
            found=self.progress.visits,
            turn=self.progress.links,
            pattern=scrub(link.pattern, self.source.secrets),
            number=link.page,
            anchor=scrub(link.text, self.source.secrets),
            linked_by=key,
            headline=link.headline,
            relevance=self.topic.relevance(link.text, link.url),
            linked_from=template,
        )

    def _follow(self, key: int, known: CrawlPage | None, offer: CrawlPage, reread: bool, added: bool) -> None:
        lane = self.frontier.lane_of(key)
        if known is None:
            self.progress.links += 1
            self._queue(key, offer, reread)
        elif known.read:
            reworded = known.linked_by == offer.linked_by and mask_noise(known.anchor) != mask_noise(offer.anchor)
            if known.article_since and reworded:
                self.frontier.put(key, replace(known, anchor=offer.anchor), PageQueue.EDITED)
        elif (added or not reread or offer.depth < known.depth) and not known.failures:
            better = offer if (offer.headline, offer.relevance) > (known.headline, known.relevance) else known
            page = replace(
                better,
                depth=min(known.depth, offer.depth),
                sign=max(known.sign, offer.sign) if added else known.sign,
                found=known.found,
                turn=known.turn,
                context=max(known.context, offer.context),
                inlinks=known.inlinks + (not reread),
            )
            self._queue(key, page, lane == PageQueue.FRESH)

    def _queue(self, key: int, page: CrawlPage, soon: bool) -> None:
        if page.depth > self.source.depth:
            self.progress.cut_short |= page.headline or bool(page.number)
            self.frontier.put(key, page)  # remembered, or it would pass for new when a shorter way leads to it
        elif page.sign >= Sign.APPEARED or (soon and page.headline):
            likely = 2 * (page.sign >= Sign.APPEARED) + page.headline + page.relevance / 2
            self.frontier.put(key, page, PageQueue.FRESH, page.turn * 1e-9 - likely)
        else:
            self.frontier.put(
                key, page, PageQueue.BACKLOG, ordering.rank(self.source.order, page, self.progress.yields)
            )

    def _wake(self, key: int) -> None:
        """New articles have run over onto the list's next page."""
        if (page := self.frontier.get(key)) and page.depth <= self.source.depth:
            self.frontier.put(key, replace(page, overflow=True), PageQueue.FRONT, -1)


def _as_list(page: CrawlPage, sighting: LinkOrigin) -> CrawlPage:
    """The page with what this reading says of its chance of showing new articles."""
    at_an_end = page.number <= 1 or not sighting.next_number  # a list that runs oldest first grows on its last page
    page = replace(page, listing=at_an_end and (bool(sighting.listed) or page.listing))
    gained = any(link.key in sighting.added for link in sighting.listed)
    if sighting.page.read:
        return (
            replace(page, idle=-LIVELY) if gained and page.number <= 1 else replace(page, idle=page.idle * (not gained))
        )
    # A tag or a filter that shows only what other pages did will go on doing so.
    return page if gained or page.depth <= 1 else replace(page, idle=2 * ordering.LONGEST_WAIT)
