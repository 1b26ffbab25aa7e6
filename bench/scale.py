"""Slow hosts, an idle loop, and very many sources, through the command line: python -m bench.scale [MEASURE...]"""

import argparse
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from bench import publishers
from bench.commands import measured, monitor_command

EVERYTHING = ("run", "--once", "--all")
HOUR = 3600


def sql(folder, statement, *params):
    with closing(sqlite3.connect(Path(folder, "data", "monitor.db"), timeout=30)) as db, db:
        return db.execute(statement, params).fetchall()


@contextmanager
def baselined(count, kind, **serving):
    with publishers.serving(min(count, 1000), **serving) as served, tempfile.TemporaryDirectory() as folder:
        command = monitor_command(folder, [served.url(kind, source) for source in range(count)])
        measured([*command, *EVERYTHING])
        served.switch("304")
        yield folder, command


def looping(command, settle, seconds, count=lambda: 0):
    """CPU seconds and the rise in `count` over a stretch of the loop, and its peak memory in MB."""
    with subprocess.Popen([*command, "run"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as loop:
        try:
            process, samples = psutil.Process(loop.pid), []
            for wait in (settle, seconds):
                time.sleep(wait)
                samples.append((sum(process.cpu_times()[:2]), count()))
            peak = next(line for line in Path(f"/proc/{loop.pid}/status").read_text().split("\n") if "VmHWM" in line)
        finally:
            loop.terminate()
    (cpu_before, before), (cpu, after) = samples
    return cpu - cpu_before, after - before, int(peak.split()[1]) / 1024


def slow_hosts():
    with baselined(1000, "brief", delay=0.3) as (_, command):
        print(f"1,000 hosts that take 300 ms: a pass in {measured([*command, *EVERYTHING]).wall:.1f} s")


def nothing_due():
    with baselined(10_000, "brief") as (folder, command):
        sql(folder, "update source set due = ?", time.time() + HOUR)
        wall = min(measured([*command, "run", "--once"]).wall for _ in range(3))
        print(f"run --once, 10,000 sources, nothing due: {wall:.2f} s")


def idle():
    with baselined(1000, "list") as (folder, command):
        sql(folder, "update source set due = ?", time.time() + HOUR)
        sql(folder, "update source set due = 0 where id <= 10")  # so that it has loaded all it needs for a check
        cpu, _, peak = looping(command, 10, 60)
        print(f"the loop, idle, 1,000 sources: {peak:.0f} MB, {cpu / 60:.2%} of a core")


def quiet_check():
    def size():
        return sql(folder, "select (page_count - freelist_count) * page_size"
                   " from pragma_page_count, pragma_freelist_count, pragma_page_size")[0][0]  # fmt: skip

    with baselined(1000, "brief") as (folder, command):
        before = size()
        for _ in range(10):
            measured([*command, *EVERYTHING])
        print(f"a check that finds nothing adds {(size() - before) / 10_000:.0f} bytes")


def many():
    """100,000 lists and feeds at the default pace, 28 checks a second, of which half are not answered with a 304.

    Only the sources that fall due within the measure are given a baseline, since all would take an hour.
    """
    count, settle, seconds = 100_000, 25, 60
    baselines = count * (seconds + 10) // HOUR
    with publishers.serving(1000) as served, tempfile.TemporaryDirectory() as folder:
        urls = [served.url(("list", "feed")[source // 20 % 2], source) for source in range(count)]
        measured([*monitor_command(folder, urls[:baselines]), *EVERYTHING])
        command = monitor_command(folder, urls)
        first = sql(folder, "select name from source where id = 1")[0][0]
        measured([*command, "run", "--once", first])  # which stores the other sources
        served.switch(publishers.MIXED)
        sql(folder, "update source set due = ? + id * ?", time.time() + settle - 5, HOUR / count)

        def checks():
            return sql(folder, "select max(id) from check_log")[0][0]

        cpu, done, peak = looping(command, settle, seconds, checks)
        late = time.time() - sql(folder, "select min(due) from source")[0][0]
        print(
            f"the loop, {count:,} sources: {done / seconds:.0f} checks a second, {cpu / done * 1000:.2f} ms each, "
            f"{cpu / seconds:.0%} of a core, {peak:.0f} MB, at most {max(late, 0):.0f} s late"
        )


def main():
    measures = {measure.__name__: measure for measure in (slow_hosts, nothing_due, idle, quiet_check, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=f"any of {', '.join(measures)}")
    for name in parser.parse_args().measures or measures:
        measures[name]()


if __name__ == "__main__":
    main()
