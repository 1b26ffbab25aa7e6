import sqlite3
from contextlib import closing

import pytest

from tests.pages import A, B, C, feed, new


@pytest.fixture
def running(app, site):
    site["/feed"] = feed(B, A)
    app.watch(site.url + "/feed", "feed")
    app.run()


def test_a_backup_holds_what_was_committed_and_carries_on_where_the_store_was(app, site, running):
    with closing(sqlite3.connect(app.database)) as writer:
        writer.execute("DELETE FROM posting")  # and holds the write lock
        app("backup", app.folder / "copies" / "a.db")
    app.settings["database"] = "copies/a.db"
    site["/feed"] = feed(C, B, A)
    assert app.news() == new(C)
    assert [row["title"] for row in app.json("search", "quarry")] == [A.title]


def test_a_backup_into_a_folder_is_dated_private_and_may_be_repeated(app, running):
    for _ in range(2):
        app("backup", app.folder)
    [copy] = app.folder.glob("monitor-????-??-??.db")
    assert not copy.stat().st_mode & 0o077


def test_a_backup_replaces_nothing_but_an_earlier_one_that_is_not_in_use(app, running):
    (app.folder / "thesis.txt").write_text("Chapter one")
    (app.folder / "open.db-wal").touch()
    for name in ("thesis.txt", "config.toml", "data/monitor.db", "open.db"):
        assert "choose another file" in app("backup", app.folder / name, status=2).stderr
    assert (app.folder / "thesis.txt").read_text() == "Chapter one"


@pytest.mark.parametrize("fate", ["damaged", "no database"])
def test_a_damaged_or_missing_store_does_not_replace_a_good_backup(app, running, fate):
    app("backup", copy := app.folder / "a.db")
    good = copy.read_bytes()
    [(page,)] = app.sql("SELECT rootpage FROM sqlite_master WHERE name = 'posting'")
    app.sql("PRAGMA wal_checkpoint(TRUNCATE)")
    if fate == "damaged":
        with app.database.open("r+b") as file:
            file.seek((page - 1) * 4096)
            file.write(b"\xff" * 4096)
    else:
        app.database.unlink()
    assert fate in app("backup", copy, status=1).stderr
    assert copy.read_bytes() == good
