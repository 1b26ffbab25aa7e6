"""A scheduler and workers, as processes, with a real PostgreSQL and a real Redis."""

import base64
import json
import os
import sys
import threading
import time
from contextlib import closing
from itertools import pairwise

import pytest

from monitor.cluster import executor
from monitor.cluster.worker import DEATHS
from monitor.fetch import browser_available
from monitor.scheduler import queue
from tests.pages import ITEMS, A, B, C, D, article, feed, listing, new, page, publish_pages
from tests.servers import PASSWORD
from tests.sites import Reply, until

TOKEN = "tok3n-0f-the-s1te"


@pytest.fixture(autouse=True)
def broker(app, redis_url, monkeypatch):
    app.settings["broker"] = redis_url
    monkeypatch.setattr(executor, "AUDIT_EVERY", 0.2)


@pytest.fixture
def worker(start):
    return lambda *args, **options: start("worker", *(args or ("--queue", "checks")), **options).says("serves")


def calls(redis_server, queue="checks"):
    with closing(redis_server.connect()) as client:
        return client.lrange(queue, 0, -1)


def test_across_workers_a_host_gets_one_request_at_a_time_at_its_pace_and_retry_after_holds(
    app, site, other_site, start, monkeypatch
):
    monkeypatch.setitem(executor.BATCH, "checks", 1)
    spans, workers, answer = [], set(), site.answer

    def slowly(asked):
        time.sleep(0.02)
        workers.add(asked.headers["X-Worker"])
        spans.append((asked.time, time.time()))
        return answer(asked)

    site.answer = slowly
    app.defaults |= {"host_delay": "40ms", "details": True, "headers": {"X-Worker": "${WHO}"}}
    monkeypatch.setenv("WHO", "scheduler")
    for name in "abc":
        site[f"/{name}"] = Reply(status=302, headers={"Location": "/feed"})
        app.watch(f"{site.url}/{name}", "feed")
    other_site["/away"] = Reply(status=302, headers={"Location": site.url + "/feed"})
    app.watch(other_site.url + "/away", "feed", allow_private=True, headers={})
    app.watch(site.url + "/list", "list")
    site["/feed"] = feed(A)
    publish_pages(site, ITEMS[8:], 4)
    for process in [start("worker", "--checks", 1, env=os.environ | {"WHO": who}) for who in "xy"]:
        process.says("serves")
    assert app.news() == []
    site["/feed"] = feed(C, B, A)
    site[B.link], site[C.link] = article(B.title), article(C.title, "Another story altogether.")
    assert app.news() == new(B, C)
    assert app.sql("select count(distinct (source, title)), count(*) from events") == [(8, 8)]
    assert app.sql("select count(*) from postings where source = 's4'") == [(12,)]
    assert workers >= {"x", "y"}
    assert min(began - ended for (_, ended), (began, _) in pairwise(sorted(spans))) >= 0.04

    site.answer = lambda asked: site.log.append(asked) or Reply(status=429, headers={"Retry-After": "600"})
    site.log.clear()
    app.news(runs=2)
    assert len(site.log) == 1


def test_tasks_are_json_without_secrets_and_delivering_them_twice_is_harmless(
    app, site, start, worker, redis_server, monkeypatch
):
    monkeypatch.setenv("SITE_TOKEN", "the scheduler's own")
    app.watch(site.url + "/p", "feed", headers={"X-Api-Key": "${SITE_TOKEN}"})
    site["/p"] = feed(A)
    cron = start("run", "--once")
    [call] = until(lambda: calls(redis_server))
    message = json.loads(call)
    [(ticket, source)] = app.sql("select id, source from ticket")
    assert (message["content-type"], json.loads(base64.b64decode(message["body"]))[0]) == (
        "application/json",
        [[ticket]],
    )
    assert "${SITE_TOKEN}" in source
    assert site.url not in call and PASSWORD not in call
    with closing(redis_server.connect()) as client:
        client.lpush("checks", call, call)
        worker(env=os.environ | {"SITE_TOKEN": TOKEN})
        assert cron.popen.wait(60) == 0
        client.lpush("checks", call)
    site["/p"] = feed(B, A)
    assert app.news() == new(B)
    assert [asked.headers["X-Api-Key"] for asked in site.asked("/p")] == [TOKEN] * 2

    monkeypatch.setenv("UNKNOWN_THERE", "x")
    app.sources[0]["headers"] = {"X-Other": "${UNKNOWN_THERE}"}
    app.run()
    assert "UNKNOWN_THERE is not set" in app.sql("select last_error from sources")[0][0]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGTERM")
@pytest.mark.parametrize("end", ["killed", "stopped"])
def test_the_checks_of_a_worker_that_ends_are_done_by_another(app, site, start, worker, end):
    app.watch(site.url + "/p", "feed")
    site["/p"], never = feed(A), threading.Event()
    first = worker()
    app.run()
    site["/p"] = lambda asked: never.wait(60) and feed(A)
    cron = start("run", "--once", "--all")
    until(lambda: len(site.asked("/p")) == 2)
    site["/p"] = feed(B, A)
    if end == "killed":
        first.kill()
        # As if its lease had run out, which it does no sooner than that long after the server's start.
        app.sql("update worker set seen = seen - interval '1 minute'")
    else:
        first.popen.terminate()
        assert first.popen.wait(30) == 0
    worker()
    assert cron.popen.wait(60) == 0
    never.set()
    assert cron.said.count(B.title + "\n") == 1
    assert app.sql("select outcome from checks order by time") == [("baseline",), ("changed",)]


