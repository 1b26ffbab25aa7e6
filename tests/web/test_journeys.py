"""The main journeys, in a real browser, against the real commands."""

import time

import requests

from monitor import config
from monitor.deployment import run_lock
from monitor.scheduler.lock import holding
from tests.fetch.rig import needs_browser
from tests.web.postings import feed, publish
from tests.web.serving import PATIENCE, running


@needs_browser
def test_signing_in_searching_and_marking_need_only_the_keyboard(web, app, site, page, expect):
    app.settings["password"] = "open sesame"
    publish(app, site, "Python developer", "Python tester", "Deckhand")
    page.goto(web.start().url)
    page.get_by_label("Password").press_sequentially("open sesame\n")
    page.wait_for_url(web.url + "/")
    page.keyboard.type("/python\n")
    page.wait_for_url("**/?q=python*")
    page.keyboard.type("jjsm")
    expect(page.locator('.posting:has-text("developer") [aria-pressed="true"]')).to_have_count(2)
    page.keyboard.type("kd")
    expect(page.get_by_role("heading", level=1)).to_have_text("Python tester")
    expect(page.get_by_role("button", name="Read")).to_have_attribute("aria-pressed", "true")
    for view, titles in {"starred": ["Python developer"], "unread": ["Deckhand"]}.items():
        page.goto(f"{web.url}/?view={view}")
        expect(page.locator(".posting h3")).to_have_text(titles)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download as Excel").click()
    assert download.value.suggested_filename == "postings.xlsx"


@needs_browser
def test_an_open_page_offers_newer_postings_and_its_menus_apply_at_once(web, app, site, page, expect):
    publish(app, site, "Alpha")
    page.clock.install()
    page.goto(web.start().url)
    site["/feed"] = feed("Alpha", "Bravo")
    app.run()
    page.clock.fast_forward(20_000)
    page.get_by_role("link", name="Show newer postings").click()
    expect(page.locator(".posting h3")).to_have_text(["Bravo", "Alpha"])
    page.wait_for_load_state()
    page.get_by_label("Open or closed").select_option("closed")
    expect(page.locator("main")).to_contain_text("No posting matches")


@needs_browser
def test_long_names_and_titles_never_make_a_phone_scroll_sideways(web, app, site, page):
    publish(app, site, "W" * 200, "招聘" * 80, name="n" * 64, tags=["t" * 60], match="w* OR " + "x" * 80)
    app.sql("UPDATE source SET last_error = ?", "e" * 300)
    page.set_viewport_size({"width": 320, "height": 640})
    web.start()
    for path in ("/", "/alerts", "/postings/2", "/sources", "/sources/1", "/sources/1/edit", "/channels", "/add"):
        page.goto(web.url + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, path


def eventually(url, holds):
    deadline = time.monotonic() + PATIENCE
    with requests.Session() as session:
        session.trust_env = False
        while not holds(found := session.get(url).json()):
            assert time.monotonic() < deadline, found
            time.sleep(0.1)
    return found


def test_beside_another_run_only_the_page_is_served(app, site):
    publish(app, site)
    app.sql("UPDATE source SET due = 0")
    lock, asked = run_lock(config.load(app.config)), len(site.log)
    assert lock.acquire()
    with holding(lock), running(app, "serve") as url:
        eventually(url + "/api/sources", lambda found: found["sources"])
        time.sleep(1)
    assert len(site.log) == asked


def test_the_demo_has_a_history_and_goes_on_checking(app):
    with running(app, "demo", "--serve") as url:
        happened = eventually(url + "/api/events?limit=500", bool)["events"]
        assert {event["type"] for event in happened} >= {"new", "changed", "closed", "failing"}
        assert len({event["time"][:10] for event in happened}) > 7
        assert any(posting["duplicate_of"] for posting in eventually(url + "/api/postings", bool)["postings"])
        eventually(url + "/healthz", lambda found: found["ok"])
