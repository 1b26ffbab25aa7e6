import time
import tomllib

from monitor.web import sources
from tests.sites import Reply
from tests.web import harbour
from tests.web.postings import JOBS, STORIES, careers, feed, notice, publish

COMMENTED = '# My watch list\n[defaults]\nhost_delay = "0s"  # it is my own site\ndetails = false\n'


def written(app):
    return tomllib.loads(app.config.read_text("utf-8")).get("source", [])


def test_failing_sources_come_first_with_their_cause_and_remedy(web, app, site):
    site["/ok"] = feed("A story")
    app.watch(site.url + "/ok", name="alpha", tags=["新闻"])
    app.watch(site.url + "/ok", name="bravo", paused=True)
    app.watch(site.url + "/gone", name="charlie")
    app.run()
    app.watch(site.url + "/ok", name="delta")
    page = web.get("/sources")
    assert page.texts("li .state") == ["Failing", "Not checked yet", "Healthy", "Paused"]
    assert page.texts("li .note")[0].startswith("HTTP 404 Not Found. Check the address")
    for state, name in {"failing": "charlie", "new": "delta", "ok": "alpha", "paused": "bravo"}.items():
        assert [(s["name"], s["state"]) for s in web.ask(f"/api/sources?state={state}").json()["sources"]] == [
            (name, state)
        ]
    assert web.get("/sources", q="BRA").texts("li h3") == ["bravo"]
    assert web.get("/sources", tag="新闻").texts("li h3") == ["alpha 新闻"]
    assert [web.get(f"/sources/{n}").texts("h1") for n in (2, 3, 4)] == [["bravo"], ["charlie"], ["delta"]]


def test_many_sources_are_shown_a_page_at_a_time(web, app, site, monkeypatch):
    monkeypatch.setattr(sources, "PAGE", 2)
    for _ in range(3):
        app.watch(site.url)
    assert web.get(web.get("/sources").link("Next")).texts("li h3") == ["s2"]


def test_a_source_shows_its_hours_its_postings_by_day_and_its_checks(web, app, site):
    publish(app, site, "Alpha", "Bravo")
    page = web.get("/sources/1")
    week, days = page.root.cssselect("svg.chart")
    assert len(week.cssselect("rect")) == 7 * 24
    assert days.cssselect("rect")[-1].text_content().endswith(": 2")
    assert page.texts("td .badge") == ["Changed", "Baseline"]


def test_check_now_makes_a_source_due(web, app, site):
    publish(app, site)
    assert app.sql("SELECT due > ? FROM source", time.time()) == [(1,)]
    assert "Due now" in web.post("/sources/1/check").text


def test_pausing_resuming_and_removing_edit_the_config_and_keep_the_history(web, app, site):
    publish(app, site, "A story")
    assert web.post("/sources/1/pause").texts("header .state") == ["Paused"]
    assert written(app)[0]["paused"] is True
    assert "is paused" in web.post("/sources/1/check").text
    web.post("/sources/1/resume")
    assert "paused" not in written(app)[0]
    assert "Remove s0?" in web.get("/sources/1/remove").text
    web.post("/sources/1/remove")
    assert (written(app), web.get("/").titles) == ([], ["A story"])
    assert web.get("/sources/1").texts("header .state") == ["Removed"]
    web.post("/sources/1/pause", 404)


def test_a_preview_shows_which_postings_would_match_and_stores_nothing(web, app, site):
    app.text, site["/careers"] = COMMENTED, careers()
    page = web.post("/add", url=site.url + "/careers", match="python -senior")
    assert "A list with 5 postings, 1 matching" in page.text
    assert page.texts("#found h3") == list(JOBS)
    assert page.texts("#found .badge") == ["Match", *["No match"] * 4]
    assert (app.config.read_text("utf-8"), app.json("status")) == (COMMENTED, [])


def test_a_posting_whose_own_page_could_decide_is_a_maybe(web, app, site):
    app.defaults["details"], site["/careers"] = True, careers()
    page = web.post("/add", url=site.url + "/careers", match="python -senior")
    assert page.texts("#found .badge") == ["Match", "Maybe", "Maybe", "Maybe", "No match"]


