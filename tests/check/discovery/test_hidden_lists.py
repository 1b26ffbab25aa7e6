"""Postings that are not in a page's own markup: in a frame, in a feed behind a shell, or drawn by script."""

import json

import pytest

from monitor.fetch import browser_available
from tests.employers import titled
from tests.pages import ITEMS, A, B, C, D, E, F, article, feed, listing, new
from tests.sites import Reply

FIVE = (A, B, C, D, E)
INTRO = "<p>Read the latest announcements from the council and its committees below.</p>"
FRAMED = titled("Council news", INTRO + '<iframe src="/inner" height="900"></iframe>')
FRAMESET = '<html><frameset cols="180,*"><frame src="/links"><frame src="/inner" name="main"></frameset></html>'
FEED_LINK = '<link rel="alternate" type="application/rss+xml" href="/clips.xml">'
SHELL = f'<html><head>{FEED_LINK}</head><body><div id="app"></div><script src="/app.js"></script></body></html>'
DRAWN = titled(
    "Council news",
    INTRO + "<div id='box'></div><script>fetch('/rows').then(r => r.json()).then(rows => "
    "document.getElementById('box').innerHTML = '<ul>' + rows.map(r => "
    "`<li><h2><a href=${r[1]}>${r[0]}</a></h2><p>${r[3]}</p></li>`).join('') + '</ul>')</script>",
)


def health(app):
    (source,) = app.json("status")
    return source["state"], source["last_error"] or source["note"] or ""


@pytest.mark.parametrize(
    "outer", [FRAMED, FRAMESET, FRAMESET.replace("/inner", "/middle")], ids=["iframe", "frameset", "nested"]
)
def test_a_framed_list_is_read_at_one_request_a_check(app, site, outer):
    site.update({"/p": outer, "/middle": FRAMESET, "/links": '<a href="/inner">News</a>', "/inner": listing(*FIVE)})
    app.watch(site.url + "/p")
    assert app.news() == []
    site["/inner"] = listing(F, *FIVE)
    site.log.clear()
    assert app.news() == new(F) and len(site.log) == 1


def test_a_frame_that_is_empty_today_is_reported_and_its_first_postings_alert(app, site):
    site["/p"], site["/inner"] = FRAMED, "<html><body><p>Nothing yet.</p></body></html>"
    app.watch(site.url + "/p")
    app.news(2)
    state, note = health(app)
    assert state == "warning" and "/inner" in note
    site["/inner"] = listing(A, B, C)
    assert app.news() == new(A, B, C) and health(app) == ("ok", "")


def test_a_frame_that_could_not_be_read_at_first_does_not_flood_when_it_can(app, site):
    site["/p"], site["/inner"] = FRAMED, Reply("", 503)
    app.watch(site.url + "/p")
    app.run()
    assert "503" in health(app)[1]
    site["/inner"] = listing(*FIVE)
    assert app.news() == ["changed: s0"]  # one alert lists them, as any may be new
    site["/inner"] = listing(F, *FIVE)
    assert app.news() == new(F)


def test_a_framesets_text_is_watched_in_its_main_frame(app, site):
    site.update({"/p": FRAMESET, "/links": "<p>Menu</p>", "/inner": article("Opening hours", "We close at five.")})
    app.watch(site.url + "/p")
    app.run()
    site["/inner"] = article("Opening hours", "We close at noon.")
    assert [alert["type"] for alert in app.run() + app.run()] == ["changed"]


@pytest.mark.parametrize(
    "outer",
    [
        FRAMED.replace("900", "40"),
        FRAMED.replace("<iframe", "<aside><iframe").replace("</iframe>", "</iframe></aside>"),
        FRAMED.replace(INTRO, INTRO * 30),
    ],
    ids=["a ticker", "in a sidebar", "beside a long text"],
)
def test_a_frame_that_is_not_the_pages_content_is_left_alone(app, site, outer):
    site["/p"], site["/inner"] = outer, listing(*FIVE)
    app.watch(site.url + "/p")
    app.run()
    assert not site.asked("/inner") and health(app) == ("ok", "")


def test_a_postings_text_in_a_frame_is_matched(app, site):
    site["/list"] = listing(A, B, C)
    for item, word in ((D, "otters"), (E, "herons")):
        site[item.link] = titled("The valley", f'{INTRO}<iframe src="/text/{word}" height="900"></iframe>')
        site[f"/text/{word}"] = article(item.title, f"The {word} are back.")
    app.watch(site.url + "/list", match="otters", details=True)
    app.run()
    site["/list"] = listing(E, D, A, B, C)
    assert app.news() == new(D)


