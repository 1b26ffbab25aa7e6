import sqlite3
from contextlib import closing

import pytest

from monitor.model import Block
from monitor.store import database, kv, page_versions, schema


def test_a_database_from_a_newer_release_is_refused_untouched(app):
    app("status")
    app.sql("update shared set value = cast('99' as blob) where key = 'format'")
    before = app.database.read_bytes()
    assert "newer release" in app("run", "--once", status=1).stderr
    assert app.database.read_bytes() == before


def test_another_programs_database_is_refused_untouched(app):
    app.database.parent.mkdir()
    app.sql("create table recipes (name)")
    before = app.database.read_bytes()
    assert "another program" in app("status", status=1).stderr
    assert app.database.read_bytes() == before


def test_a_migration_runs_once_and_a_failed_one_changes_nothing(tmp_path, monkeypatch):
    def add_column(db):
        db.execute_sql("ALTER TABLE source ADD COLUMN colour TEXT")

    path = str(tmp_path / "m.db")
    database.connect(path).close()
    released = schema.MIGRATIONS
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column, lambda db: 1 / 0])
    with pytest.raises(ZeroDivisionError):
        database.connect(path)
    monkeypatch.setattr(schema, "MIGRATIONS", [*released, add_column])
    for _ in range(2):
        with closing(database.connect(path)) as db:
            assert kv.load(db, "format") == b"%d" % (len(released) + 2)
    with closing(sqlite3.connect(path)) as client:
        assert client.execute("select count(colour) from source").fetchall() == [(0,)]
        assert client.execute("pragma journal_mode").fetchall() == [("wal",)]


def test_every_version_of_a_page_comes_back_and_old_ones_are_small(tmp_path):
    text = tuple(Block(f"Paragraph {n * n * 7919:x} of the notice.") for n in range(300))
    pages = [(*text, Block(f"Closes on day {day}")) for day in range(5)]
    with closing(database.connect(str(tmp_path / "m.db"))) as db:
        for time, blocks in enumerate(pages):
            page_versions.add(db, 1, blocks, time)
        assert [blocks for _, blocks in page_versions.newest_first(db, 1)] == pages[::-1]
        *old, latest = [size for (size,) in db.execute_sql("select length(data) from version order by id")]
    assert sum(old) < latest / 4
