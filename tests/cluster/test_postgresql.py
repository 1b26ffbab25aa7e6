"""What is particular to a PostgreSQL store. tests/stores.py runs the common tests on it too."""

import sqlite3
import sys
import threading
from contextlib import closing

import pytest

from monitor import config as configs
from monitor.deployment import run_lock
from monitor.model import Block
from monitor.scheduler.lock import holding
from monitor.store import database, kv, page_versions, schema
from monitor.store.statements import rows
from tests.pages import ITEMS, A, B, C, D, feed, new
from tests.servers import PASSWORD
from tests.sites import Reply, until
from tests.stock import stocked
from tests.watched import page


@pytest.fixture
def history(app, site, other_site):
    """In SQLite: postings, an edited page, and an alert that is still to be delivered. Gives the PostgreSQL URL."""
    url = app.settings.pop("database")
    app.watch(site.url + "/p", "feed")
    app.watch(site.url + "/notice", "page")
    app.notify.append({"webhook": other_site.url + "/hook"})
    site["/p"], site["/notice"], other_site["/hook"] = feed(A), page("<p>Apply to the clerk.</p>"), "thanks"
    app.run()
    site["/p"], site["/notice"] = feed(B, A), page("<p>The post has been filled, and we thank all who applied.</p>")
    app.run()
    site["/p"], other_site["/hook"] = feed(C._replace(text="北京招聘 100% ?"), B, A), Reply(status=503)
    app.run()
    other_site.log.clear()
    other_site["/hook"] = "thanks"
    return url


def everything(location):
    with closing(database.connect(str(location))) as db:
        found = {model: list(model.select().tuples().execute(db)) for model in schema.MODELS}
    return {model: sorted((row for row in table if row[0] != "alive"), key=repr) for model, table in found.items()}


def test_a_copied_history_is_whole_and_nothing_alerts_again(app, site, other_site, history):
    before = [
        app.json(*command) for command in (["history"], ["search", "招聘"], ["search", "the OR road"], ["diff", "s1"])
    ]
    app.settings["database"] = history
    app("status")
    assert "3 postings" in app("copy", app.database).stderr
    assert everything(history) == everything(app.database)
    assert [
        app.json(*c) for c in (["history"], ["search", "招聘"], ["search", "the OR road"], ["diff", "s1"])
    ] == before
    assert app.news() == []
    assert [C.title in asked.body.decode() for asked in other_site.log] == [True]
    site["/p"] = feed(D, C, B, A)
    [alert] = [alert for alert in app.run() if alert["type"] == "new"]
    assert (alert["title"], alert["id"] > max(event["id"] for event in before[0])) == (D.title, True)
    assert "history of its own" in app("copy", app.database, status=1).stderr


def test_a_history_is_not_copied_from_under_a_run_nor_from_another_sort_of_file(app, history):
    assert "first set database" in app("copy", app.database, status=2).stderr
    lock = run_lock(configs.load(app.config))
    app.settings["database"] = history
    assert lock.acquire()
    with holding(lock):
        assert "stop it first" in app("copy", app.database, status=1).stderr
    assert "not a database" in app("copy", app.config, status=1).stderr
    with closing(sqlite3.connect(app.database)) as client, client:
        client.execute("update event set source_id = 'garbled'")
    assert "cannot copy" in app("copy", app.database, status=1).stderr
    assert app.sql("select count(*) from posting") == [(0,)]


def test_a_backup_is_a_sqlite_store_that_carries_on_where_the_server_was(app, site):
    assert "no database" in app("backup", app.folder / "copy.db", status=1).stderr
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(B, A)
    app.run()
    app("backup", app.folder / "copy.db")
    assert everything(app.folder / "copy.db") == everything(app.settings["database"])
    app.settings["database"] = "copy.db"
    site["/p"] = feed(C, B, A)
    assert app.news() == new(C)
    assert [row["title"] for row in app.json("search", "quarry")] == [A.title]


def test_sources_and_deliveries_are_managed_by_the_same_commands(app, site, other_site):
    app.text = f'database = "{app.settings["database"]}"\n[defaults]\nhost_delay = "0s"\ndetails = false\n'
    app.text += f'[[notify]]\nwebhook = "{other_site.url}/hook"\n'
    site["/p"], other_site["/hook"] = feed(A), Reply(status=503)
    assert "was not added" in app("add", site.url + "/gone", status=1).stderr
    assert A.title in app("add", site.url + "/p", "--name", "news").stdout
    site["/p"] = feed(B, A)
    assert app.news() == new(B)
    assert B.title in app("outbox").stdout
    assert "503" in app("why", site.url + B.link).stdout
    for command, state in (("pause", (True, False)), ("resume", (False, False)), ("remove", (False, True))):
        app(command, "news")
        app("status")
        assert app.sql("select paused, removed from sources") == [state]
    assert not app.database.exists()