@pytest.mark.parametrize("shell", [SHELL, SHELL.replace('<div id="app"></div>', '<a href="/"></a>')])
def test_a_shell_is_read_through_its_feed_also_after_a_week(app, site, later, shell):
    site["/p"], site["/clips.xml"] = shell, feed(A)
    app.watch(site.url + "/p", browser=False)
    app.run()
    site["/clips.xml"] = feed(B, A)
    later(days=8)
    assert app.news() == new(B)


def test_a_shells_feed_that_robots_txt_forbids_is_named(app, site):
    site["/p"], site["/robots.txt"] = SHELL, Reply("User-agent: *\nDisallow: /clips", type="text/plain")
    app.watch(site.url + "/p", browser=False)
    app.run()
    assert "/clips.xml" in health(app)[1] and not site.asked("/clips.xml")


def test_a_careers_shell_is_not_read_through_the_sites_blog(app, site):
    site["/careers"], site["/clips.xml"] = SHELL, feed(*FIVE)
    app.watch(site.url + "/careers", browser=False)
    app.run()
    assert health(app)[0] == "failing"


@pytest.mark.parametrize("status", [500, 429])
def test_a_feed_is_read_while_robots_txt_fails_and_a_page_is_not(app, site, status):
    site.update({"/robots.txt": Reply("", status), "/feed.xml": feed(A), "/feeds": listing(*FIVE)})
    app.watch(site.url + "/feed.xml")
    app.watch(site.url + "/feeds")
    app.run()
    assert [source["state"] for source in app.json("status")] == ["ok", "failing"]


@pytest.mark.skipif(not browser_available(), reason="needs Playwright and Chromium")
def test_a_list_that_scripts_draw_under_an_introduction_is_read_in_the_browser(app, site):
    site["/p"], site["/rows"] = DRAWN, json.dumps(FIVE)
    app.watch(site.url + "/p")
    app.run()
    site["/rows"] = json.dumps((F, *FIVE))
    assert app.news() == new(F)


def test_without_a_browser_such_a_list_is_reported_when_added(app, site, monkeypatch):
    monkeypatch.setenv("MONITOR_CHROMIUM", "no-such-browser")
    site["/p"], app.text = DRAWN, '[defaults]\nhost_delay = "0s"\n'
    assert "needs a browser" in app("add", site.url + "/p").stderr
    app.run()
    assert health(app)[0] == "warning"


def test_a_list_with_no_postings_warns_until_it_has_some(app, site):
    site["/p"] = titled("Council news", INTRO)
    app.watch(site.url + "/p", "list")
    app.news(2)
    assert "no postings were found" in health(app)[1]
    site["/p"] = listing(*FIVE)
    app.run()
    assert health(app) == ("ok", "")


def test_a_pager_that_only_a_script_turns_stays_reported_while_the_list_stands_still(app, site):
    pager = '<div class="pager"><a href="javascript:void(0)" onclick="turn()">Next</a></div></main>'
    site["/p"] = lambda request: listing(*FIVE).replace("</main>", f"{pager}<!-- {len(site.log)} -->")
    app.watch(site.url + "/p")
    for _ in range(3):
        app.run()
        assert health(app)[0] == "warning" and "script" in health(app)[1]


def test_a_page_that_becomes_a_list_with_new_links_tells_only_the_arrival(app, site):
    text = " ".join(f"{item.title} (see the notice board)." for item in ITEMS[1:9])
    site["/p"] = article("Notices", text)
    app.watch(site.url + "/p")
    app.run()
    site["/p"] = listing(*ITEMS[:9])
    assert app.news() == new(A)


def test_a_list_of_unusual_trades_is_not_left_for_the_careers_page_that_it_links_to(app, site):
    def jobs(folder, *titles):
        facts = '<span class="location">West Shore</span> <span class="salary">£30,000 a year</span>'
        rows = (f'<li><h2><a href="/{folder}/{n}">{title}</a></h2>{facts}</li>' for n, title in enumerate(titles, 4100))
        return f"<ul>{''.join(rows)}</ul>"

    trades, link = ("Head gardener", "Boatbuilder", "Oyster grower"), '<p><a href="/careers">Work with us</a></p>'
    site["/island"] = titled("Island Jobs", jobs("island", *trades) + link)
    site["/careers"] = titled("Careers", jobs("careers", "Web designer", "Sales manager", "Data engineer"))
    app.watch(site.url + "/island")
    app.run()
    site["/island"] = titled("Island Jobs", jobs("island", *trades, "Thatcher") + link)
    assert app.news() == ["new: Thatcher"]
