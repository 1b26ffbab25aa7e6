"""Time every page of `monitor serve` on a store made by big_store.py.

    python bench/web_pages.py FOLDER/config.toml [--busy]

Each page is asked for over a loopback socket. The loop is not run, and no source is changed. With --busy, a thread
that never rests stands in for a loop working through a backlog in the same process.
"""

import argparse
import statistics
import threading
import time
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote, urlsplit

from msgspec.structs import replace

from monitor import config as configs
from monitor.config.values import Topic
from monitor.store import database
from monitor.store.statements import rows
from monitor.web.backend import Backend
from monitor.web.server import serving

TIMES = 9
TOPICS = [
    Topic(query.split()[0], query) for query in ("python -senior", "engineer*", "招聘", "design OR data", "nurse")
]


def pages(db):
    busiest = "SELECT id, name FROM source WHERE id = (SELECT source_id FROM posting GROUP BY 1 ORDER BY -count(*))"
    number, name = rows(db, busiest)[0]
    copy = rows(db, "SELECT max(id) FROM posting WHERE duplicate_of IS NOT NULL")[0][0]
    searches = (
        "python (remote OR berlin) -senior",
        "engineer*",
        "招聘 郑州",
        "salary>=150000",
        "source:jobs",
        "zzzzzz",
    )
    return [
        *("/", "/?view=unread", "/?view=starred", "/?view=all&before=500000", "/?state=closed", "/?tag=jobs"),
        *(f"/?source={name}", "/?tag=design&state=open", *(f"/?q={query}" for query in searches)),
        *(
            "/?sort=deadline",
            "/?sort=salary",
            "/latest",
            "/applications",
            "/channels/outbox",
            "/channels/add?service=email",
        ),
        *(f"/?topic={topic.name}" for topic in TOPICS[:2]),
        *("/alerts", f"/postings/{copy}", "/sources", "/sources?page=190", "/sources?q=news-99", "/sources?tag=tech"),
        *(f"/sources/{number}", f"/sources/{number}/edit", "/sources/9999/edit", "/add", "/channels", "/feed.atom"),
        *("/api/postings", "/api/events", "/api/events?type=failing", "/api/events?type=closed"),
        *(f"/api/events?source={name}&type=changed", "/api/sources", "/metrics", "/healthz"),
    ]


def timed(connection, path):
    wall, cpu = time.perf_counter(), time.process_time()
    connection.request("GET", quote(path, "/?=&"))
    reply = connection.getresponse()
    reply.read()
    assert reply.status == 200 or path == "/healthz", (path, reply.status)
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


def spin():
    while True:
        sum(n * n for n in range(1000))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("config", type=Path)
    parser.add_argument("--busy", action="store_true")
    options = parser.parse_args()
    config = configs.load(options.config)
    Backend.refresh = lambda self, settle=0: None  # or it would read the file again, and lose the topics
    tables = "".join(f'[[topic]]\nname = "{t.name}"\nmatch = "{t.match}"\n' for t in TOPICS)
    config = replace(config, topics=tuple(TOPICS), text=config.text + tables)
    db = database.connect(config.database)
    paths = pages(db)
    with serving(config, db, "127.0.0.1", 0) as address:
        if options.busy:
            threading.Thread(target=spin, daemon=True).start()
        connection = HTTPConnection(urlsplit(address).netloc)
        print(f"{'first ms':>9}{'median ms':>10}{'CPU ms':>8}  page")
        for path in paths:
            walls, cpus = zip(*(timed(connection, path) for _ in range(TIMES)), strict=True)
            print(f"{walls[0]:9.0f}{statistics.median(walls):10.0f}{statistics.median(cpus):8.0f}  {path}")
