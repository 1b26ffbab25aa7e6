"""One source's or channel's trouble delays no other's alerts."""

import threading

import pytest

from tests.pages import page
from tests.sites import until

ONCE = ("--once", "--all")
PARAGRAPHS = page("".join(f"<p>Notice number {n} of the year</p>" for n in range(5000)))
SLOW_XPATH = "//p[count(//p[count(//p) > 1]) > 1]"  # hours, on those paragraphs
IMPATIENT = "from monitor.scheduler import pool; pool.LONGEST_READING = 1"
BUSY = "import monitor.read.page as page; page.sections = lambda *_, **__: any(0 for _ in iter(int, 1))"


def test_the_loop_contains_a_reader_that_raises_and_reads_the_page_when_it_can(
    watch, app, other_site, looping, monkeypatch
):
    other_site["/p"] = page("<p>The pool is open on Monday.</p>")
    app.watch(other_site.url + "/p", "page", every="0s")
    app.run()
    other_site["/p"] = page("<p>The pool is shut on Monday.</p>")
    with looping():
        with monkeypatch.context() as broken:
            broken.setattr("monitor.read.page.read_page", lambda *_: 1 / 0)
            watch.publish()
            watch.await_news()
            until(lambda: watch.told("failing"))
        until(lambda: watch.told("changed") and watch.told("recovered"))
    watch.assert_whole()
    assert [len(watch.told(kind)) for kind in ("failing", "recovered", "changed")] == [1, 1, 1]
    assert "ZeroDivisionError" in watch.told("failing")[0]["reason"]


def test_a_channel_that_hangs_delays_no_other_and_gets_each_alert_in_the_end(watch, app, other_site, looping):
    release = threading.Event()
    other_site["/hook"] = lambda asked: release.wait(60) and ""
    app.notify.insert(0, {"webhook": other_site.url + "/hook"})
    watch.source["every"] = "0s"
    with looping():
        for _ in range(2):
            watch.publish()
            watch.await_news()
        release.set()
    watch.assert_whole()
    assert sorted(asked.body for asked in other_site.log) == sorted(asked.body for asked in watch.inbox.log)


@pytest.mark.parametrize(
    ("keys", "body", "first"),
    [
        pytest.param({"kind": "page"}, PARAGRAPHS, BUSY, id="a page that takes all the CPU"),
        pytest.param({"kind": "page", "select": SLOW_XPATH}, PARAGRAPHS, "", id="a slow XPath"),
        pytest.param(
            {"kind": "site", "deny": "(a|aa)+$"},
            page(f'<a href="/{"a" * 60}!">A notice with a long address</a>'),
            "",
            id="a slow pattern",
        ),
    ],
)
def test_a_source_that_is_slow_to_read_delays_no_other(watch, app, other_site, keys, body, first):
    other_site["/"] = body
    app.watch(other_site.url + "/", **keys)
    watch.source["every"] = "0s"
    watch.spawn(first=first)
    until(lambda: other_site.asked("/"))
    for _ in range(2):
        watch.publish()
        watch.await_news(5 if "deny" in keys else 30)
    assert app.sql("select last_checked from sources where name = 's1'") == [(None,)] or "deny" in keys
    app.sources.pop()
    watch.assert_whole()


def test_a_cron_run_gives_up_on_a_reading_that_never_ends(watch, app, other_site):
    other_site["/"] = PARAGRAPHS
    app.watch(other_site.url + "/", "page", select=SLOW_XPATH, timeout="1s")
    watch.publish()
    process = watch.spawn(*ONCE, first=IMPATIENT)
    watch.await_news()
    assert process.wait(5) == 0
    assert "took more than" in app.sql("select last_error from sources where name = 's1'")[0][0]
    app.sources.pop()
    watch.assert_whole()


def test_the_loop_reports_a_reading_that_never_ends_and_does_not_start_another(watch, app, other_site):
    other_site["/"] = PARAGRAPHS
    app.watch(other_site.url + "/", "page", select=SLOW_XPATH, every="0s")
    watch.publish()
    watch.spawn(first=IMPATIENT)
    watch.await_news()
    until(lambda: app.sql("select 1 from sources where name = 's1' and failures > 0"), 5)
    until(lambda: any(alert["source"] == "s1" for alert in watch.told("failing")))
    assert len(other_site.asked("/")) == 1
    app.sources.pop()
    watch.assert_whole()


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<html>" + "<!>" * 1_000_001, "1,000,000 tags"),
        ("<rss><channel>" + "<item></item>" * 50_001, "50,000 entries"),
    ],
    ids=["tags", "entries"],
)
def test_a_reply_of_too_many_parts_is_refused(watch, app, other_site, body, cause):
    other_site["/"] = body
    app.watch(other_site.url + "/")
    watch.publish()
    watch.assert_whole()
    assert cause in (app.sql("select last_error from sources where name = 's1'")[0][0] or "")
