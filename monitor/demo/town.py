"""The sites of a made-up town, which have been publishing for weeks and go on doing so."""

import random
import re
import time
from datetime import UTC, datetime, timedelta
from email.utils import formatdate
from html import escape
from importlib.resources import files
from itertools import count, takewhile
from typing import NamedTuple

import tomli

from monitor.model import DAY, HOUR, MINUTE

HISTORY = 21  # days
BASELINE = 3  # entries that each site had before it was watched
LIVE_INTERVAL = 20.0  # seconds between postings once the demo has begun
LISTED = 8  # entries that a site shows; the ferry company's older openings close
_TEXTS = tomli.loads(files(__package__).joinpath("town.toml").read_text("utf-8"))
_TITLES = {
    "courier": "Ellery Courier",
    "radio": "Harbour Radio",
    "ferries": "Work with Ellery Ferries",
    "island": "Island Jobs",
    "gangcheng": "港城人才网 最新职位",
    "museum": "Work at Ellery Museum",
}
_FEEDS = ("courier", "radio")
# Hours before the demo begins at which each site's latest entries came, so that today is never empty.
_LATEST = {"courier": (5.2, 1.4), "radio": (4.6, 1.1), "ferries": (0.4,), "island": (2.6,), "gangcheng": (0.9,)}


class TownPosting(NamedTuple):
    time: float
    path: str
    title: str
    text: str
    facts: tuple[str, ...]  # of a job: employer, place and pay


def _working_hours(began: float, how_many: int, chance: random.Random) -> list[float]:
    days = [datetime.fromtimestamp(began).replace(minute=0) - timedelta(days=back) for back in range(1, HISTORY)]
    slots = [day.replace(hour=hour) for day in days if day.weekday() < 5 for hour in (9, 9, 10, 10, 11, 14, 15)]
    return [slot.timestamp() + chance.uniform(0, 50 * MINUTE) for slot in chance.sample(slots, how_many)]


def _page(title: str, main: str) -> str:
    links = "".join(f'<li><a href="/{site}">{name}</a></li>' for site, name in _TITLES.items() if site not in _FEEDS)
    body = f"<nav><ul>{links}</ul></nav><main><h1>{title}</h1>{main}</main>"
    return f"<!doctype html><html><head><title>{title}</title></head><body>{body}</body></html>"


def _paragraphs(text: str) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())


def _row(entry: TownPosting) -> str:
    facts = zip(("company", "location", "salary"), entry.facts, strict=True)
    spans = " ".join(f'<span class="{name}">{escape(fact)}</span>' for name, fact in facts)
    when = datetime.fromtimestamp(entry.time, UTC)
    stamp = f'<time datetime="{when.isoformat(timespec="seconds")}">{when:%Y-%m-%d}</time>'
    return f'<li class="job"><h2><a href="{entry.path}">{entry.title}</a></h2>{spans} {stamp}</li>'


def _item(entry: TownPosting) -> str:
    return (
        f"<item><title>{entry.title}</title><link>{entry.path}</link><description>{entry.text}</description>"
        f"<pubDate>{formatdate(entry.time, usegmt=True)}</pubDate></item>"
    )


class Town:
    """While `replaying` is set, the sites answer as they did at that time."""

    def __init__(self, began: float) -> None:
        self.began, self.first_watched = began, began - HISTORY * DAY
        self.replaying: float | None = None
        self._entries: dict[str, list[TownPosting]] = {}
        chance, live = random.Random(8), count(began + LIVE_INTERVAL, LIVE_INTERVAL)
        soon = f"{datetime.fromtimestamp(began + 3 * DAY):%d %B %Y}"
        for site in _TITLES:
            texts, latest = _TEXTS[site], [began - hours * HOUR for hours in _LATEST.get(site, ())]
            coming = [next(live)] if latest else []
            past = _working_hours(began, len(texts) - BASELINE - len(latest) - len(coming), chance)
            times = sorted(
                [self.first_watched - days * DAY for days in range(1, BASELINE + 1)] + past + latest + coming
            )
            self._entries[site] = [
                TownPosting(moment, f"/{site}/{number}", title, text.format(soon=soon), tuple(facts))
                for number, (moment, (title, *facts, text)) in enumerate(zip(times, texts, strict=True), 4100)
            ]
        self._written_out_at = next(live)
        # The jobs site carries some of the ferry company's openings too, a little later.
        self._entries["island"] += [e._replace(time=e.time + 9 * MINUTE) for e in self._entries["ferries"][4:11:3]]
        self.applications: list[list[str]] = _TEXTS["applications"]
        self._edits = [began - 13.1 * DAY, began - 6.05 * DAY, began - 3.3 * HOUR]
        self._tenders_gone_at = began - 9 * HOUR

    def config(self, url: str) -> str:
        return str(_TEXTS["config"].format(url=url))

    def news_times(self, path: str) -> list[float]:
        """When the page at a path changed, before the demo began."""
        entries = self._entries.get(path.strip("/").removesuffix(".xml"), ())
        others = {"/permits": self._edits, "/tenders": [self._tenders_gone_at + hours * HOUR for hours in (0, 2, 5)]}
        times = others.get(path) or [entry.time for entry in entries]
        return [moment for moment in times if self.first_watched < moment < self.began]

    def _more_jobs(self, now: float) -> list[TownPosting]:
        """When the written entries run out, the same trades are wanted in one place after another."""
        jobs, times = (
            _TEXTS["island"],
            takewhile(lambda moment: moment <= now, count(self._written_out_at, 3 * LIVE_INTERVAL)),
        )
        entries = []
        for n, moment in enumerate(times):
            title, employer, _, pay, text = jobs[n * 5 % len(jobs)]
            place = f"Pier {n // len(jobs) + 1}"
            entries.append(
                TownPosting(moment, f"/island/{5000 + n}", f"{title}, {place}", text, (employer, place, pay))
            )
        return entries

    def _published(self, site: str, now: float) -> list[TownPosting]:
        entries = self._entries[site] + (self._more_jobs(now) if site == "island" else [])
        return sorted((entry for entry in entries if entry.time <= now), reverse=True)

    def page_at(self, path: str) -> str:
        now = self.replaying or time.time()
        if path == "/permits":
            edition = _TEXTS["permit_editions"][sum(moment <= now for moment in self._edits)]
            views = f"<p>{int(now - self.first_watched) // 600} views</p>"
            return _page("Mooring permits", _paragraphs(_TEXTS["permits"].format(*edition)) + views)
        if path == "/tenders":
            return _page("County tenders", _paragraphs(_TEXTS["tenders"])) if now < self._tenders_gone_at else ""
        parts = re.fullmatch(r"/(\w+)(\.xml|/\d+)?", path)
        if not parts or (site := parts[1]) not in _TITLES:
            return ""
        entries = self._published(site, now)
        if parts[2] and parts[2] != ".xml":
            entry = next((entry for entry in entries if entry.path == path), None)
            return _page(entry.title, f"<article>{_paragraphs(entry.text)}</article>") if entry else ""
        if site in _FEEDS:
            items = "".join(map(_item, entries[:LISTED]))
            return f'<rss version="2.0"><channel><title>{_TITLES[site]}</title>{items}</channel></rss>'
        return _page(_TITLES[site], f"<ul>{''.join(map(_row, entries[:LISTED]))}</ul>")
