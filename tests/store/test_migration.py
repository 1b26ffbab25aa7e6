from contextlib import closing

import pytest
from peewee import BlobField, BooleanField, DoubleField, Model, TextField

from monitor.store import database
from monitor.store.migrations import steps
from monitor.store.statements import rows, run
from tests import stores


@pytest.fixture(params=["sqlite", "postgresql"])
def location(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "m.db")
    return stores.new_schema(request.getfixturevalue("postgresql_server"))


def test_new_columns_get_their_defaults_and_new_tables_and_indexes_are_made(location):
    class Fruit(Model):
        name = TextField(default="it's 100%", index=True)
        ripe = BooleanField(default=True)
        weight = DoubleField(default=1.5)
        seeds = BlobField(default=b"\x00")
        note = TextField(null=True)

    class Basket(Model):
        pass

    with closing(database.connect(location)) as db:
        run(db, "CREATE TABLE fruit (id INTEGER PRIMARY KEY)")
        run(db, "INSERT INTO fruit VALUES (1)")
        for _ in range(2):
            steps.add_missing(db, [Fruit, Basket])
        assert rows(db, "SELECT * FROM fruit") == [(1, "it's 100%", True, 1.5, b"\x00", None)]
        assert rows(db, "SELECT * FROM basket") == []
        assert run(db, "DROP INDEX fruit_name") <= 0
