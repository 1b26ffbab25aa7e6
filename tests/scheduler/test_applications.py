"""Marks, and what follows from them."""

import json
from datetime import date, timedelta

import pytest

from tests.pages import A, B, C, Item, article, feed
from tests.sites import Reply

JOB = Item("Archivist for the harbour papers", "/jobs/4411", "j4411", "Based in the records office.")


@pytest.fixture
def job(app, site):
    """The link of a posting in the baseline."""
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(JOB, A, B)
    app.run()
    return site.url + JOB.link


def titles(app, *query):
    return [posting["title"] for posting in app.json("search", *query)]


def told(app, runs=1):
    return [(alert["type"], alert["title"]) for _ in range(runs) for alert in app.run()]


def add_copy(app, site):
    site["/q"] = feed(C)
    app.watch(site.url + "/q", "feed")
    app.run()
    site["/q"] = feed(JOB._replace(guid="other"), C)
    return told(app)


def test_a_status_and_a_note_can_be_searched_queried_and_cleared(app, job):
    app("mark", job + "?utm_source=mail", "applied", "--note", "Sent the long CV")
    assert [(p["title"], p["status"], p["note"]) for p in app.json("search", "status:applied")] == [
        (JOB.title, "applied", "Sent the long CV")
    ]
    assert JOB.title not in titles(app, "-status:applied")
    app("mark", job, "none")
    assert app.sql("select status, note from postings where note is not null") == [(None, "Sent the long CV")]
    app("mark", job, "--note", "")
    assert app.sql("select count(*) from mark") == [(0,)]


def test_mistakes_are_named(app, site, job):
    assert "no posting" in app("mark", site.url + "/nowhere", "applied", status=1).stderr
    assert "applied" in app("mark", job, "aplied", status=2).stderr
    assert "STATUS" in app("mark", job, status=2).stderr


def test_a_link_that_several_postings_share_asks_for_an_id(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(*(Item(title, "/careers", title) for title in ("Cook", "Clerk")))
    app.run()
    listed = app("mark", site.url + "/careers", "applied", status=2).stderr
    app("mark", next(line.split()[0] for line in listed.splitlines() if "Cook" in line), "applied")
    assert titles(app, "status:applied") == ["Cook"]


@pytest.mark.parametrize(
    ("mark", "query"), [("applied", "status:applied"), ("starred", "is:starred"), ("read", "is:read")]
)
def test_a_copy_that_arrives_later_has_the_mark(app, site, job, mark, query):
    app("mark", job, mark)
    add_copy(app, site)
    assert titles(app, query) == [JOB.title] * 2


def test_a_hidden_posting_and_its_copies_are_neither_listed_nor_told(app, site, job):
    app.sources[0]["on"] = ["new", "changed"]
    app("mark", job, "hidden")
    site["/p"] = feed(JOB._replace(text="Now based in Leeds."), A, B)
    assert add_copy(app, site) == []
    assert app.sql("select count(*) from deliveries") == [(0,)]
    assert JOB.title not in titles(app)
    assert titles(app, "status:hidden") == [JOB.title] * 2


def test_an_application_tells_of_its_edit_and_closing_whatever_on_and_match_say(app, site, job):
    site["/hook"] = ""
    app.notify.append({"webhook": site.url + "/hook", "on": ["new"]})
    app.sources[0] |= {"complete": True, "match": "pilot", "on": ["new"]}
    app("mark", job, "applied")
    site["/p"] = feed(JOB._replace(text="Now based in Leeds."), A._replace(text="Edited."), B)
    assert told(app) == [("changed", JOB.title)]
    site["/p"] = feed(A, B)
    assert told(app, runs=3) == [("closed", JOB.title)]
    assert [json.loads(asked.body)["type"] for asked in site.asked("/hook")] == ["changed", "closed"]


def test_an_applications_own_page_is_read_daily_until_it_is_gone(app, site, job, later):
    app.defaults["details"] = True
    site[JOB.link] = article(JOB.title, "Interviews are in May.")
    app("mark", job, "applied")
    assert told(app, runs=3) == []
    assert len(site.asked(JOB.link)) == 1
    site[JOB.link] = article(JOB.title, "Interviews are in June.")
    later(hours=25)
    assert told(app) == [("changed", JOB.title)]
    site[JOB.link] = Reply("", 404)
    later(hours=25)
    assert [told(app), told(app), told(app)] == [[], [("closed", JOB.title)], []]


@pytest.mark.parametrize(("marks", "reminders"), [("starred", 1), ("applied", 1), ("read", 0), ("starred hidden", 0)])
def test_a_marked_posting_gets_one_reminder_before_its_deadline(app, site, later, marks, reminders):
    closing = JOB._replace(text=f"Closing date: {date.today() + timedelta(6):%d %B %Y}.")
    for path in ("/p", "/q"):
        app.watch(site.url + path, "feed")
        site[path] = feed(closing)
    app.run()
    for mark in marks.split():
        app("mark", site.url + JOB.link, mark)
    daily = []
    for _ in range(5):
        daily.append(told(app))
        later(days=2)
    assert daily == [[], [], [("deadline", JOB.title)] * reminders, [], []]


def test_marks_survive_pruning_and_a_backup(app, site, job, later):
    app.settings["keep"] = "2d"
    app("mark", job, "rejected", "--note", "Too far")
    site["/p"] = feed(C)
    for _ in range(3):
        app.run()
        later(days=5)
    assert sorted(titles(app)) == sorted([JOB.title, C.title])
    app("mark", site.url + A.link, "applied")
    app("backup", app.folder / "copy.db")
    app.settings["database"] = "copy.db"
    assert [(p["title"], p["note"]) for p in app.json("search", "status:rejected OR status:applied")] == [
        (JOB.title, "Too far"),
        (A.title, None),
    ]


def test_marks_move_to_postgresql(app, job, postgresql_url):
    app("mark", job, "interview", "--note", "Tuesday, 9:00")
    app.settings["database"] = postgresql_url
    app("copy", app.database)
    assert [(p["title"], p["note"]) for p in app.json("search", "status:interview")] == [(JOB.title, "Tuesday, 9:00")]
