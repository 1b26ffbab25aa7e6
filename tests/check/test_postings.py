"""Sources of postings, from the request to the alert."""

import pytest

from tests.pages import ITEMS, A, B, C, D, E, F, G, article, feed, listing, new, page
from tests.sites import Reply

FIVE = ITEMS[:5]
either_kind = pytest.mark.parametrize("show", [feed, listing])


@either_kind
def test_the_first_good_check_is_quiet_and_each_posting_then_alerts_once(app, site, show):
    app.watch(site.url + "/p")
    for reply in (Reply("down", 503), show(*FIVE)):
        site["/p"] = reply
        assert app.news() == []
    site["/p"] = show(F, *FIVE)
    (alert,) = app.run() + app.run()
    assert (alert["type"], alert["url"], alert["posting"]["text"]) == ("new", site.url + F.link, F.text)
    assert app.sql("select id, type, source from events") == [(alert["id"], "new", "s0")]


@either_kind
def test_a_bad_reply_never_moves_the_baseline(app, site, show):
    app.watch(site.url + "/p", complete=True, on=["new", "changed", "closed"])
    for reply in (show(*FIVE), Reply("", 500), Reply(""), Reply("gone", 404), show(*FIVE)):
        site["/p"] = reply
        assert app.news(runs=2) == []