def test_another_list_can_be_chosen_and_is_saved_with_the_comments_intact(web, app, site):
    app.text, site["/careers"] = COMMENTED, careers()
    url = site.url + "/careers"
    choice = web.post("/add", url=url).root.xpath("//li[contains(., 'new ferry')]/button/@value")[0]
    again, choice = web.post("/add", url=url, pick=choice), choice.removeprefix("items ")
    assert again.texts("#found h3") == list(STORIES)
    assert web.post("/add", url=url, items=choice, pick="items ").texts("#found h3") == list(JOBS)
    saved = web.post("/add/save", url=url, items=choice, name="博客", tags="a，b, c")
    assert "It has 4 postings now" in saved.text
    assert app.config.read_text("utf-8").startswith(COMMENTED)
    assert written(app) == [{"name": "博客", "url": url, "items": choice, "tags": ["a", "b", "c"]}]
    assert app.news() == []


def test_a_plain_page_is_previewed_as_its_text(web, site):
    site["/notice"] = notice(14)
    assert "close on 14 March" in web.post("/add", url=site.url + "/notice").texts("#found")[0]


def test_what_cannot_be_added_is_explained_and_the_form_is_kept(web, app, site):
    site["/feed"] = feed("A story")
    web.post("/add/save", url=site.url + "/feed")
    for form, words in (
        ({"url": site.url + "/feed"}, "already watched"),
        ({"url": site.url + "/gone"}, "404"),
        ({"url": "ftp://127.0.0.1/feed"}, "http"),
        ({"url": site.url + "/feed", "name": "again", "match": "(a"}, "never closed"),
        ({"url": ""}, "Paste the address"),
    ):
        page = web.post("/add/save", 422, **form)
        assert words in page.texts("[role=alert]")[0]
        assert page.root.cssselect("#url")[0].value == form["url"]
    assert len(written(app)) == 1 == len(web.get("/sources").texts("li.source"))


def test_a_link_fills_the_form_in_but_makes_no_request(web, site):
    assert web.get("/add", url=site.url).root.cssselect("#url")[0].value == site.url
    assert site.log == []


def test_a_variable_typed_into_a_form_is_never_expanded(web, app, site, monkeypatch):
    monkeypatch.setenv("PRIVATE", "tok3n-9f8e7d6c")
    site["/feed"] = feed("A story")
    typed = {"url": site.url + "/feed?x=${PRIVATE}", "tags": "${PRIVATE}", "name": "${PRIVATE}"}
    pages = [web.post("/add", **typed), web.post("/add/save", **typed)]
    pages += [web.post("/sources/1/edit", url=site.url + "/feed?y=${PRIVATE}", tags="a${PRIVATE}")]
    pages += [web.get("/sources/1/edit")]
    app.run()
    assert {"x", "y"} == {request.path[6] for request in site.log if request.path.startswith("/feed?")}
    assert "tok3n" not in "".join([page.html for page in pages] + [request.path for request in site.log])


def test_no_page_shows_a_secret_and_a_source_that_has_one_cannot_be_moved(web, app, site, other_site, monkeypatch):
    monkeypatch.setenv("API_TOKEN", "hush-env-4411")
    app.defaults["headers"] = {"X-Api-Key": "hush-header-4411"}
    app.notify.append({"webhook": site.url + "/hook/hushhook4411abcd"})
    site["/feed"] = feed("A story")
    site["/echo"] = lambda request: feed("Your key is " + request.headers["X-Api-Key"])
    app.watch(site.url.replace("//", "//me:hush-typed-4411@") + "/feed?token=${API_TOKEN}")
    app.watch(site.url + "/gone?api_key=hush-param-4411")
    for _ in range(3):
        app.run()
    paths = ["/", "/alerts", "/sources", "/sources/1", "/sources/2", "/sources/1/edit", "/sources/2/edit", "/channels"]
    seen = [web.ask(path).text for path in (*paths, "/api/sources", "/api/events", "/metrics")]
    seen.append(web.post("/add", url=site.url + "/echo").html)
    assert "Your key is ***" in seen[-1]
    assert "hush" not in "".join(seen)
    assert "Nothing was changed" in web.post("/sources/1/edit", url=other_site.url).text


def test_an_edit_writes_only_what_was_changed(web, app, site, monkeypatch):
    monkeypatch.setenv("CITY", "berlin")
    site["/feed"] = feed("A story")
    app.text = (
        f'{COMMENTED}tags = ["all"]\n[[source]]\nname = "a"\nurl = "{site.url}/feed" # why\nmatch = "${{CITY}}"\n'
    )
    app.run()
    form = dict(web.get("/sources/1/edit").root.cssselect("main form")[0].form_values())
    assert "Nothing was changed" in web.post("/sources/1/edit", **form).text
    page = web.post(
        "/sources/1/edit",
        **form | {"match": "${CITY} x", "name": "b", "every": "2h", "tags": "", "on": ["new", "closed"]},
    )
    assert page.texts("h1") == ["b"]
    kept = {"url": site.url + "/feed", "match": "${CITY}"}
    assert written(app) == [kept | {"name": "b", "every": "2h", "tags": [], "on": ["new", "closed"]}]
    assert "# why" in app.config.read_text("utf-8")


