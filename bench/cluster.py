"""One worker against two on extraction-heavy checks, and what the planner alone could keep up with.

    python -m bench.cluster

It starts PostgreSQL, Redis and the sites on loopback. All share this machine's cores, so run it when that is idle.
"""

import argparse
import asyncio
import multiprocessing
import os
import random
import subprocess
import tempfile
import threading
import time
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import psutil

from monitor import config as configs
from monitor.deployment import open_runner, run_lock
from monitor.scheduler.lock import holding
from monitor.scheduler.once import run_once
from monitor.store import database
from monitor.store.statements import rows
from tests import servers
from tests.app import App
from tests.pages import Item, feed, page
from tests.sites import until

HOSTS = [f"127.0.0.{n}" for n in range(2, 66)]
WORDS = [f"{a}{b}{c}" for a in "bdgklmprst" for b in ("a", "en", "il", "or") for c in ("ter", "s", "ing", "ed")]


def words(chance, count):
    return " ".join(chance.choices(WORDS, k=count))


def article(path):
    """About 90 KB, of which a tenth is the story, as on a news site."""
    chance = random.Random(path)
    story = "".join(f"<p>{words(chance, 60)}, {words(chance, 20)}.</p>" for _ in range(16))
    card = '<div class="card"><a href="/more/{}"><img src="/i.png"><span class="head">{}</span></a></div>'
    cards = "".join(card.format(n, words(chance, 8)) for n in range(600))
    return page(f"<article><h1>{words(random.Random(path), 7)}</h1>{story}</article><aside>{cards}</aside>")


def serve(ports, latest):
    """Each feed shows the 20 stories up to number `latest`, which is also its ETag."""

    def reply(path, head):
        if path.startswith("/story/"):
            return "200 OK\r\nContent-Type: text/html", article(path)
        if not path.startswith("/feed/"):
            return "404 Not Found", ""
        if f'"{latest.value}"' in head:
            return "304 Not Modified", ""
        links = [f"/story{path}/{n}" for n in range(latest.value, max(0, latest.value - 20), -1)]
        body = feed(*(Item(words(random.Random(link), 7), link) for link in links)).body
        return f'200 OK\r\nContent-Type: application/rss+xml\r\nETag: "{latest.value}"', body

    async def talk(reader, writer):
        try:
            while head := (await reader.readuntil(b"\r\n\r\n")).decode():
                status, body = reply(head.split()[1], head)
                writer.write(f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def main():
        listening = [await asyncio.start_server(talk, host, 0) for host in HOSTS]
        ports.put([server.sockets[0].getsockname()[1] for server in listening])
        await asyncio.Event().wait()

    asyncio.run(main())


@contextmanager
def workers(app, db, count):
    started = [app.spawn("worker", "--queue", "checks", stderr=subprocess.DEVNULL) for _ in range(count)]
    try:
        until(lambda: "worker" in db.get_tables() and rows(db, "SELECT count(*) FROM worker") == [(count,)])
        yield [psutil.Process(process.pid) for process in started]
    finally:
        for process in started:
            process.terminate()
            process.wait()


def one_pass(app, db, pool):
    """Seconds on the clock, then of CPU: the planner, its database session, the workers, the whole machine."""
    config = configs.load(app.config)
    session = psutil.Process(rows(db, "SELECT pg_backend_pid()")[0][0])

    def clocks():
        others = [sum(sum(process.cpu_times()[:2]) for process in group) for group in ([session], pool)]
        machine = psutil.cpu_times()
        return time.monotonic(), time.process_time(), *others, machine.user + machine.nice + machine.system

    lock = run_lock(config)
    assert lock.acquire()
    with holding(lock), open_runner(db, config, lambda alert: None) as runner:
        before = clocks()
        run_once(runner, lock, threading.Event(), everything=True)
        spent = [end - start for start, end in zip(before, clocks(), strict=True)]
    assert rows(db, "SELECT name, last_error FROM source WHERE last_error IS NOT NULL LIMIT 1") == []
    return spent


def report(what, count, spent):
    clock, planner, session, pool, machine = spent
    each = ", ".join(
        f"{who} {1000 * cpu / count:.2f}"
        for who, cpu in zip(("planner", "its session", "workers"), spent[1:4], strict=True)
    )
    print(f"{what}: {count:,} in {clock:.1f} s, {count / clock:.1f} a second. CPU ms each: {each}.")
    print(f"    Cores busy: workers {pool / clock:.2f}, whole machine {machine / clock:.2f}.", end=" ")
    print(f"Planner's ceiling: {count / (planner + session):,.0f} a second.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stories", type=int, default=8, help="new ones in each of 64 feeds, in a pass")
    parser.add_argument("--sources", type=int, default=3000, help="for the planner's ceiling")
    options = parser.parse_args()
    print(f"{os.cpu_count()} cores; load {psutil.getloadavg()[0]:.1f} before the start.")
    ports, latest = multiprocessing.Queue(), multiprocessing.Value("i", 1)
    multiprocessing.Process(target=serve, args=(ports, latest), daemon=True).start()
    sites = [f"http://{host}:{port}" for host, port in zip(HOSTS, ports.get(), strict=True)]

    with ExitStack() as stack:
        postgresql = stack.enter_context(contextmanager(servers.postgresql_server.__wrapped__)())
        redis = stack.enter_context(contextmanager(servers.redis_server.__wrapped__)())
        app = App(Path(stack.enter_context(tempfile.TemporaryDirectory())))
        app.settings = {"database": f"{postgresql.url}/postgres", "broker": f"{redis.url}/0"}
        app.defaults["details"] = True
        db = stack.enter_context(closing(database.connect(app.settings["database"])))
        for number, site in enumerate(sites):
            app.watch(f"{site}/feed/{number}", "feed")

        for count in (1, 2):
            with workers(app, db, count) as pool:
                for stories in (0, 1, options.stories):  # the baseline, a pass to import what reads, and the test
                    latest.value += stories
                    spent = one_pass(app, db, pool)
            report(f"Articles, {count} worker(s)", len(sites) * options.stories, spent)
        assert rows(db, "SELECT count(body) FROM posting") == [(2 * len(sites) * (1 + options.stories),)]

        latest.value, app.sources = 1, []
        for number in range(options.sources):
            app.watch(f"{sites[number % len(sites)]}/feed/still{number}", "feed", name=f"still{number}")
        with workers(app, db, 1) as pool:
            one_pass(app, db, pool)
            report("Unchanged checks, 1 worker", options.sources, one_pass(app, db, pool))


if __name__ == "__main__":
    main()
