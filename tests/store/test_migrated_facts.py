import gzip
import sqlite3
from contextlib import closing

from tests.store.release import RELEASED, set_up


def test_the_postings_of_a_released_store_gain_their_places_deadlines_and_rates(app, site):
    app.database.parent.mkdir()
    app.database.write_bytes(gzip.decompress((RELEASED / "format-1.db.gz").read_bytes()))
    with closing(sqlite3.connect(app.database)) as old, old:
        old.execute(
            """UPDATE posting SET location = 'Kiel', body = 'Closing date: 15 January 2027', salary_min = 20000,
            salary_max = 30000, salary_currency = 'GBP', salary_period = 'year' WHERE id = 1"""
        )
    set_up(app, site)
    (found,) = app.json("search", "location:germany deadline<=2027-01-15 salary>=€31k salary<€30k has:salary")
    assert (found["id"], found["countries"], found["deadline"]) == (1, ["DE"], "2027-01-15")
    assert 1 not in [posting["id"] for posting in app.json("search", "salary>=€60k")]
