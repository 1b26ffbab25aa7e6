"""Reading a new posting's own page."""

import pytest

from tests.pages import A, B, article, feed, new, page
from tests.sites import Reply


@pytest.fixture
def source(app, site):
    source = app.watch(site.url + "/p", "feed", details=True)
    site["/p"] = feed(A)
    app.run()
    site["/p"] = feed(B, A)
    return source


def test_match_is_tested_on_the_postings_own_page_which_is_read_once(app, site, source):
    source["match"] = "steam"
    site[B.link] = article(B.title, "There will be a steam room too.")
    assert app.news(runs=2) == new(B)
    assert (len(site.asked(B.link)), len(site.asked(A.link))) == (1, 0)
    assert app.sql("select title from postings where text like '%steam room%'") == [(B.title,)]


def test_a_failing_page_delays_no_alert_that_does_not_need_it(app, site, source):
    site[B.link] = Reply("", 503)
    assert [(alert["title"], alert["unread"]) for alert in app.run()] == [(B.title, False)]


def test_a_page_that_match_needs_is_tried_for_15_minutes_and_then_told_as_unread(app, site, source, later):
    source["match"] = "steam"
    site[B.link] = Reply("", 503)
    assert app.news(runs=2) == []
    assert "Waiting" in app("why", site.url + B.link).stdout
    later(minutes=16)
    assert [(alert["title"], alert["unread"]) for alert in app.run() + app.run()] == [(B.title, True)]


def test_known_fields_can_rule_out_a_posting_whose_page_is_lost(app, site, source):
    source["match"] = "steam -sauna"
    assert app.news() == []
    assert app.sql("select verdict from events") == [("unmatched",)]


def test_a_block_page_is_not_the_postings_text(app, site, source):
    source["match"] = "steam"
    site[B.link] = page('<h1>Sign in</h1><form><input name="user"><input type="password" name="pw"></form>')
    assert [(alert["unread"], alert["posting"]["text"]) for alert in app.run()] == [(True, B.text)]


def test_an_edit_to_the_row_and_the_page_is_one_event(app, site, source):
    source["on"] = ["changed"]
    site[B.link] = article(B.title, "Entry costs 5 pounds.")
    app.run()
    site["/p"], site[B.link] = feed(B._replace(text="Dearer."), A), article(B.title, "Entry costs 7 pounds.")
    (alert,) = app.run()
    assert "Dearer" in alert["diff"]
    assert "{+7+}" in alert["diff"]


def test_a_challenge_is_tried_twice_and_then_told_as_unread(app, site, source):
    source["match"] = "steam"
    site[B.link] = page("<h1>Just a moment...</h1>")
    assert [app.news(), app.news()] == [[], new(B)]


def test_a_page_about_cookies_and_not_about_the_posting_is_a_block_page(app, site, source):
    source["match"] = "steam"
    site[B.link] = article("Your options", "Our 214 partners would like to put cookies on your device.")
    assert [(alert["title"], alert["unread"]) for alert in app.run()] == [(B.title, True)]


def test_the_front_page_that_a_link_leads_back_to_is_not_the_postings_text(app, site, source):
    source["match"] = "steam"
    site[B.link], site["/"] = Reply("", 302, headers={"Location": "/"}), article("Welcome")
    assert [(alert["title"], alert["unread"]) for alert in app.run()] == [(B.title, True)]


@pytest.mark.parametrize(("says", "top"), [("Salary: €70,000 - €85,000", 85_000), ("Her salary is €70,000", None)])
def test_pay_is_taken_from_a_plain_page_only_where_it_is_labelled(app, site, source, says, top):
    site[B.link] = article(B.title, f"We are a small team. {says} a year. Write to us.")
    assert [alert["posting"]["salary_max"] for alert in app.run()] == [top]
