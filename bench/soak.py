"""A month of changing sources through the real Runner, on loopback, with the clock moved forward.

    python -m bench soak [--days 30] [--sources 24]

A third each are feeds, lists and pages, with the default settings apart from `host_delay`. Half carry noise in every
reply and half answer 304. One reply in fifty is an error, a blank or cut off, and every host is down on one day.
"""

import argparse
import json
import logging
import multiprocessing
import os
import random
import tempfile
import time
from bisect import bisect
from collections import Counter
from contextlib import closing
from email.utils import formatdate
from functools import cache
from itertools import accumulate
from pathlib import Path

from bench.publishers import posting
from monitor import config as configs
from monitor.deployment import open_runner
from monitor.model import DAY, HOUR, MINUTE
from monitor.scheduler import housekeeping
from monitor.store import database
from tests.pages import Item, article, feed, listing, page
from tests.sites import Reply, Site

KINDS = ("feed", "list", "page")
SHOWN = 20
STEP = 15 * MINUTE
OUTAGE_DAY = 12
REPORT_DAYS = 5
BAD_REPLIES = 0.02


@cache
def moments(source, days):
    """When a source publishes, in seconds from the start. The last day is quiet, so that all can be told."""
    chance = random.Random(source)
    gap = chance.choice((6 * HOUR, DAY, 3 * DAY))
    times = accumulate(2 * HOUR + chance.expovariate(1 / gap) for _ in range(days * 12))
    return [moment for moment in times if moment < (days - 1) * DAY]


def story(source, number):
    made = posting(source, number)
    return Item(made["title"], f"/story?{source}-{number}", f"{source}-{number}", made["text"])


def document(source, newest, noise):
    items = [story(source, number) for number in range(newest, newest - SHOWN, -1)]
    head = f'<meta name="csrf-token" content="{noise}">'
    if KINDS[source % 3] == "feed":
        reply = feed(*items)
        return Reply(f"<!-- {noise} -->{reply.body}", type=reply.type)
    if KINDS[source % 3] == "list":
        return Reply(listing(*(item._replace(date=f"{2 + noise % 50} minutes ago") for item in items), head=head))
    notices = "".join(f"<p>{item.title}. {item.text}</p>" for item in items)
    return Reply(page(f"<h1>Notices</h1>{notices}<p>Page generated {formatdate(1.8e9 + noise, usegmt=True)}</p>", head))


def serve(days, elapsed, connection):
    chance, alerts = random.Random(0), []

    def publish(asked):
        site.log.clear()
        source = int(asked.path.partition("?")[2])
        if elapsed.value // DAY == OUTAGE_DAY:
            return Reply("Down", 503)
        newest = SHOWN + bisect(moments(source, days), elapsed.value)
        reply = document(source, newest, int(elapsed.value) * 7 // 11 if source % 2 else 0)
        if elapsed.value and chance.random() < BAD_REPLIES:
            return chance.choice(
                (Reply("Busy", 502), Reply(), Reply(reply.body[:500], headers={"Content-Length": 9999}))
            )
        if source % 2:
            return reply
        if asked.headers["If-None-Match"] == f'"{newest}"':
            return Reply(status=304)
        return Reply(reply.body, type=reply.type, headers={"ETag": f'"{newest}"'})

    def own_page(asked):
        source, number = map(int, asked.path.partition("?")[2].split("-"))
        item = story(source, number)
        return article(item.title, *(posting(source, 1000 * number + n)["text"] for n in range(8)))

    def hook(asked):
        alerts.append(json.loads(asked.body))
        return ""

    site = Site()
    site.update({"/source": publish, "/story": own_page, "/hook": hook})
    connection.send(site.url)
    connection.recv()
    connection.send(alerts)


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20


def drain(runner):
    """Do all that is due, and say whether there was any."""
    worked = False
    while jobs := runner.due_details(time.time()) + runner.due_checks(time.time()):
        runner.queue.replace(jobs)
        while runner.queue:
            worked |= bool(runner.work(wait=1))
    return worked


def totals(db):
    """Checks made, bytes of their log, bytes of the whole store, and CPU seconds."""
    (checks,) = db.execute_sql("SELECT sum(revision) FROM source").fetchone()
    sizes = "SELECT sum(pgsize * (name LIKE '%check%')), sum(pgsize) FROM dbstat"
    return checks, *db.execute_sql(sizes).fetchone(), time.process_time()


def soak(config, days, elapsed):
    clock, db = time.time, database.connect(config.database)
    time.time = lambda: clock() + elapsed.value
    print("| Days | Checks | CPU per check | Memory | Open files | Log growth per check | Store |\n" + "|---" * 7 + "|")
    with closing(db), open_runner(db, config, None) as runner:
        before = None
        for step in range(days * DAY // STEP + 1):
            elapsed.value = step * STEP
            if drain(runner):
                runner.dispatcher.finish()
            housekeeping.housekeeping(db, config, time.time())
            if step % (REPORT_DAYS * DAY // STEP) == 0:
                now, day = totals(db), step * STEP // DAY
                if before:
                    checks, log, _, cpu = (new - old for new, old in zip(now, before, strict=True))
                    print(
                        f"| {day - REPORT_DAYS + 1}–{day} | {checks:,} | {cpu / checks * 1000:.1f} ms "
                        f"| {resident_mb():.0f} MB | {len(os.listdir('/proc/self/fd'))} "
                        f"| {log / checks:.0f} bytes | {now[2] / 2**20:.1f} MB |",
                        flush=True,
                    )
                before = now
        print("Integrity:", *db.execute_sql("PRAGMA integrity_check").fetchone())


def score(alerts, sources, days):
    """A page's alert is true if it tells of a notice that no earlier one did."""
    untold = {
        (str(source), story(source, SHOWN + 1 + n).title)
        for source in range(sources)
        for n in range(len(moments(source, days)))
    }
    published, counts = len(untold), Counter()
    for alert in alerts:
        if alert["type"] not in ("new", "changed"):
            counts[alert["type"]] += 1
            continue
        told = {key for key in untold if key[0] == alert["source"] and key[1] in (alert["diff"] or alert["title"])}
        untold -= told
        counts["true" if told else "false"] += 1
        if not told:
            print("False:", alert["time"], alert["source"], alert["diff"] or alert["title"])
    print(f"Published {published}, missed {len(untold)}. Alerts: {dict(counts)}", *sorted(untold)[:10], sep="\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--sources", type=int, default=24)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    elapsed = multiprocessing.Value("d", 0, lock=False)
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.Process(target=serve, args=(options.days, elapsed, theirs), daemon=True).start()
    url = ours.recv()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "config.toml")
        tables = "".join(f'[[source]]\nname = "{n}"\nurl = "{url}/source?{n}"\n' for n in range(options.sources))
        path.write_text(f'[defaults]\nhost_delay = "0s"\n{tables}[[notify]]\nwebhook = "{url}/hook"\n')
        soak(configs.load(path), options.days, elapsed)
    ours.send("done")
    score(ours.recv(), options.sources, options.days)


if __name__ == "__main__":
    main()
