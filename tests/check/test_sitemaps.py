"""Sitemaps and their indexes, through the commands."""

import gzip
import time

from monitor.crawl.sitemaps import AUDIT_EVERY
from monitor.model import DAY
from monitor.text import iso
from tests.sites import Reply

OLD, LATER = "2020-03-01T10:07:00Z", "2020-03-02T11:13:00Z"


def entries(site, tag, dates):
    stamps = {path: f"<lastmod>{date}</lastmod>" if date else "" for path, date in dates.items()}
    return "".join(f"<{tag}><loc>{site.url}{path}</loc>{stamp}</{tag}>" for path, stamp in stamps.items())


def urlset(site, *paths, dates=None):
    return Reply(f"<urlset>{entries(site, 'url', dict.fromkeys(paths) | (dates or {}))}</urlset>", type="text/xml")


def index(site, dates):
    return Reply(f"<sitemapindex>{entries(site, 'sitemap', dates)}</sitemapindex>", type="text/xml")


def children(site, count, date=OLD):
    for n in range(count):
        site[f"/{n}.xml"] = urlset(site, f"/old-story-{n}")
    dates = {f"/{n}.xml": date for n in range(count)}
    site["/map.xml"] = index(site, dates)
    return dates


def article(text):
    return f"<html><title>Harbour plan</title><body><h1>Harbour plan</h1><p>{text * 8}</p></body></html>"


def test_only_the_child_whose_lastmod_moved_is_read(app, site):
    dates = children(site, 3)
    app.watch(site.url + "/map.xml")
    assert app.news(runs=2) == []
    assert len(site.asked("/map.xml")) == 2
    site["/1.xml"] = Reply(gzip.compress(urlset(site, "/old-story-1", "/harbour-plan").body.encode()))
    site["/map.xml"] = index(site, dates | {"/1.xml": LATER})
    assert app.news(runs=2) == ["new: Harbour plan"]
    assert [len(site.asked(path)) for path in dates] == [1, 2, 1]
    assert app.sql("SELECT kind FROM sources") == [("sitemap",)]


def test_a_child_with_no_lastmod_is_asked_with_its_validators(app, site):
    children(site, 1, date=None)
    site["/0.xml"] = lambda asked: (
        Reply(status=304) if asked.headers["If-None-Match"] else Reply(urlset(site, "/a").body, headers={"ETag": "1"})
    )
    app.watch(site.url + "/map.xml")
    assert app.news(runs=2) == []
    assert site.asked("/0.xml")[-1].headers["If-None-Match"] == "1"
    site["/0.xml"] = urlset(site, "/a", "/harbour-plan")
    assert app.news() == ["new: Harbour plan"]


def test_a_lastmod_that_lies_is_found_out_and_not_trusted_again(app, site):
    children(site, 1)
    app.watch(site.url + "/map.xml")
    app.run()
    site["/0.xml"] = urlset(site, "/harbour-plan")
    assert app.news(runs=AUDIT_EVERY) == ["new: Harbour plan"]
    site["/0.xml"] = urlset(site, "/harbour-plan", "/ferry-strike")
    assert app.news() == ["new: Ferry strike"]


def test_a_lastmod_with_no_time_of_day_says_nothing_of_today(app, site):
    children(site, 1, date=time.strftime("%Y-%m-%d"))
    app.watch(site.url + "/map.xml")
    app.run()
    site["/0.xml"] = urlset(site, "/harbour-plan")
    assert app.news() == ["new: Harbour plan"]


def test_a_child_that_a_cache_serves_late_is_asked_again(app, site):
    children(site, 1)
    app.watch(site.url + "/map.xml")
    app.run()
    site["/map.xml"] = index(site, {"/0.xml": LATER})
    assert app.news() == []
    site["/0.xml"] = urlset(site, "/harbour-plan")
    assert app.news() == ["new: Harbour plan"]


def test_a_big_index_is_worked_through_quietly_while_a_new_child_is_news(app, site):
    dates = children(site, 9)
    app.watch(site.url + "/map.xml", max_pages=3)
    assert app.news() == []
    assert app.sql("SELECT count(*) FROM postings") == [(3,)]
    assert "next check" in app.sql("SELECT note FROM sources")[0][0]
    site["/new.xml"] = urlset(site, "/harbour-plan")
    site["/map.xml"] = index(site, dates | {"/new.xml": None})
    assert app.news() == ["new: Harbour plan"]
    assert app.news(runs=4) == []
    assert app.sql("SELECT count(*), max(sources.note) FROM postings, sources") == [(10, None)]


def test_an_archive_added_later_is_not_news(app, site):
    dates = children(site, 1)
    app.watch(site.url + "/map.xml")
    app.run()
    site["/archive.xml"] = urlset(site, dates={f"/story-{n}": iso(1e9 + n * DAY) for n in range(150)})
    site["/map.xml"] = index(site, dates | {"/archive.xml": LATER})
    assert app.news() == []


def test_an_address_that_moves_to_another_child_is_not_new(app, site):
    children(site, 2)
    app.watch(site.url + "/map.xml")
    app.run()
    site["/0.xml"], site["/1.xml"] = urlset(site, "/harbour-plan"), urlset(site, "/old-story-0", "/old-story-1")
    site["/map.xml"] = index(site, {"/0.xml": LATER, "/1.xml": LATER})
    assert app.news() == ["new: Harbour plan"]


