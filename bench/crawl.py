"""Requests that a crawl needs, and what a large sitemap costs: python -m bench.crawl [best] [breadth] [sitemap].

Both run the real commands against a server on loopback.
"""

import random
import sqlite3
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from monitor.model import DAY
from monitor.text import iso
from tests.app import App
from tests.newsroom import WORDS, Newsroom
from tests.sites import Site

STORIES, ON_TOPIC, SECTIONS, PER_PAGE = 4750, 500, 20, 20  # with the lists, 5,000 pages
CLUSTERED = 0.7  # of the stories on topic, those in two sections; the rest are scattered over all
HEADLINED = 0.6  # those whose headline says so; in the rest only the text does
ALIKE = 0.5  # the chance that a link from a story on topic leads to another
BUDGET = 100
ADDRESSES = 50_000


def build() -> tuple[Newsroom, set[str]]:
    site, chance = Newsroom(WORDS[:SECTIONS], PER_PAGE, traps=True), random.Random(1)
    chosen, topical, everything = set(chance.sample(range(STORIES), ON_TOPIC)), [], []
    for number in range(STORIES):
        age, on_topic = (STORIES - number) * DAY / 10 + DAY, number in chosen
        section = chance.choice(WORDS[: 2 if on_topic and chance.random() < CLUSTERED else SECTIONS])
        title = f"Lithium {' '.join(chance.sample(WORDS, 4))}" if on_topic and chance.random() < HEADLINED else None
        everything.append(site.publish(section, title, "It needs lithium." if on_topic else "", age))
        topical += everything[-1:] if on_topic else []
    for number, story in enumerate(everything):
        pools = (topical if number in chosen and chance.random() < ALIKE else everything for _ in range(3))
        story.related = tuple(map(chance.choice, pools))
    return site, {story.path for story in topical}


def visit(app: App, site: Site) -> tuple[int, list[str], float]:
    before, start = len(site.log), time.process_time()
    alerts = app.news()
    return len(site.log) - before, alerts, time.process_time() - start


def ten_new(app: App, site: Newsroom) -> str:
    """In ten sections, and pushed off the front page by the time of the visit."""
    stories = [site.publish(name, f"Lithium comes to the {name} at last {len(site.stories)}") for name in WORDS[5:15]]
    front = site.frame("The Courier", "<p>Choose a section above.</p>")
    site["/"], before = front, len(site.log)
    requests, alerts, _ = visit(app, site)
    del site["/"]
    paths = [asked.path for asked in site.log[before:]]
    last = max(paths.index(story.path) + 1 if story.path in paths else 10**6 for story in stories)
    told = sum(f"new: {story.title}" in alerts for story in stories)
    return f"{told} of 10 told by request {last} of {requests}, with {len(alerts) - told} false alerts"


def crawl(order: str, folder: Path) -> None:
    site, wanted = build()
    with closing(site):
        app = App(folder)
        app.watch(site.url + "/", "site", match="lithium", order=order, budget=BUDGET)
        false, times = 0, []
        while True:
            _, alerts, seconds = visit(app, site)
            false, times = false + len(alerts), [*times, seconds]
            if len(times) == 1 and order == "best":
                print(f"  second visit, first crawl unfinished: {ten_new(app, site)}")
            if not app.sql("SELECT note FROM sources")[0][0]:
                break
        paths = [asked.path for asked in site.log]
        firsts = sorted({path: at for at, path in reversed(list(enumerate(paths, 1))) if path in wanted}.values())
        traps = Counter(path[:7] for path in paths)
        print(f"  90% of the pages on topic by request {firsts[int(0.9 * ON_TOPIC) - 1]}; {len(firsts)} found in all")
        print(f"  {len(times)} visits, {len(paths)} requests, {false} false alerts")
        print(f"  calendar pages: {traps['/calend']}, filter pages: {traps['/browse']}")
        print(f"  CPU seconds a visit, server included: {times[2]:.2f} at the third, {times[-2]:.2f} near the end")
        print(f"  after the first crawl: {ten_new(app, site)}")


def sitemap(folder: Path) -> None:
    def serve(count: int, stamp: float | None = None) -> None:
        dates = (iso(stamp or 1.6e9 + n * 600) for n in range(count))
        rows = (f"<url><loc>{site.url}/story-{n}</loc><lastmod>{day}</lastmod></url>" for n, day in enumerate(dates))
        site["/sitemap.xml"] = f"<urlset>{''.join(rows)}</urlset>"

    def measure(name: str) -> None:
        with closing(sqlite3.connect(app.database)) as holder:  # while it is open, the log of writes stays
            holder.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            _, alerts, seconds = visit(app, site)
            written = Path(f"{app.database}-wal").stat().st_size
        print(f"  {name}: {seconds:.2f} s of CPU, {written / 1000:,.0f} KB written, {len(alerts)} alerts")

    with closing(Site()) as site:
        app = App(folder)
        app.watch(site.url + "/sitemap.xml")
        serve(ADDRESSES)
        print(f"  baseline: {visit(app, site)[2]:.1f} s of CPU")
        app.run()
        measure("unchanged")
        serve(ADDRESSES + 1)
        measure("one new address")
        serve(ADDRESSES + 1, time.time() - 600)
        app.run()
        app.run()
        serve(ADDRESSES + 2, time.time())
        measure("one new address, and every lastmod the time of the request")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("best", "breadth", "sitemap"):
        print(part)
        with tempfile.TemporaryDirectory() as scratch:
            sitemap(Path(scratch)) if part == "sitemap" else crawl(part, Path(scratch))
