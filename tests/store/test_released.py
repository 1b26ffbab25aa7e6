import gzip
import json

import pytest

from monitor.store.schema import MIGRATIONS
from tests.pages import ITEMS, A, C
from tests.store.release import RELEASED, publish, set_up

STORES = sorted(RELEASED.glob("*.db.gz"))


def test_every_earlier_format_has_a_store_to_prove_its_migration():
    assert {store.name for store in STORES} >= {f"format-{n + 1}.db.gz" for n in range(len(MIGRATIONS))}


@pytest.mark.parametrize("store", STORES, ids=lambda store: store.name)
def test_a_released_store_opens_whole_and_carries_on(app, site, store):
    app.database.parent.mkdir()
    app.database.write_bytes(gzip.decompress(store.read_bytes()))
    set_up(app, site)
    assert sorted(event["type"] for event in app.json("history")) == ["changed"] * 2 + ["closed"] + ["new"] * 3
    assert app.sql("select count(*), count(closed_at) from postings") == [(12, 1)]
    assert [posting["title"] for posting in app.json("search", "北京")] == [A.title]
    assert "[-3-]{+4+}" in app("diff", "notice").stdout

    site["/hook"] = ""
    publish(site, 1)
    assert app.run() == []
    assert len({json.loads(asked.body)["id"] for asked in site.asked("/hook")}) == 6
    publish(site, 2)
    alerts = app.run()
    assert sorted(alert["source"] for alert in alerts) == ["jobs", "map", "news", "notice"]
    assert {C.title, ITEMS[8].title} < {alert["title"] for alert in alerts}
    assert app.sql("select count(last_error) from sources") == [(0,)]
