"""The loop and cron runs, as processes."""

import os
import subprocess
import sys
import threading
import time

import pytest

from monitor import config as configs
from monitor.deployment import run_lock
from monitor.scheduler.lock import holding
from tests.pages import A, B, C, feed
from tests.sites import until


@pytest.fixture
def loop(app):
    started = []

    def start():
        with (app.folder / "log").open("w") as log:
            started.append(app.spawn("run", stdout=log, stderr=subprocess.STDOUT))
        return started[-1], lambda text: until(lambda: text in (app.folder / "log").read_text("utf-8"))

    yield start
    for process in started:
        process.kill()
        process.wait()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
def test_the_loop_picks_up_edits_survives_a_bad_one_and_stops_cleanly(app, site, loop):
    app.watch(site.url + "/a", "feed", every="1s")
    site["/a"], site["/b"] = feed(A), feed(C)
    process, logged = loop()
    until(lambda: site.asked("/a"))
    app.watch(site.url + "/b", "feed")
    app.write()
    until(lambda: site.asked("/b"))
    app.defaults["evry"] = "1h"
    app.write()
    logged("last good config")
    site["/a"] = feed(B, A)
    logged(B.title)
    process.terminate()
    assert process.wait(30) == 0


def test_a_host_that_hangs_delays_no_other_sources_alert(app, site, other_site, loop):
    release = threading.Event()
    other_site["/p"] = lambda asked: release.wait(60) and feed(C)
    site["/p"] = lambda asked: feed(B, A) if len(site.asked("/p")) > 1 else feed(A)
    app.watch(other_site.url + "/p", "feed", timeout="2m")
    app.watch(site.url + "/p", "feed", every="1s")
    loop()[1](B.title)
    assert app.sql("select name from sources where last_checked is null") == [("s0",)]
    release.set()


def test_hosts_are_fetched_in_parallel_and_each_one_request_at_a_time(app, site, other_site):
    both, busy, overlaps = threading.Barrier(2), set(), []

    def slow(asked):
        host = asked.headers["Host"]
        overlaps.append(host in busy)
        busy.add(host)
        both.wait(20)
        busy.discard(host)
        return feed(A)

    for host in (site, other_site):
        for path in ("/a", "/b", "/c"):
            host[path] = slow
            app.watch(host.url + path, "feed")
    app.run()
    assert overlaps == [False] * 6
    assert app.sql("select count(last_error) from sources") == [(0,)]


def test_a_cron_run_checks_only_what_is_due_or_about_to_be(app, site, later):
    app.watch(site.url + "/p", "feed", every="1h")
    site["/p"] = feed(A)
    counts = []
    for minutes in (0, 1, 58):
        later(minutes=minutes)
        app("run", "--once")
        counts.append(len(site.asked("/p")))
    assert counts == [1, 1, 2]


def test_a_clock_set_back_does_not_stop_checks(app, site, later):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(A)
    for days in (400, -400):
        later(days=days)
        app("run", "--once")
    assert len(site.asked("/p")) == 2


def test_a_cron_run_gives_way_to_a_working_run_and_reports_a_stuck_one(app, site):
    app.watch(site.url + "/p", "feed")
    app("status")
    lock = run_lock(configs.load(app.config))
    assert lock.acquire()
    with holding(lock):
        assert "Another run" in app("run", "--once").stderr
        os.utime(f"{app.database}.alive", (time.time() - 1000,) * 2)
        assert "no progress" in app("run", "--once", status=1).stderr
    assert site.log == []
