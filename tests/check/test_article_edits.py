"""Quiet edits to articles, with `changed` in `on`."""

import pytest

from monitor.check.details import REVISITS
from tests.pages import A, B, article, feed
from tests.sites import Reply

CHEAP, DEAR = "Entry costs 5 pounds.", "Entry costs 7 pounds."
WHOLE = "The sauna has been rebuilt from the ground up, with a new roof and new benches. " * 30


@pytest.fixture
def source(app, site):
    """B is in the baseline, and its page has been read."""
    source = app.watch(site.url + "/p", "feed", details=True, on=["new", "changed"])
    site["/p"], site[B.link] = feed(B, A), article(B.title, CHEAP)
    assert app.news(runs=2) == []
    return source


def diffs(app):
    return [alert["diff"] for alert in app.run() + app.run()]


def test_an_edit_in_the_second_week_is_told_and_requests_end(app, site, source, later):
    for day in range(1, 45):
        later(days=1)
        site[B.link] = article(B.title, CHEAP if day < 10 else DEAR)
        assert len(app.run()) == (day == 14)
    assert len(site.asked(B.link)) <= len(REVISITS)


def test_a_rewritten_headline_is_told_once_though_the_feed_follows_later(app, site, source, later):
    site[B.link] = article(B.title + " again", CHEAP)
    later(hours=2)
    assert diffs(app) == [B.title + " {+again+}"]
    site["/p"] = feed(B._replace(title=B.title + " again"), A)
    assert diffs(app) == []


def test_an_edit_behind_a_full_text_feed_is_told(app, site, later):
    app.watch(site.url + "/p", "feed", details=True, on=["changed"])
    site["/p"], site[B.link] = feed(B._replace(text=WHOLE + CHEAP)), article(B.title, WHOLE, CHEAP)
    assert diffs(app) == []
    site[B.link] = article(B.title, WHOLE, DEAR)
    later(hours=2)
    assert diffs(app) == ["Entry costs [-5-]{+7+} pounds."]
    site["/p"] = feed(B._replace(text=WHOLE + DEAR))
    assert diffs(app) == []


@pytest.mark.parametrize("reply", [Reply("Gone", 404), Reply("", 302, headers={"Location": "/"})])
@pytest.mark.parametrize(("on", "told"), [(["changed"], "changed"), (["changed", "closed"], "closed")])
def test_an_article_that_is_taken_down_is_told_on_the_second_look(app, site, source, later, reply, on, told):
    source["on"], site[B.link], site["/"] = on, reply, article("Welcome")
    later(hours=2)
    assert app.news() == []
    assert app.news(runs=3) == [f"{told}: {B.title}"]


def test_a_page_that_is_missing_once_was_not_taken_down(app, site, source, later):
    usual, site[B.link] = site[B.link], Reply("Gone", 404)
    later(hours=2)
    app.run()
    site[B.link] = usual
    assert app.news(runs=2) == []


def test_a_paywall_that_comes_down_later_is_no_edit(app, site, source, later):
    for paragraph, told in ((WHOLE, 1), ("Subscribe now to read the rest of this story, and many more.", 0)):
        site[B.link] = article(B.title, paragraph)
        later(hours=5)
        assert len(diffs(app)) == told


def test_ignored_text_is_no_edit_to_a_row_or_its_page_and_is_still_stored(app, site, source, later):
    source["ignore_text"] = [r"Entry costs \d pounds", r" ?\(ref \d+\)"]
    site["/p"], site[B.link] = feed(B._replace(title=B.title + " (ref 7)"), A), article(B.title, DEAR)
    later(hours=2)
    assert diffs(app) == []
    assert app.sql("select count(*) from postings where text like ?", f"%{DEAR}%") == [(1,)]


def test_diff_compares_any_two_versions_of_a_posting(app, site, source, later):
    for price in (6, 7):
        site[B.link] = article(B.title, f"Entry costs {price} pounds.")
        later(hours=5)
        app.run()
    url = site.url + B.link
    assert len(app.json("diff", url, "--list")) == 3
    assert app.json("diff", url, 1, 3)[0]["diff"] == "Entry costs [-5-]{+7+} pounds."
    assert "[-6-]{+7+}" in app("diff", url).stdout