def test_a_faulty_edit_changes_nothing(web, app, site):
    publish(app, site)
    before = app.config.read_bytes()
    for form in ({"every": "often"}, {"name": ""}, {"name": "other", "url": site.url + "/moved"}):
        assert web.post("/sources/1/edit", 422, **form).texts("[role=alert]")
    assert app.config.read_bytes() == before


def test_an_edit_to_the_file_shows_and_a_mistake_in_it_is_reported(web, app, site):
    publish(app, site)
    web.start().edit_config('"s0"', '"renamed"')
    assert web.get("/sources").texts("li h3") == ["renamed"]
    web.edit_config('"renamed"', "renamed")
    page = web.get("/sources")
    assert page.texts("li h3") == ["renamed"]
    assert "last good config" in page.texts("[role=alert]")[0]


def test_a_search_finds_a_tag_and_the_counts_follow_it(web, app, site):
    publish(app, site, "A story", tags=["Harbour", "港口"])
    app.watch(site.url + "/gone", tags=["Harbour"])
    app.watch(site.url + "/gone")
    app.run()
    for words in ("harbour", "tag:Harbour"):
        assert web.get("/sources", q=words).texts(".tabs a") == ["All 2", "Failing 1", "Healthy 1"]
    page = web.get("/sources", q="港口")
    assert page.texts(".address")[0].startswith("2 postings")
    assert page.texts("[name=tag] option")[1:] == ["Harbour (2)", "港口 (1)"]


def test_an_action_on_a_filter_reaches_all_its_pages_and_no_other_source(web, app, site, monkeypatch):
    monkeypatch.setattr(sources, "PAGE", 1)
    for tags in (["a"], ["b"], ["a", "b"]):
        app.watch(site.url, tags=tags)
    assert "Paused 2 sources" in web.post("/sources/pause?tag=a").text
    web.post("/sources/tag?state=paused", tags="B, c")
    web.post("/sources/untag", tags="a")
    assert [(source.get("paused"), source["tags"]) for source in written(app)] == [
        (True, ["B", "c"]),
        (None, ["b"]),
        (True, ["b", "c"]),
    ]
    shown = web.get("/sources/remove", state="paused").root.cssselect("[name=shown]")[0].value
    web.post("/sources/2/pause")
    assert "none was removed" in web.post("/sources/remove?state=paused", shown=shown).text
    web.post("/sources/2/resume")
    web.post("/sources/remove?state=paused", shown=shown)
    assert [source["name"] for source in written(app)] == ["s1"]


def test_a_source_that_comes_back_is_not_promised_a_quiet_start(web, app, site):
    publish(app, site)
    web.post("/sources/1/remove")
    said = web.post("/add", url=site.url + "/feed").texts(".saving small")[0]
    assert "what has appeared since can alert" in said
    site["/other"] = feed("A story")
    assert "will not alert" in web.post("/add", url=site.url + "/other").texts(".saving small")[0]


def test_a_source_that_fails_is_tried_again_only_if_it_is_added_anyway(web, app, site):
    site["/feed"] = Reply(status=503)
    for path in ("/add", "/add/save"):
        page = web.post(path, 422, url=site.url + "/feed")
        assert "Try again later" in page.text and "Nothing has been saved" in page.text
    assert written(app) == []
    web.post("/add/save", url=site.url + "/feed", unchecked="1")
    site["/feed"] = feed("A story")
    assert (app.news(), web.get("/sources").texts("li .state")) == ([], ["Healthy"])


def test_a_source_that_may_miss_postings_says_so_with_its_remedy_wherever_it_shows(web, app, site):
    site["/"] = harbour.page("Port Ellery", harbour.INTRODUCTION)
    form = {"url": site.url, "offer": ""}
    pages = [web.post("/add", **form), web.post("/add/save", **form), web.get("/sources")]
    for page in pages:
        assert "Only the text of this home page is watched" in page.text
        assert page.link("Change “Search its site for”").endswith("#find")
    assert [page.texts("main .state") for page in pages[1:]] == [["Warning"]] * 2
    web.session.headers["Accept-Language"] = "zh"
    assert "目前只监测首页的文字" in web.get("/sources").text
