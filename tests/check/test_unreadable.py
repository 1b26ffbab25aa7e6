"""A filter keeps filtering where postings' own pages cannot be read, and secrets that a site repeats go nowhere."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.scrubbing import scrub
from monitor.text import from_iso
from tests.pages import ITEMS, A, B, F, Item, article, feed, listing, new, page
from tests.sites import Reply, json_reply

WANTED = Item("Lithium mine gets its permit", "/read/1", "l1", "Digging starts in spring.")
REFUSALS = {
    "403": Reply("Forbidden", 403),
    "paywall": Reply("Pay first", 402),
    "login": page('<h1>Sign in</h1><form><input name="user"><input type="password" name="pw"></form>'),
}


def others(first, count):
    return [
        Item(f"Team {n * 7919:x} wins the cup", f"/read/{n}", f"c{n}", "A late goal.")
        for n in range(first, first + count)
    ]


@pytest.fixture
def publish(app, site):
    """Add postings whose pages give a reply, and give the alerts."""
    shown = [A]

    def publish(items, reply=None):
        shown[:0] = items
        site.update({item.link: reply or article(item.title) for item in items if item.link not in site})
        site["/p"] = feed(*shown)
        return [(alert["type"], alert["title"]) for alert in app.run()]

    app.watch(site.url + "/p", "feed", details=True, match="lithium")
    publish([])
    return publish


def test_where_robots_txt_forbids_the_pages_the_row_decides_and_the_user_is_told_once(app, site, publish):
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /read/\n", type="text/plain")
    assert publish(others(100, 1)) == [("unreadable", "s0")]
    assert publish([WANTED, *others(200, 3)]) == [("new", WANTED.title)]
    assert "robots.txt" in app.json("status")[0]["note"]


@pytest.mark.parametrize("refusal", REFUSALS.values(), ids=list(REFUSALS))
@pytest.mark.parametrize("read_before", [0, 10])
def test_where_every_page_is_refused_not_even_the_first_alert_as_unread(publish, refusal, read_before):
    assert publish(others(10, read_before)) == []
    assert sorted(publish([WANTED, *others(100, 5)], refusal)) == [("new", WANTED.title), ("unreadable", "s0")]


def test_a_few_unreadable_pages_among_readable_ones_alert_as_unread(app, site, publish):
    batch = others(100, 9)
    site.update({item.link: REFUSALS["403"] for item in batch[-3:]})
    assert sorted(publish(batch)) == sorted(("new", item.title) for item in batch[-3:])
    assert app.json("status")[0]["note"] is None


def test_once_pages_can_be_read_again_their_text_decides(app, site, publish):
    publish(others(100, 4), REFUSALS["403"])
    batch = others(200, 5)
    site[batch[0].link] = article(batch[0].title, "The trophy is made of lithium.")
    assert publish(batch) == [("new", batch[0].title)]
    assert app.json("status")[0]["note"] is None


def test_a_posting_judged_by_its_row_during_an_outage_alerts_when_its_page_is_back(app, site, publish, later):
    batch = others(100, 4)
    assert publish(batch, Reply("", 503)) == []
    later(minutes=16)
    assert publish([]) == [("unreadable", "s0")]
    site[batch[0].link] = article(batch[0].title, "The trophy is made of lithium.")
    later(hours=1)
    assert app.news(runs=2) == new(batch[0])


def test_add_says_that_match_will_go_by_the_row(app, site):
    app.text = '[defaults]\nhost_delay = "0s"\n'
    site["/robots.txt"] = Reply("User-agent: *\nDisallow: /read/\n", type="text/plain")
    site["/p"] = feed(WANTED, *others(100, 3))
    assert "titles and summaries" in app("add", site.url + "/p", "--match", "lithium").stderr


@pytest.mark.parametrize("whose", ["source", "channel"])
def test_a_posting_that_passes_after_an_edit_is_told_once_with_that_time(app, site, later, whose):
    site["/hook"] = ""
    source = app.watch(site.url + "/p", "feed")
    app.notify.append({"webhook": site.url + "/hook"})
    (source if whose == "source" else app.notify[0])["match"] = "steam"
    for texts in ([], ["A pool."], ["A pool and a steam room."], ["Two pools and a steam room."]):
        site["/p"] = feed(*(B._replace(text=text) for text in texts), A)
        app.run()
        later(hours=1)
    (first, verdict), (second, _) = app.sql("select time, verdict from events where type = 'new' order by id")
    assert [json.loads(asked.body)["time"] for asked in site.asked("/hook")] == [second]
    assert from_iso(second) - from_iso(first) >= 3599
    assert verdict == ("unmatched" if whose == "source" else "alerted")


@pytest.mark.parametrize("in_baseline", [False, True])
def test_a_new_headline_on_a_postings_page_is_an_edit(app, site, later, in_baseline):
    app.watch(site.url + "/p", "feed", details=True, on=["changed"])
    site[B.link] = article(B.title, "Entry is free.")
    for site["/p"] in [feed(A)] * (not in_baseline) + [feed(B, A)]:
        app.run()
    site[B.link] = article("Baths stay shut after all", "Entry is free.")
    later(hours=2)
    assert ["shut" in alert["diff"] for alert in app.run()] == [True]


TOKEN = "Zq7tok93xK5mW2pL8vB4nC6dF1gH0jSa"
FEED_LINK = f'<link rel="alternate" type="application/rss+xml" href="/rss?token={TOKEN}">'
ECHOES = {
    "text": ("feed", [feed(A), feed(B._replace(text=f"Your feed is /p?token={TOKEN}"), A)]),
    "title": ("feed", [feed(A), feed(B._replace(title=f"Key {TOKEN} expires"), A)]),
    "untitled link": ("feed", [feed(A), feed(Item("", f"/episodes/1001.mp3?token={TOKEN}"), A)]),
    "entities": ("feed", [feed(A), feed(B._replace(text=f"Key &#90;{TOKEN[1:]}"), A)]),
    "page link": (
        "page",
        [page(f'<p>Open on {day}. <a href="/a.pdf?t={TOKEN}">Hours</a></p>') for day in ("Monday", "Friday")],
    ),
    **{
        f"error, {n}": ("json", [json_reply({"success": False, "error": "x" * n + f" key {TOKEN}"})] * 3)
        for n in range(140, 200, 12)
    },
}


@pytest.mark.parametrize(("kind", "replies"), ECHOES.values(), ids=list(ECHOES))
def test_a_token_that_the_site_repeats_is_neither_stored_nor_told(app, site, monkeypatch, kind, replies):
    monkeypatch.setenv("API_TOKEN", TOKEN)
    app.watch(site.url + "/p?token=${API_TOKEN}", kind)
    printed = ""
    for site["/p"] in replies:
        printed += app("run", "--once", "--all").output
    stored = b"".join(file.read_bytes() for file in app.database.parent.glob("monitor.db*"))
    assert app.sql("select count(*) from deliveries") == [(1,)]
    assert TOKEN[:6].lower() not in (printed + stored.decode("latin-1")).lower()


def test_a_feed_whose_advertised_address_holds_the_token_is_followed_and_not_stored(app, site, monkeypatch):
    monkeypatch.setenv("API_TOKEN", TOKEN)
    app.watch(site.url + "/p?token=${API_TOKEN}")
    site["/p"], site[f"/rss?token={TOKEN}"] = listing(*ITEMS[:5], head=FEED_LINK), feed(*ITEMS[:5])
    app.run()
    site[f"/rss?token={TOKEN}"] = feed(F, *ITEMS[:5])
    assert app.news() == new(F)
    assert not any(TOKEN.encode() in file.read_bytes() for file in app.database.parent.glob("monitor.db*"))


@given(st.integers(4, len(TOKEN)), st.sampled_from(["…", "...", " …"]))
def test_a_secret_is_scrubbed_wherever_it_was_clipped(length, ellipsis):
    assert scrub(f"key {TOKEN[:length]}{ellipsis}", [TOKEN]) == f"key ***{ellipsis}"


def test_a_word_that_starts_a_password_is_kept():
    assert scrub("Summer jobs in the Summer", ["Summer2024!"]) == "Summer jobs in the Summer"
