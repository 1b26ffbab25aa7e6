"""A generated news site with no feed: sections in pages, tags, a calendar without end, and filters."""

import random
import re
import time
from dataclasses import dataclass
from datetime import date, timedelta
from urllib.parse import parse_qsl, urlencode

from monitor.model import DAY
from monitor.text import digest, iso
from tests.sites import Reply, Site

WORDS = """council harbour school bridge market river budget festival hospital railway library garden museum union
    farmers police theatre airport housing election storm factory
    court choir bakery forest stadium clinic ferry""".split()  # noqa: SIM905
FILTERS = ("place", "year", "writer", "length", "sort", "form")


@dataclass
class Story:
    id: int
    section: str
    title: str
    text: str
    published: float | None
    related: tuple["Story", ...] = ()

    @property
    def path(self):
        return f"/{self.section}/{self.id}/{'-'.join(self.title.lower().split())}"


class Newsroom(Site):
    """Pages set by path, as on any Site, go before the generated ones."""

    def __init__(self, sections=("city", "science"), per_page=5, dated=True, traps=False):
        super().__init__()
        self.sections = {name: [] for name in sections}  # newest first
        self.stories, self.per_page, self.dated, self.traps = {}, per_page, dated, traps
        self.random = random.Random(7)
        self.box = []  # stories in every page's sidebar

    def publish(self, section, title=None, about="", age=0.0, related=()):
        number = 10_001 + len(self.stories)
        title = title or " ".join(self.random.sample(WORDS, 5)).capitalize()
        lines = [f"The {' and the '.join(self.random.sample(WORDS, 12))} were discussed at length." for _ in range(3)]
        text = "".join(f"<p>{line} {about}</p>" for line in lines)
        story = Story(number, section, title, text, time.time() - age if self.dated else None, tuple(related))
        self.stories[number] = story
        self.sections[section].insert(0, story)
        return story

    def fill(self, count):
        """With old stories, a day apart."""
        names = list(self.sections)
        return [self.publish(names[n % len(names)], age=(count - n + 1) * DAY) for n in range(count)]

    def get(self, path, default=None):
        return super().get(path, self._reply)

    def _reply(self, request):
        page = self._page(request.path)
        if page is None:
            return Reply("No such page", 404)
        tag = f'"{digest(page)}"'
        return Reply(status=304) if request.headers["If-None-Match"] == tag else Reply(page, headers={"ETag": tag})

    def _page(self, path):
        if path == "/":
            return self.frame("The Courier", _list(sorted(self.stories.values(), key=lambda s: -s.id)[: self.per_page]))
        if (at := re.fullmatch(r"/\w+/(\d+)/[\w-]+(\?print=1)?", path)) and (story := self.stories.get(int(at[1]))):
            return self._story(story)
        if (at := re.fullmatch(r"/(\w+)/(?:page/(\d+)/)?", path)) and at[1] in self.sections:
            return self._section(at[1], int(at[2] or 1))
        if self.traps and (at := re.fullmatch(r"/calendar/([\d-]{10})", path)):
            days = [date.fromisoformat(at[1]) + timedelta(step) for step in (-365, -30, -7, -3, -1, 1, 3, 7, 30, 365)]
            cells = "".join(f'<td><a href="/calendar/{day}">{day:%A %d %B %Y}</a></td>' for day in days)
            return self.frame(f"Events on {at[1]}", f'<table class="month"><tr>{cells}</tr></table><p>No events.</p>')
        if self.traps and path.startswith("/browse"):
            chosen = dict(parse_qsl(path.partition("?")[2]))
            links = [(name, n, urlencode(chosen | {name: n})) for name in FILTERS for n in "abc"]
            options = "".join(f'<dd><a href="/browse?{query}">{name} {n}</a></dd>' for name, n, query in links)
            return self.frame("Browse", f'<dl class="options">{options}</dl>{_list(list(self.stories.values())[:3])}')
        return None

    def _story(self, story):
        stamp = f'<meta property="article:published_time" content="{iso(story.published)}">' if story.published else ""
        related = f'<div class="related">{_list(story.related)}</div>' if story.related else ""
        return self.frame(story.title, f'<article class="story">{story.text}</article>{related}', stamp)

    def _section(self, name, number):
        stories = self.sections[name]
        last = max(1, -(-len(stories) // self.per_page))
        near = sorted({n for n in (*range(number - 4, number + 5), last) if 1 < n <= last and n != number})
        pager = "".join(f'<a href="/{name}/page/{n}/">{n}</a> ' for n in near)
        shown = _list(stories[(number - 1) * self.per_page :][: self.per_page])
        return self.frame(name.title(), f'{shown}<div class="pagination">{pager}</div>')

    def frame(self, title, content, head=""):
        menu = {"/": "Home"} | {f"/{name}/": name.title() for name in self.sections}
        menu |= {"/calendar/2020-06-01": "Events", "/browse": "Browse"} if self.traps else {}
        nav = "".join(f'<a href="{path}">{name}</a> ' for path, name in menu.items())
        return (
            f"<html><head><title>{title} | The Courier</title>{head}</head><body><header><nav>{nav}</nav></header>"
            f"<main><h1>{title}</h1>{content}</main><aside>{_list(self.box)}</aside>"
            "<footer>The Courier</footer></body></html>"
        )


def _list(stories):
    return f"<ul>{''.join(f'<li><a href={story.path}>{story.title}</a></li>' for story in stories)}</ul>"
