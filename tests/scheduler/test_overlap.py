"""Commands beside a run, edits under way, slow pages and wrong clocks."""

import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from monitor import Monitor
from monitor import config as configs
from monitor.cli import main
from monitor.config import edit
from monitor.deployment import run_lock
from monitor.scheduler.config_file import sync_sources
from monitor.scheduler.lock import holding
from monitor.store import database
from tests.pages import ITEMS, A, B, C, F, Item, feed, new
from tests.sites import Reply, until

BARE = '[defaults]\ndetails = false\nhost_delay = "0s"\n'


@pytest.fixture(autouse=True)
def prompt_edits(monkeypatch):
    monkeypatch.setattr("monitor.scheduler.config_file.SETTLE", 0.01)


def held(gate, reply):
    return lambda asked: gate.wait(60) and reply


def check(app, everything=True):
    """A pass in this thread or another, without the command's signal handlers. Gives the titles that alerted."""
    with Monitor(app.config) as watch:
        return sorted(alert.title for alert in watch.check(everything=everything))


@pytest.mark.parametrize("command", [["status"], ["search"], ["history"], ["export", "--to", "-"]])
@pytest.mark.parametrize("others", ["", '[[source]]\nurl = "https://other.example/"\n'])
def test_a_command_that_reads_leaves_the_sources_alone_whatever_its_config(app, site, command, others):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(A)
    app.run()
    before = app.sql("select * from source")
    (viewer := app.folder / "viewer.toml").write_text(others)
    assert CliRunner().invoke(main, ["--config", str(viewer), *command]).exit_code == 0
    assert app.sql("select * from source") == before


