import pytest

from monitor.compare.reposts import opening_key
from monitor.model import Posting
from tests.pages import A, Item, article, feed, new

DUTIES = "You will cook lunch for two hundred pupils, order from local growers and lead a team of four. Apply by {}."
COOK, AGAIN = (Item("Cook", f"/jobs/{n}", f"job-{n}", DUTIES.format(day)) for n, day in ((481, "May"), (492, "July")))
REPOSTS = "select p.url like '%492', o.url like '%481' from postings p join postings o on o.id = p.repost_of"


@pytest.fixture
def show(app, site):
    def show(*items):
        site["/p"] = feed(*items, A)
        return app.news()

    app.watch(site.url + "/p", "feed")
    return show


def test_a_job_advertised_again_alerts_as_a_repost(app, show):
    assert show(COOK) + show() + show(AGAIN) == new(AGAIN)
    assert app.sql(REPOSTS) == [(1, 1)]
    assert [posting["url"][-3:] for posting in app.json("search", "is:repost")] == ["492"]


def test_match_can_hide_reposts(app, show):
    app.sources[0]["match"] = "cook -is:repost"
    assert show() + show(COOK) + show(AGAIN) == new(COOK)


def test_a_second_vacancy_beside_the_first_is_no_repost_until_days_have_passed(app, show, later):
    assert show(COOK) + show(AGAIN, COOK) == new(AGAIN)
    assert app.sql(REPOSTS) == []
    later(days=10)
    show(AGAIN._replace(link="/jobs/503", guid="job-503"), AGAIN, COOK)
    assert app.sql("select count(repost_of) from postings") == [(1,)]


@pytest.mark.parametrize(("text", "reposts"), [(AGAIN.text, 1), ("Our night bakery needs hands. " + A.text * 2, 0)])
def test_the_postings_own_pages_decide_where_the_rows_are_bare(app, site, show, text, reposts):
    app.defaults["details"] = True
    site[COOK.link], site[AGAIN.link] = article("Cook", COOK.text), article("Cook", text + " Ask for Jo at the hall.")
    assert show() + show(COOK._replace(text="")) + show(AGAIN._replace(text="")) == new(COOK, AGAIN)
    assert len(app.sql(REPOSTS)) == reposts


def test_a_closed_job_that_returns_weeks_later_is_a_repost(app, show, later):
    app.sources[0]["complete"] = True
    show(COOK), show(), show()
    later(days=20)
    assert show(COOK) == new(COOK)
    assert app.sql("select count(repost_of) from postings") == [(1,)]


def test_one_job_in_several_places_has_one_key():
    def key(title, place, **facts):
        return opening_key(Posting(title=title, location=place, **facts))

    assert key("Cook - Leeds", "Leeds, UK") == key("Cook (York)", "York") == key("Cook", "Hull")
    assert key("Cook", "Leeds") not in (
        key("Head cook", "York"),
        key("Cook", "York", company="Acme"),
        key("Cook", None),
    )
