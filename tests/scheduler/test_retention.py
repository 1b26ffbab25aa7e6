import time
from contextlib import closing

import pytest
from msgspec import msgpack

from monitor import config as configs
from monitor.fetch.robots import Rules
from monitor.model import DAY
from monitor.scheduler.retention import prune
from monitor.store import database, retention
from tests.pages import ITEMS, A, B, C, D, Item, article, feed, new
from tests.sites import Reply


@pytest.fixture
def publish(app, site):
    """A feed, with a week's retention, that starts with A. Gives the alerts."""

    def publish(*items):
        site["/feed"] = feed(*items)
        return app.news()

    app.settings["keep"] = "7d"
    app.watch(site.url + "/feed", "feed")
    publish(A)
    return publish


@pytest.fixture
def age(app, later):
    """Let some weeks pass, with a run in each."""

    def age(weeks):
        for _ in range(weeks):
            later(days=7, minutes=1)
            assert app.news() == []

    return age


def kept(app):
    found = sorted(row["title"] for row in app.json("search"))
    assert found == [title for (title,) in app.sql("SELECT title FROM postings ORDER BY 1")]
    return found


def test_by_default_only_the_check_log_is_trimmed(app, publish, age):
    del app.settings["keep"]
    publish(B)
    publish(C)
    age(6)
    assert len(kept(app)) == 3 and app.sql("SELECT count(*) FROM events WHERE type = 'new'") == [(2,)]
    assert app.sql("SELECT count(*) FROM checks") == [(5,)]


def test_a_pruned_posting_that_comes_back_does_not_alert_again(app, publish, age):
    unlinked = Item("Bins go out on Tuesday", "", "", "The lorry is being mended.")
    assert publish(C, B, unlinked) == new(B, C, unlinked)
    publish(D)
    age(4)
    assert kept(app) == [D.title]
    assert app.sql("SELECT count(summary) FROM posting") == [(1,)]
    assert publish(D, C._replace(text="Edited."), B._replace(guid="other"), unlinked, A) == []
    assert app.json("search", "edited")[0]["title"] == C.title


def test_a_copy_of_a_pruned_posting_does_not_alert(app, site, publish, age):
    site["/other"] = feed(D)
    app.watch(site.url + "/other", "feed")
    publish(B)
    publish(C)
    age(6)
    site["/other"] = feed(B, D)
    assert app.news() == []


def test_what_is_listed_starred_or_undelivered_is_kept(app, site, publish, age):
    publish(B)
    app.sql("INSERT INTO mark (id, read, starred) SELECT id, TRUE, TRUE FROM postings WHERE title = ?", B.title)
    site["/hook"] = Reply(status=503)
    app.notify.append({"webhook": site.url + "/hook"})
    publish(C)
    publish(D)
    age(5)
    assert kept(app) == sorted(item.title for item in (B, C, D))
    assert app.sql("SELECT count(*) FROM deliveries WHERE type = 'new' AND state <> 'sent'") == [(2,)]


def test_old_events_go_and_no_id_is_used_twice(app, publish, age):
    app.sources[0]["match"] = "nothing"
    publish(C, B)
    app.sources[0]["paused"] = True
    [(last,)] = app.sql("SELECT max(id) FROM events")
    source = app.sources.pop()
    age(4)
    assert kept(app) == [] and app.sql("SELECT id FROM events") == [(last,)]
    app.sources.append(source | {"match": "", "paused": False})
    assert publish(D, C, B) == new(D)


def test_a_page_keeps_its_latest_version_and_the_one_before_a_recent_edit(app, site, age):
    app.settings["keep"] = "7d"
    app.watch(site.url + "/page", "page")

    def edit(fee):
        site["/page"] = article("Fees", f"The fee for a licence is {fee} from now on.")
        return app.news()

    for fee in ("ten pounds", "twelve guineas", "one sovereign"):
        edit(fee)
    age(2)
    assert len(app.json("diff", "s0", "--list")) == 1
    assert len(edit("waived")) == 1
    assert "sovereign" in app("diff", "s0").stdout


def test_a_clock_set_years_ahead_does_not_empty_the_store(app, publish, later):
    app.settings["keep"] = "90d"
    publish(B)
    later(days=20_000)
    app.news(runs=2)
    assert len(kept(app)) == 2


def test_pruning_goes_on_from_where_it_stopped_and_then_costs_one_query(app, publish, monkeypatch):
    publish(*ITEMS[1:])
    publish(A)
    monkeypatch.setattr(retention, "HEAVY", 2)
    monkeypatch.setattr(retention, "LIGHT", 3)
    config, counts, asked = configs.load(app.config), set(), []
    with closing(database.connect(config.database)) as db:
        for _ in range(80):
            prune(db, config, time.time() + 8 * DAY, seconds=0)
            counts.add(app.sql("SELECT count(*) FROM postings")[0][0])
        db.connection().set_trace_callback(asked.append)
        prune(db, config, time.time() + 8 * DAY, seconds=0)
    assert min(counts) == 1 and len(counts) >= 10 and len(asked) == 1


def test_old_fingerprints_holds_and_robots_files_go(app, publish, age):
    future = time.time() + 35 * DAY
    facts = {"hold:old": b"1.5", "hold:new": repr(future).encode()}
    facts |= {"robots:old": msgpack.encode(Rules(b"", 1.0)), "robots:new": msgpack.encode(Rules(b"", future))}
    for key, value in facts.items():
        app.sql("INSERT INTO shared VALUES (?, ?)", key, value)
    age(3)
    publish(B, A)
    app.sql("INSERT INTO band SELECT 0, id FROM posting")
    age(2)
    assert app.sql("SELECT key FROM shared WHERE key LIKE '%:___' ORDER BY 1") == [("hold:new",), ("robots:new",)]
    assert app.sql("SELECT title FROM band JOIN posting ON id = posting_id") == [(B.title,)]
