"""The process is killed, or its database is full, locked or damaged."""

import random
import sqlite3
import sys
import time
from contextlib import closing, contextmanager

import pytest

from tests.sites import until

ONCE = ("--once", "--all")
linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux can change another process's limits")


@pytest.mark.parametrize("options", [ONCE, ()], ids=["once", "loop"])
def test_kill_9_loses_and_renumbers_no_alert(watch, site, options):
    chance = random.Random(len(options))
    watch.source["every"] = "0s"
    for _ in range(4):
        watch.publish()
        site.log.clear()
        process = watch.spawn(*options)
        until(lambda run=process: site.log or run.poll() is not None)
        assert site.log, process.stderr.read()
        time.sleep(chance.uniform(0, 0.2))
        process.kill()
        process.wait()
    watch.assert_whole()


@linux
@pytest.mark.parametrize("room", [0, 40_000], ids=["before the check", "at its commit"])
def test_a_cron_run_on_a_full_disk_says_so_and_the_next_catches_up(watch, room):
    watch.publish()
    process = watch.spawn(*ONCE, first=f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({room}, {room}))")
    said = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in said) == (1, False)
    assert "disk I/O error" in said
    assert watch.told("new") == []
    watch.assert_whole()


@linux
def test_the_loop_outlasts_a_full_disk(watch):
    import resource

    process = watch.spawn()
    assert "Watching" in process.stderr.readline()
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    watch.publish()
    assert "disk I/O error" in process.stderr.readline()
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    watch.await_news()
    assert len(watch.told("new")) == 1
    watch.assert_whole()


@pytest.fixture
def locked(app, monkeypatch):
    monkeypatch.setattr("monitor.store.database.LOCK_WAIT", 0.2)

    @contextmanager
    def hold():
        with closing(sqlite3.connect(app.database, timeout=30)) as client:
            client.execute("begin immediate")
            yield

    return hold


def test_a_users_write_lock_stops_a_cron_run_with_the_remedy_but_no_reader(watch, app, locked):
    watch.publish()
    with locked():
        assert "another program holds its write lock" in app("run", *ONCE, status=1).stderr
        assert "s0" in app("status").stdout
    watch.assert_whole()


def test_the_loop_outlasts_a_users_write_lock_and_complains_once(watch, locked, looping, caplog):
    watch.publish()
    with looping():
        watch.await_news()
        with locked():
            watch.publish()
            until(lambda: any(message.startswith("cannot use") for message in caplog.messages))
            time.sleep(0.6)
        watch.await_news()
    assert sum(message.startswith("cannot use") for message in caplog.messages) == 1
    watch.assert_whole()


def damage(app, table):
    """Garble the header, or a table's first page. Gives the sound file, and where the damage is."""
    sound = app.database.read_bytes()
    ((size,),) = app.sql("pragma page_size")
    start = size * (app.sql("select rootpage from sqlite_master where name = ?", table)[0][0] - 1) if table else 0
    app.database.write_bytes(sound[:start] + b"\xa5" * 100 + sound[start + 100 :])
    return sound, slice(start, start + size)


@pytest.mark.parametrize("table", [None, "source", "posting", "event", "delivery"])
def test_a_cron_run_reports_a_damaged_database_and_a_backup_catches_up(watch, app, table):
    sound, place = damage(app, table)
    damaged = app.database.read_bytes()
    watch.publish()
    assert "damaged" in app("run", *ONCE, status=1).stderr
    assert app.database.read_bytes()[place] == damaged[place]
    app.database.write_bytes(sound)
    watch.assert_whole()


@pytest.mark.parametrize("table", [None, "posting"])
def test_the_loop_ends_at_a_damaged_database(watch, app, table):
    sound, place = damage(app, table)
    damaged = app.database.read_bytes()
    watch.publish()
    process = watch.spawn()
    assert any("damaged" in line for line in process.stderr)
    assert process.wait(5) == 1
    assert app.database.read_bytes()[place] == damaged[place]
    app.database.write_bytes(sound)
    watch.assert_whole()


def test_a_database_that_was_cut_short_is_left_as_it_is(watch, app):
    sound = app.database.read_bytes()
    app.database.write_bytes(half := sound[: len(sound) // 2])
    for command in (("run", *ONCE), ("status",), ("history",)):
        assert "damaged" in app(*command, status=1).stderr
    assert app.database.read_bytes() == half
    app.database.write_bytes(sound)
    watch.publish()
    watch.assert_whole()
