"""A small site on loopback that publishes as it is visited: a news feed, a careers page and a noisy notice."""

import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from email.utils import formatdate

from monitor.demo.hosting import hosted

ALERTS = 3  # that the site gives; the demo ends after them

_STORIES = (
    ("Lighthouse opens to visitors for the summer", "The keeper's cottage has become a small museum of the coast."),
    ("Harbour wall repairs finish two months early", "A calm spring let the masons work through most low tides."),
    ("Island school wins the county chess cup", "Its four players lost only one game in the whole tournament."),
    ("Ferry to run all winter for the first time", "Two crossings a day will be kept from November to March."),
)
_JOBS = (
    ("Ticket office clerk", "Port Ellery", "£24,000 a year", "Sell tickets and answer passengers' questions."),
    ("Marine engineer", "Port Ellery", "£41,000 a year", "Keep the engines of three ferries running."),
    ("Deckhand", "North Quay", "£13.50 an hour", "Load vehicles, handle lines and look after passengers."),
    ("Catering assistant", "North Quay", "£12.60 an hour", "Serve breakfasts on the early crossing."),
    ("Senior Python developer", "Remote", "£78,000 a year", "Lead the team that builds our booking system."),
    ("Python developer", "Remote", "£52,000 - £60,000 a year", "Build the booking system that islanders rely on."),
)
_CONFIG = """database = "demo.db"

[defaults]
every = "1s"
host_delay = "0s"

[[source]]
name = "news"
url = "{url}/feed.xml"

[[source]]
name = "careers"
url = "{url}/careers"
match = "python -senior"

[[source]]
name = "notice"
url = "{url}/notice"
"""


def _page(title: str, main: str) -> str:
    menu = '<nav><a href="/careers">Careers</a> <a href="/notice">Notices</a> <a href="/feed.xml">News</a></nav>'
    return f"<!doctype html><title>{title}</title>{menu}<main><h1>{title}</h1>{main}</main><footer>Ellery</footer>"


def _feed(request: int) -> str:
    items = [
        f"<item><title>{title}</title><link>/news/{number}</link><description>{text}</description>"
        f"<pubDate>{formatdate(usegmt=True)}</pubDate></item>"
        for number, (title, text) in enumerate(_STORIES[: 3 if request < 2 else None], 100)
    ]
    return f'<rss version="2.0"><channel><title>Ellery news</title>{"".join(reversed(items))}</channel></rss>'


def _careers(request: int) -> str:
    rows = [
        f'<li class="job"><h2><a href="/jobs/{number}">{title}</a></h2><span class="location">{place}</span> '
        f'<span class="salary">{pay}</span> <time>{request} minutes ago</time></li>'
        for number, (title, place, pay, _) in enumerate(_JOBS[: 4 if request < 3 else None], 100)
    ]
    return _page("Work with Ellery Ferries", f"<ul>{''.join(reversed(rows))}</ul>")


def _notice(request: int) -> str:
    return _page(
        "Mooring permits",
        "<article><p>Residents may apply for a mooring in the inner harbour for the coming season. Permits are "
        "drawn by lot, and each household may hold one.</p>"
        f"<p>Applications close on {14 if request < 4 else 21} March at noon.</p>"
        f"<p>Updated {request + 1} minutes ago · {200 + 7 * request} views</p>"
        f'<input type="hidden" name="token" value="{secrets.token_hex(8)}"></article>',
    )


_LISTS = {"/feed.xml": _feed, "/careers": _careers, "/notice": _notice}
_POSTINGS = {
    f"/{folder}/{number}": _page(title, f"<article><p>{text}</p></article>")
    for folder, entries in (("news", _STORIES), ("jobs", _JOBS))
    for number, (title, *_, text) in enumerate(entries, 100)
}


@contextmanager
def site() -> Iterator[str]:
    """Serve the site, and give a config that watches it."""
    visits = Counter[str]()

    def page_at(path: str) -> str:
        visits[path] += 1
        return _LISTS[path](visits[path]) if path in _LISTS else _POSTINGS.get(path, "")

    with hosted(page_at) as url:
        yield _CONFIG.format(url=url)