def test_a_users_query_reads_the_same_names_and_cannot_write(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(B, A)
    app.run()
    assert app.json("sql", "select avg(id) as n from postings where title like '%?%' or source = 's0';") == [{"n": 1.5}]
    assert app("sql", "select name from sources where paused").stdout == "name\n"
    for query in ("delete from posting", "with gone as (delete from posting returning id) select * from gone"):
        assert "only reads" in app("sql", query, status=2).stderr
    assert "failed" in app("sql", "select 1; commit; delete from posting", status=2).stderr
    assert "nonesuch" in app("sql", "select nonesuch from postings", status=2).stderr
    assert app.sql("select count(*) from postings") == [(2,)]


def test_a_phrase_is_found_at_the_end_of_a_very_long_text_with_a_nul_in_it(app):
    with stocked(app) as stock:
        stock.add("Annals", guid="a\0b", text=" ".join(f"word{n}" for n in range(120_000)) + " steam room")
    assert [len(app.json("search", words)) for words in ('"steam room"', '"room steam"', "annals")] == [1, 0, 1]


def test_a_cron_run_gives_way_to_a_run_on_any_machine_and_reports_a_stuck_one(app):
    app("status")
    lock = run_lock(configs.load(app.config))
    assert lock.acquire()
    with holding(lock):
        assert "Another run" in app("run", "--once").stderr
        app.sql("update shared set value = '1' where key = 'alive'")
        assert "no progress" in app("run", "--once", status=1).stderr
    assert "Another run" not in app("run", "--once").stderr


def test_a_planner_that_finds_its_lock_taken_stands_by_and_then_takes_over_with_the_latest_config(app, site, start):
    site["/p"] = feed(*ITEMS)
    scheduler = start("run").says("Watching")
    rival = run_lock(configs.load(app.config))
    holder = "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory' and classid = 1836019318"
    until(lambda: app.sql(holder) and rival.acquire(wait=0.02))
    with holding(rival):
        scheduler.says("take over")
        app.watch(site.url + "/p", "feed")
        app.write()
    scheduler.says("Watching 1 sources")


def test_writers_take_turns_and_a_restart_of_the_server_goes_unnoticed_between_queries(app, postgresql_server):
    def count():
        with closing(db):
            for _ in range(20):
                with db.atomic():
                    kv.save(db, {"n": b"%d" % (int(kv.load(db, "n") or 0) + 1)})

    with closing(database.connect(app.settings["database"])) as db:
        threads = [threading.Thread(target=count) for _ in range(3)]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        postgresql_server.stop()
        postgresql_server.start()
        assert kv.load(db, "n") == b"60"
        with pytest.raises(database.StoreError), database.explained(db), db.atomic():
            page_versions.add(db, 1, (Block("Half done"),), 0)
            rows(db, "SELECT pg_terminate_backend(pg_backend_pid())")
        assert page_versions.latest(db, 1) is None


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(app, monkeypatch):
    def add_column(db):
        db.execute_sql("ALTER TABLE source ADD COLUMN colour TEXT")

    app("status")
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column, lambda db: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        app("status")
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column])
    app("status")
    app("status")
    assert app.sql("select count(colour) from source") == [(0,)]
    monkeypatch.setattr(schema, "MIGRATIONS", released)
    assert "newer release" in app("status", status=1).stderr


def test_another_programs_database_and_one_that_is_not_ours_to_use_are_refused(app):
    app.sql(f"create role guest login password '{PASSWORD}'")
    owner = app.settings["database"]
    app.settings["database"] = owner.replace("monitor:", "guest:")
    assert "permission denied" in app("status", status=1).stderr
    app.settings["database"] = owner
    app.sql("create table event (name text)")
    assert "another program" in app("status", status=1).stderr


@pytest.mark.parametrize("password", ["zq7-wrong", "zq7/zq7", "zq7@zq7", "zq7%zq7", "12/zq7", "zq7 zq7", "zq7?zq7#zq7"])
def test_a_password_reaches_no_message_however_it_is_typed(app, password, postgresql_server):
    app.settings["database"] = f"postgresql://monitor:{password}@127.0.0.1:{postgresql_server.port}/postgres"
    refused = set(password) & set("/@% ")
    said = app("status", status=2 if refused else 1).output
    assert "zq7" not in said and ("%40" if refused else "authentication failed") in said


def test_a_missing_driver_is_explained(app, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "monitor.store.postgres.connection", raising=False)
    assert 'pip install ".[postgresql]"' in app("status", status=1).stderr