def test_an_outage_is_told_at_the_third_failure_and_its_end_once(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = Reply("", 502)
    assert [[alert["type"] for alert in app.run()] for _ in range(4)] == [[], [], ["failing"], []]
    site["/p"] = feed(A)
    assert [alert["type"] for alert in app.run() + app.run()] == ["recovered"]
    assert app.sql("select last_error from sources") == [(None,)]


def test_every_24th_request_is_unconditional(app, site):
    app.watch(site.url + "/p", "feed")
    site["/p"] = feed(A, ETag='"stuck"')
    app.run()
    site["/p"] = lambda asked: Reply(status=304) if asked.headers["If-None-Match"] else feed(B, A, ETag='"stuck"')
    assert app.news(runs=23) == []
    assert app.news() == new(B)


def test_an_edit_is_kept_with_its_diff_and_alerts_only_if_asked(app, site):
    app.watch(site.url + "/p", "feed")
    for day in (3, 8):
        site["/p"] = feed(A._replace(text=f"Bids close on {day} May."), B)
        assert app.news() == []
    assert app.sql("select type, diff from events") == [("changed", "Bids close on [-3-]{+8+} May.")]


def test_a_posting_that_match_ruled_out_alerts_once_when_edited_to_match(app, site):
    app.watch(site.url + "/p", "feed", match="remote", on=["new", "changed"])
    for text in (None, "Based in Leeds."):
        site["/p"] = feed(*[B._replace(text=text)] if text else [], A)
        assert app.news() == []
    site["/p"] = feed(B._replace(text="Based in Leeds, or remote."), A)
    assert app.news(runs=2) == new(B)


@pytest.mark.parametrize("edit", [{"name": "other"}, {"url": "/moved"}, {"name": None, "url": "/lost"}])
def test_renaming_a_source_or_correcting_its_url_keeps_its_history(app, site, edit):
    source = app.watch(site.url + "/list")
    if edit.get("name", "") is None:
        del source["name"]
    site["/list"] = feed(*FIVE)
    app.run()
    source.update({key: site.url + value if key == "url" else value for key, value in edit.items() if value})
    site[edit.get("url", "/list")] = feed(F, *FIVE)
    assert app.news() == new(F)
    assert app.sql("select count(*) from sources") + app.sql("select count(*) from postings") == [(1,), (6,)]


def test_pointing_a_source_somewhere_else_is_a_new_baseline(app, site):
    source = app.watch(site.url + "/a", complete=True, on=["new", "closed"])
    site["/a"], site["/b"] = feed(A, B), feed(C, D, E)
    app.run()
    source["url"] = site.url + "/b"
    assert app.news(runs=3) == []


def test_widening_a_selector_is_not_news(app, site):
    source = app.watch(site.url + "/p", "list", items="li:nth-child(-n+2)")
    site["/p"] = listing(*FIVE)
    app.run()
    source["items"] = "li"
    assert app.news() == []
    site["/p"] = listing(F, *FIVE)
    assert app.news() == new(F)


def test_a_source_that_leaves_the_config_and_returns_has_forgotten_nothing(app, site):
    source = app.watch(site.url + "/p")
    site["/p"] = feed(A)
    app.run()
    app.sources.clear()
    site["/p"] = feed(B, A)
    assert (app.news(), len(site.asked("/p"))) == ([], 1)
    app.sources.append(source)
    assert app.news() == new(B)


def test_a_careers_page_with_no_openings_alerts_on_its_first_ones(app, site):
    app.watch(site.url + "/p")
    site["/p"] = article("Careers", "We have no open positions at the moment.")
    app.run()
    site["/p"] = listing(*FIVE)
    assert app.news(runs=2) == new(*FIVE)
    assert app.sql("select kind from sources") == [("list",)]


@pytest.mark.parametrize(("carried", "kind"), [(FIVE, "feed"), (ITEMS[10:15], "list"), (ITEMS[8:] + FIVE, "list")])
def test_an_advertised_feed_is_taken_only_if_it_carries_the_pages_postings(app, site, carried, kind):
    app.watch(site.url + "/p")
    head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    site["/p"], site["/rss"] = listing(*FIVE, head=head), feed(*carried)
    app.run()
    site["/p"], site["/rss"] = listing(G, *FIVE, head=head), feed(G, *carried)
    assert app.news() == new(G)
    assert app.sql("select kind from sources") == [(kind,)]


def test_a_feed_that_has_stopped_following_its_page_is_dropped_within_a_week(app, site, later):
    app.watch(site.url + "/p")
    head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    site["/p"], site["/rss"] = listing(*FIVE, head=head), feed(*FIVE)
    app.run()
    site["/p"] = listing(G, F, *FIVE, head=head)
    later(days=8)
    assert app.news() == new(F, G)


def test_robots_txt_stops_a_page_but_not_a_feed_the_user_subscribed_to(app, site):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /", type="text/plain")
    site["/feed.xml"], site["/list"] = feed(A), listing(*FIVE)
    app.watch(site.url + "/feed.xml")
    app.watch(site.url + "/list")
    app.news(runs=2)
    assert app.sql("select name from sources where last_error like '%robots%'") == [("s1",)]
    assert not site.asked("/list")


def test_a_page_alerts_on_an_edit_that_meets_its_match(app, site):
    app.watch(site.url + "/p", "page", match="deadline")
    for phone, day, alerts in ((1, 3, 0), (2, 3, 0), (2, 8, 1)):
        site["/p"] = article("Notice", f"Ring extension {phone} for help.", f"The deadline is {day} May.")
        assert len(app.news()) == alerts


def test_a_reader_that_raises_fails_its_own_source_only(app, site, monkeypatch):
    app.watch(site.url + "/a", "feed")
    app.watch(site.url + "/b", "page")
    site["/a"], site["/b"] = feed(A), page("<p>Text</p>")
    app.run()
    monkeypatch.setattr("monitor.read.page.read_page", lambda *_: 1 / 0)
    site["/a"], site["/b"] = feed(B, A), page("<p>Other text</p>")
    assert app.news() == new(B)
    assert app.sql("select name from sources where last_error like '%ZeroDivisionError%'") == [("s1",)]


def test_a_secret_in_a_url_reaches_no_table_or_output(app, site, monkeypatch):
    monkeypatch.setenv("FEED_TOKEN", secret := "s3cr3t-T0ken-91")
    app.watch(site.url + "/p?token=${FEED_TOKEN}", "feed")
    output = ""
    for reply in (feed(A), feed(B._replace(link=f"/b?token={secret}"), A), *[Reply("", 500)] * 3):
        site["/p"] = reply
        output += app("run", "--once", "--all").output
    assert B.title in output
    assert secret not in output
    assert not any(secret.encode() in file.read_bytes() for file in app.database.parent.iterdir() if file.is_file())


def test_a_channels_match_sees_a_pages_changed_text_and_a_postings_later_edit(app, site):
    site["/hook"] = ""
    app.notify.append({"webhook": site.url + "/hook", "match": "deadline"})
    app.watch(site.url + "/p", "page")
    app.watch(site.url + "/f", "feed")
    for phone, day, items, sent in ((1, 3, [], 0), (2, 3, [B], 0), (2, 8, [B._replace(text="A deadline.")], 2)):
        site["/p"] = article("Deadline", f"Ring extension {phone} for help.", f"The deadline is {day} May.")
        site["/f"] = feed(*items, A)
        app.run()
        assert len(site.asked("/hook")) == sent


def test_a_page_whose_feed_has_gone_is_read_as_a_list_again(app, site):
    app.watch(site.url + "/p")
    head = '<link rel="alternate" type="application/rss+xml" href="/rss">'
    site["/p"], site["/rss"] = listing(*FIVE, head=head), feed(*FIVE)
    app.run()
    site["/p"], site["/rss"] = listing(F, *FIVE, head=head), Reply("", 404)
    assert [alert["title"] for _ in range(4) for alert in app.run()] == [F.title]


def test_a_source_that_takes_anothers_place_does_not_take_its_history(app, site):
    site["/a"], site["/b"] = feed(A), feed(B)
    app.watch(site.url + "/a")
    app.run()
    app.sources = [{"name": "other", "url": site.url + "/b"}]
    app.run()
    assert app.sql("select source from postings order by id") == [("s0",), ("other",)]


def test_a_renamed_source_keeps_its_history_though_another_takes_its_name(app, site):
    site["/a"], site["/b"] = feed(A), feed(B)
    source = app.watch(site.url + "/a")
    app.run()
    source["name"], site["/a"] = "old", feed(C, A)
    app.watch(site.url + "/b", name="s0")
    assert app.news() == new(C)


def test_a_feed_of_relative_links_moves_to_another_host_and_its_new_postings_alert(app, site, other_site):
    source = app.watch(site.url + "/p")
    site["/p"], other_site["/p"] = feed(A), feed(C, B, A)
    app.run()
    source["url"] = other_site.url + "/p"
    assert app.news() == new(B, C)
    assert app.sql("select count(*) from postings") == [(3,)]


def test_naming_the_kind_that_auto_chose_loses_no_posting(app, site):
    source = app.watch(site.url + "/p")
    site["/p"] = listing(*FIVE)
    app.run()
    source["kind"], site["/p"] = "list", listing(F, *FIVE)
    assert app.news() == new(F)


def test_html_that_stops_short_is_no_baseline_unless_it_always_does(app, site):
    app.watch(site.url + "/p", "list", on=["new", "changed"])
    for site["/p"] in (listing(*FIVE).partition(", we hear")[0], listing(*FIVE)):
        assert app.news() == []
    site["/p"] = listing(F, *FIVE).partition("</ul>")[0]
    assert [app.news(runs=8), app.news()] == [[], new(F)]
    site["/p"] = listing(G, F, *FIVE).partition("</ul>")[0]
    assert app.news() == new(G)


def test_a_stub_that_match_ruled_out_alerts_when_it_gains_its_text(app, site):
    app.watch(site.url + "/p", match="steam")
    for site["/p"] in (feed(A), feed(B._replace(text=""), A)):
        assert app.news() == []
    site["/p"] = feed(B._replace(text="There is a steam room."), A)
    assert app.news(runs=2) == new(B)
