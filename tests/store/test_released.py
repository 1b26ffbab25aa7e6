import gzip
import json
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from monitor.store.schema import MIGRATIONS
from tests import stores
from tests.app import App
from tests.pages import ITEMS, A, B, C, D, feed, listing, new
from tests.store.release import HOST, RELEASED, publish, set_up

STORES = sorted(RELEASED.glob("format-*.gz"))  # a SQLite file, and pg_dump's SQL for the same history
_EARLIER = [store for store in STORES if not store.name.startswith(f"format-{len(MIGRATIONS) + 1}.")]
earlier_formats = pytest.mark.parametrize("released", _EARLIER, ids=lambda store: store.name, indirect=True)

KILLED = """
import os, signal
from monitor.cli import main
from monitor.store import terms
documents, document = [], terms.document
def die_half_way(known):
    documents.append(known)
    if len(documents) == 6:
        os.kill(os.getpid(), signal.SIGKILL)
    return document(known)
terms.document = die_half_way
main()
"""


@pytest.fixture(params=STORES, ids=lambda store: store.name)
def released(request, tmp_path, site):
    """An app on a released store, in which a posting is starred and six alerts are pending."""
    app, stored = App(tmp_path), gzip.decompress(request.param.read_bytes())
    if ".sql" in request.param.suffixes:
        import psycopg

        app.settings["database"] = stores.new_schema(request.getfixturevalue("postgresql_server"))
        with psycopg.connect(app.settings["database"]) as connection:
            connection.execute(stored)
    else:
        app.database.parent.mkdir()
        app.database.write_bytes(stored)
    set_up(app, site)
    app.sql("insert into mark (id, read, starred) select id, true, true from posting where title = ?", B.title)
    site["/hook"] = ""
    return app


def test_every_format_has_a_store_to_prove_later_migrations():
    wanted = {f"format-{n + 1}.{kind}.gz" for n in range(len(MIGRATIONS) + 1) for kind in ("db", "sql")}
    assert {store.name for store in STORES} >= wanted


def assert_whole(app, site):
    assert sorted(event["type"] for event in app.json("history")) == ["changed"] * 2 + ["closed"] + ["new"] * 3
    assert app.sql("select count(*), count(closed_at) from postings") == [(12, 1)]
    assert [posting["title"] for posting in app.json("search", "北京")] == [A.title]
    assert [posting["title"] for posting in app.json("search", "is:starred")] == [B.title]
    assert "[-3-]{+4+}" in app("diff", "notice").stdout
    publish(site, 1)
    assert app.run() == []
    assert len({json.loads(asked.body)["id"] for asked in site.asked("/hook")}) == 6


def test_a_released_store_opens_whole_and_carries_on(released, site):
    assert_whole(released, site)
    publish(site, 2)
    alerts = released.run()
    assert sorted(alert["source"] for alert in alerts) == ["jobs", "map", "news", "notice"]
    assert {C.title, ITEMS[8].title} < {alert["title"] for alert in alerts}
    assert released.sql("select count(last_error) from sources") == [(0,)]


def test_what_arrives_during_the_upgrade_is_told(released, site):
    publish(site, 2)
    assert sorted(alert["source"] for alert in released.run()) == ["jobs", "map", "news", "notice"]


@earlier_formats
def test_what_the_earlier_readers_read_otherwise_is_no_edit_and_no_news(released, site):
    publish(site, 1)
    elsewhere = [item._replace(link=f"/events/{item.link[-3:]}") for item in ITEMS[:2]]
    site[f"{HOST}/jobs"] = listing(*ITEMS[9:14], *elsewhere)
    site[f"{HOST}/feed"] = feed(B._replace(text="Read in another way."))
    assert released.news(runs=3) == []
    site[f"{HOST}/feed"] = feed(D, B._replace(text="Really edited."))
    assert released.news() == [f"changed: {B.title}", *new(D)]


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGKILL")
@earlier_formats
def test_a_migration_that_is_killed_half_way_changes_nothing(released, site):
    released.write()
    command = [sys.executable, "-c", KILLED, "--config", str(released.config), "status"]
    assert subprocess.run(command, check=False).returncode == -signal.SIGKILL
    assert bytes(released.sql("select value from shared where key = 'format'")[0][0]) == b"1"
    assert released.sql("select count(*) from postings") == [(12,)]
    assert_whole(released, site)


def test_a_migrated_store_has_the_columns_and_indexes_of_a_new_one(tmp_path):
    from monitor.store.database import connect

    def shape(name):
        connect(str(tmp_path / name)).close()
        with closing(sqlite3.connect(tmp_path / name)) as client:
            columns = "select m.name, c.name, c.type from sqlite_master m, pragma_table_info(m.name) c"
            indexes = "select name, sql from sqlite_master where type = 'index'"
            return {*client.execute(columns), *client.execute(indexes)}

    (tmp_path / "old.db").write_bytes(gzip.decompress((RELEASED / "format-1.db.gz").read_bytes()))
    assert shape("old.db") == shape("new.db")