def test_status_shows_edits_that_no_run_has_seen(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(A)
    app.run()
    app.sources[0]["paused"] = True
    app.watch(site.url + "/q", "feed")
    assert [(row["name"], row["state"]) for row in app.json("status")] == [("s0", "paused"), ("s1", "new")]
    assert app.json("status", "s1")["postings"] == 0
    assert app.sql("select name, paused from sources") == [("s0", 0)]


def test_a_run_puts_right_what_another_configs_edit_did_to_its_sources(app, site):
    (other := app.folder / "other.toml").write_text("")

    def serve(asked):
        if len(site.log) == 2:
            db = database.connect(str(app.database))
            sync_sources(db, configs.load(other))
            db.close()
        return feed(A) if len(site.log) == 1 else feed(B, A)

    app.watch(site.url + "/p", "feed")
    site["/p"] = serve
    app.run()
    told = app.news()
    assert app.sql("select removed from sources") == [(0,)]
    assert told + app.news() == new(B)


@pytest.mark.parametrize("slow_reply", [feed(C), Reply("Gone", 410)], ids=["succeeds", "fails"])
def test_a_slow_add_overlaps_another_add_and_a_run_with_nothing_lost(app, site, other_site, slow_reply):
    app.text, gate = BARE, threading.Event()
    site["/p"], other_site["/p"] = feed(A), held(gate, slow_reply)
    slow = app.spawn("add", other_site.url + "/p", "--kind", "feed", stdout=subprocess.DEVNULL)
    until(lambda: other_site.asked("/p"))
    app("add", site.url + "/p")
    app.run()
    gate.set()
    added = slow.wait(60) == 0
    assert added == (slow_reply.status == 200)
    site["/p"], other_site["/p"] = feed(B, A), feed(F, C)
    assert app.news() == new(B, *[F] * added)
    assert app.sql("select count(*) from sources") == [(1 + added,)]


@pytest.mark.parametrize("synced", [False, True], ids=["by hand", "on the web page"])
def test_a_check_under_way_when_its_source_is_edited_is_done_again_with_the_new_settings(app, site, synced):
    def serve(asked):
        if len(site.log) == 2:
            edit.update_source(app.config, "s0", {"match": f'"{B.title}"'})
            if synced:
                db = database.connect(str(app.database))
                sync_sources(db, configs.load(app.config))
                db.close()
        return feed(A) if len(site.log) == 1 else feed(B, C, A)

    app.watch(site.url + "/p", "feed", match=f'"{C.title}"')
    site["/p"] = serve
    app.run()
    assert app.news() == new(B)


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_new_source_under_a_removed_ones_name_starts_afresh_and_the_old_one_can_return(app, site, by_hand):
    app.text = BARE
    site["/town"], site["/buses"] = feed(*ITEMS[:5]), feed(F)
    app("add", site.url + "/town", "--name", "news")
    app.config.write_text(BARE) if by_hand else app("remove", "news")
    app("add", site.url + "/buses", "--name", "news")
    assert app.sql("select title from postings where source = 'news'") == [(F.title,)]
    app("add", site.url + "/town", "--name", "town")
    assert app.sql("select source, count(*) from postings group by 1") == [("news", 1), ("town", 5)]


@pytest.mark.parametrize(("paces", "least", "hours"), [("1h 2h", "1d", 24), ("4d 1h", "6h", 6), ("4d 1h", "5m", 1)])
def test_a_change_of_pace_brings_a_check_forward_only_if_shorter_and_within_min_interval(
    app, site, paces, least, hours
):
    app.watch(site.url + "/p", "feed", min_interval=least, max_interval="8d")
    site["/p"] = feed(A)
    for app.settings["pace"] in paces.split():
        app("run", "--once")
    assert app.sql("select (due - last_checked) / 3600 from source") == [(pytest.approx(hours, rel=0.1),)]


def test_slow_posting_pages_keep_no_other_source_waiting_in_a_single_pass(app, site, other_site, monkeypatch):
    monkeypatch.setattr("monitor.scheduler.once.LOOK_EVERY", 0.1)
    gate, slow = threading.Event(), Item("A tender whose page hangs", "/slow", "t1")
    app.watch(other_site.url + "/p", "feed", details=True)
    app.watch(site.url + "/p", "feed", every="0s")
    site["/p"], other_site["/p"], other_site["/slow"] = feed(A), feed(C), held(gate, "")
    app.run()
    other_site["/p"] = feed(slow, C)
    with ThreadPoolExecutor() as pool:
        running = pool.submit(check, app)
        until(lambda: other_site.asked("/slow") and len(site.log) > 1)
        site["/p"] = feed(B, A)
        until(lambda: app.sql("select 1 from deliveries where title = ? and state = 'sent'", B.title))
        gate.set()
        assert running.result(60) == sorted([slow.title, B.title])


@pytest.mark.parametrize("days", [0.1, 3, 400])
def test_a_retry_after_met_while_the_clock_was_ahead_parks_nothing_once_it_is_corrected(app, site, later, days):
    for path in ("/a", "/b", "/c"):
        app.watch(site.url + path, "feed")
        site[path] = Reply("", 429, headers={"Retry-After": "600"})
    later(days=days)
    app("run", "--once")
    later(days=-days)
    site.update({path: feed(A) for path in site})
    app("run", "--once")
    assert [row["state"] for row in app.json("status")] == ["ok"] * 3


def test_a_check_leaves_the_host_programs_imports_alone(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(A)
    app.write()
    module = "import threading\nt = threading.Thread(target=__import__, args=['colorsys'])\nt.start()\nt.join()"
    (app.folder / "waits.py").write_text(module)
    program = "import sys, monitor; monitor.Monitor('config.toml').check(); import waits"
    subprocess.run([sys.executable, "-c", program], cwd=app.folder, check=True, timeout=60)


@pytest.fixture
def tagged(app, site):
    app.text = BARE
    for name, tag in (("a", "jobs"), ("b", "Jobs"), ("c", "news")):
        site[f"/{name}"] = feed(A)
        app("add", f"{site.url}/{name}", "--name", name, "--tag", tag, "--kind", "feed")
    site.log.clear()


@pytest.mark.parametrize(("words", "paths"), [("c", "/c"), ("--tag jobs", "/a /b"), ("a --tag news", "/a /c")])
def test_a_single_pass_checks_just_the_named_sources_now(app, site, tagged, words, paths):
    app("run", "--once", *words.split())
    assert sorted(asked.path for asked in site.log) == paths.split()


def test_beside_another_run_a_named_source_is_made_due(app, tagged):
    lock = run_lock(configs.load(app.config))
    assert lock.acquire()
    with holding(lock):
        assert "asked to check 1 source" in app("run", "--once", "b").stderr
    assert app.sql("select name from source where due <= ?", time.time()) == [("b",)]


def test_a_tag_is_paused_resumed_listed_and_removed(app, tagged):
    def states(*words):
        return {row["name"]: row["state"] for row in app.json("status", *words)}

    app("pause", "--tag", "jobs")
    assert states() == {"a": "paused", "b": "paused", "c": "ok"}
    assert "resume" in app("run", "--once", "a", status=2).stderr
    app("resume", "a", "b")
    assert states("--tag", "jobs") == {"a": "ok", "b": "ok"}
    assert "did you mean" in app("remove", "--tag", "jbos", status=2).stderr
    app("remove", "--tag", "jobs")
    assert states() == {"c": "ok"}
    assert "\n\n\n" not in app.config.read_text()


def test_a_querys_result_as_csv_keeps_numbers_and_defuses_formulas(app):
    printed = app("sql", "--csv", """select '=1+1' as "a,b", -2 as n, null as z, '张"三' as name""").stdout
    assert printed.splitlines() == ['"a,b","n","z","name"', '"\'=1+1","-2","","张""三"']


def test_on_windows_arguments_are_not_expanded(app, monkeypatch, capsys):
    app.write()
    monkeypatch.setenv("TOPIC", "secret")
    monkeypatch.setattr("click.core.os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    monkeypatch.setattr(sys, "argv", ["monitor", "--config", str(app.config), "sql", "select '${TOPIC}' as x"])
    main(standalone_mode=False)
    assert capsys.readouterr().out == "x\n${TOPIC}\n"