def test_a_check_that_kills_worker_after_worker_fails_untried(app, site, start, worker):
    app.watch(site.url + "/p", "feed")
    app("status")
    cron = start("run", "--once").says("no worker")
    app.sql("update ticket set deaths = ?", DEATHS)
    worker()
    assert cron.popen.wait(60) == 0
    assert "workers died" in app.sql("select last_error from sources")[0][0]
    assert site.log == []


def test_restarting_redis_postgresql_or_the_planner_loses_nothing_and_repeats_nothing(
    app, site, other_site, start, worker, redis_server, postgresql_server
):
    app.watch(site.url + "/p", "feed", every="200ms")
    app.notify.append({"webhook": other_site.url + "/hook"})
    site["/p"], other_site["/hook"] = feed(A), "thanks"
    processes = [worker(), start("run").says("Watching"), start("run").says("take over")]
    until(lambda: app.sql("select * from checks"))

    def delivered(count):
        until(
            lambda: (
                app.sql("select count(*) from deliveries where state = 'sent' and channel like '%127%'") == [(count,)]
            )
        )

    for count, (server, items) in enumerate([(redis_server, (B, A)), (postgresql_server, (C, B, A))], 1):
        server.stop()
        try:
            site["/p"] = feed(*items)
            processes[1].says("cannot use the " + ("broker" if server is redis_server else "database"))
        finally:
            server.start()
        delivered(count)
    assert "Watching" not in processes[2].said
    processes[1].kill()
    site["/p"] = feed(D, C, B, A)
    delivered(3)
    assert [json.loads(asked.body)["title"] for asked in other_site.log] == [B.title, C.title, D.title]
    assert app.sql("select count(*) from events") == [(3,)]
    assert not any(PASSWORD in process.said or "Traceback" in process.said for process in processes)


def test_browser_checks_wait_in_their_own_queue_and_hold_up_no_others(
    app, site, other_site, worker, redis_server, monkeypatch
):
    monkeypatch.setattr(queue, "UNDER_WAY", 2)
    for _ in range(3):
        app.watch(other_site.url + "/p", "list", browser=True)
    app.watch(site.url + "/p", "list")
    waiting = []

    def publish(asked):
        waiting.append(app.sql("select count(*) from ticket where queue = 'browser'"))
        monkeypatch.setattr(executor, "PATIENCE", 0)
        return listing(*ITEMS[:5])

    site["/p"] = publish
    worker()
    assert "monitor worker --queue browser" in app("run", "--once", status=1).stderr
    assert app.sql("select name from sources where last_checked is not null") == [("s3",)]
    assert waiting == [[(3,)]] and calls(redis_server, "browser") and not other_site.log


def test_an_answer_from_another_release_is_a_failure_that_says_so(app, site, start):
    app.watch(site.url + "/p", "feed")
    cron = start("run", "--once").says("no worker")
    app.sql("update ticket set answer = 'something else'")
    assert cron.popen.wait(60) == 0
    assert "same release" in app.sql("select last_error from sources")[0][0]


@pytest.mark.skipif(not browser_available(), reason="Chromium is not installed: apt-get install chromium")
def test_a_page_that_turns_out_to_need_the_browser_is_passed_to_a_worker_that_has_one(app, site, worker):
    def publish(*items):
        drawn = json.dumps(listing(*items).partition("<body>")[2])
        site["/app.js"] = Reply(f"document.body.innerHTML = {drawn}", type="text/javascript")

    site["/p"] = page("").partition("<body>")[0] + '<body><div id="root"></div><script src="/app.js"></script></body>'
    app.watch(site.url + "/p")
    worker("--queue", "checks", env=os.environ | {"MONITOR_CHROMIUM": "not-installed"})
    worker("--queue", "browser")
    publish(*ITEMS[1:7])
    assert app.news() == []
    publish(*ITEMS[:7])
    assert app.news() == new(A)


def test_a_secret_typed_into_a_source_is_refused_and_reaches_no_table(app, site):
    app.watch(site.url + "/p", "feed", headers={"Authorization": f"Bearer {TOKEN}"})
    said = app("run", "--once", status=2).stderr
    assert "'s0': headers" in said and "${NAME}" in said and TOKEN not in said
    app.sources, site["/p"] = [], feed(A)
    assert "${NAME}" in app("add", f"{site.url}/p?token={TOKEN}", status=2).stderr
    assert TOKEN not in app.config.read_text("utf-8")
    assert app.sql("select * from sources") == []


def test_workers_that_listen_to_another_broker_are_reported(app, site, worker, redis_server, monkeypatch):
    monkeypatch.setattr(executor, "PATIENCE", 0.5)
    app.watch(site.url + "/p", "feed")
    worker()
    app.settings["broker"] = redis_server.url + "/1"
    assert "the same broker" in app("run", "--once", status=1).stderr
    app.settings["broker"] = redis_server.url.replace(PASSWORD, "an0ther-pass") + "/0"
    said = app("run", "--once", status=1).stderr
    assert "cannot use the broker" in said and "an0ther-pass" not in said


@pytest.mark.parametrize("command", [("worker",), ("run", "--once")])
def test_a_config_that_workers_cannot_use_is_explained(app, command, monkeypatch):
    app.settings["broker"] = "redis://:half/other-half@127.0.0.1:1/0"
    said = app(*command, status=2).stderr
    assert "%2F" in said and "half" not in said
    app.settings["broker"] = "redis://127.0.0.1:1/0"
    monkeypatch.setitem(sys.modules, "celery", None)
    assert 'pip install ".[cluster]"' in app(*command, status=1).stderr
    del app.settings["database"]
    assert "postgresql://" in app(*command, status=2).stderr