def test_old_titles_at_new_addresses_are_new_jobs(app, site):
    jobs = ["/jobs/head-cook/4411", "/jobs/night-porter/4412"]
    site["/map.xml"] = urlset(site, *jobs)
    app.watch(site.url + "/map.xml")
    app.run()
    site["/map.xml"] = urlset(site, *jobs, "/jobs/head-cook/5511", "/jobs/night-porter/5512")
    assert app.news() == ["new: Head cook", "new: Night porter"]


def test_a_failing_child_holds_back_no_other_and_its_old_addresses_stay_old(app, site):
    dates = children(site, 2)
    good, site["/0.xml"] = site["/0.xml"], Reply("busy", 500)
    site["/map.xml"] = index(site, dates | {"/gone.xml": OLD})
    app.watch(site.url + "/map.xml")
    assert app.news() == []
    assert "/0.xml: HTTP 500" in app.sql("SELECT last_error FROM sources")[0][0]
    site["/0.xml"] = good
    assert app.news() == []
    assert app.sql("SELECT count(*), max(last_error) FROM postings, sources") == [(2, None)]


def test_an_index_may_list_indexes_and_itself(app, site):
    site["/map.xml"] = index(site, {"/inner.xml": None, "/map.xml": None})
    site["/inner.xml"] = index(site, {"/0.xml": OLD, "/map.xml": None})
    site["/0.xml"] = urlset(site, "/old-story")
    app.watch(site.url + "/map.xml", "sitemap")
    assert app.news() == []
    site["/inner.xml"], site["/0.xml"] = index(site, {"/0.xml": LATER}), urlset(site, "/harbour-plan")
    assert app.news(runs=2) == ["new: Harbour plan"]


def test_a_moved_lastmod_has_a_known_article_read_again(app, site):
    others = [f"/story-{n}" for n in range(30)]
    paths = [f"/plan-{n}" for n in range(5)]
    site["/map.xml"] = urlset(site, *others)
    app.watch(site.url + "/map.xml", details=True, on=["changed"])
    app.run()
    for text, date in (("The quay will open in May. ", OLD), ("The quay will never open. ", LATER)):
        site.update(dict.fromkeys(paths, article(text)))
        site["/map.xml"] = urlset(site, *others, dates=dict.fromkeys(paths, date))
        news = app.news()
    assert news == ["changed: Harbour plan"] * 5


def test_dates_that_all_move_at_once_rewrite_nothing(app, site):
    paths = [f"/story-{n}" for n in range(30)]
    site["/map.xml"] = urlset(site, dates=dict.fromkeys(paths, OLD))
    app.watch(site.url + "/map.xml", details=True)
    app.run()
    before = app.sql("SELECT * FROM posting")
    site["/map.xml"] = urlset(site, dates=dict.fromkeys([*paths, "/harbour-plan"], LATER))
    assert app.news() == ["new: Harbour plan"]
    assert app.sql("SELECT * FROM posting")[:-1] == before


def test_a_check_s_memory_does_not_grow_with_the_sitemap(app, site):
    site["/map.xml"] = urlset(site, *(f"/story-{n}" for n in range(600)))
    app.watch(site.url + "/map.xml")
    app.news(runs=2)
    before = set(app.sql("SELECT * FROM frontier"))
    site["/map.xml"] = urlset(site, *(f"/story-{n}" for n in range(601)))
    assert app.news() == ["new: Story 600"]
    assert app.sql("SELECT length(data) < 300 FROM memory") == [(1,)]
    assert len(set(app.sql("SELECT * FROM frontier")) - before) == 2  # the file's record, and one of its buckets


def test_what_leaves_a_complete_sitemap_closes(app, site):
    dates = children(site, 3)
    source = app.watch(site.url + "/map.xml", on=["closed"])
    site["/1.xml"] = urlset(site, "/old-story-1", "/head-cook")
    app.run()
    source["complete"] = True
    assert app.news(runs=2) == []
    site["/1.xml"], site["/map.xml"] = urlset(site, "/old-story-1"), index(site, dates | {"/1.xml": LATER})
    assert app.news(runs=3) == ["closed: Head cook"]


def test_a_preview_of_an_index_shows_its_newest_child(app, site):
    site["/map.xml"] = index(site, children(site, 3) | {"/1.xml": LATER})
    shown = app.json("preview", site.url + "/map.xml")
    assert [posting["title"] for posting in shown["postings"]] == ["Old story 1"]
    assert "An index of 3 sitemaps." in shown["notes"]


def test_a_key_that_the_index_repeats_is_used_but_not_stored(app, site, monkeypatch):
    monkeypatch.setenv("MAP_KEY", "sesame-open-42")
    site["/map.xml"] = index(site, {"/0.xml?key=sesame-open-42": None})
    site["/0.xml"] = urlset(site, "/old-story")
    app.watch(site.url + "/map.xml?key=${MAP_KEY}")
    app.news(runs=2)
    assert len(site.asked("/0.xml?key=sesame-open-42")) == 2
    assert b"sesame" not in b"".join(data for (data,) in app.sql("SELECT data FROM frontier"))
