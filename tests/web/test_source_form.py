"""Every key has a field, a save writes only what was changed, and a visitor reaches no file, variable or secret."""

import tomllib

import pytest
import trustme
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.config.sources import readers
from monitor.web.source_fields import FIELDS, text_of, value_of
from tests.web.postings import feed

EVERY_KEY = {
    "kind": ("list", "list"),
    "on": (["new", "closed"], ["new", "closed"]),
    "robots": ("false", False),
    "max_pages": ("3", 3),
    "weight": ("0.5", 0.5),
    "ignore": (".ad, .promo\r\n//aside\r\n", [".ad, .promo", "//aside"]),
    "fields": ("title = h3\nurl: a[rel=bookmark]", {"title": "h3", "url": "a[rel=bookmark]"}),
    "paging": ("page = p\nfirst = 0", {"page": "p", "first": 0}),
    "form": ("q = 设计\nq = art\nctl:city = York", {"q": ["设计", "art"], "ctl:city": ["York"]}),
    "body": ('{"query": "python"}', {"query": "python"}),
    "headers": ("Accept: text/html;q=0.9", {"Accept": "text/html;q=0.9"}),
    "cookies": ("Cookie: id=a=b; theme=dark", {"id": "a=b", "theme": "dark"}),
    "proxy": ("none", ""),
}


def written(app):
    return tomllib.loads(app.config.read_text("utf-8"))["source"][0]


def opened(web):
    form = web.get("/sources/1/edit").root.cssselect("main form")[0]
    return dict(form.form_values()) | {"on": [value for name, value in form.form_values() if name == "on"]}


@pytest.fixture
def watched(app, site):
    site["/feed"] = feed("A story")
    return app.watch(site.url + "/feed")


def test_every_key_of_a_source_has_a_labelled_field(web, app, watched):
    page = web.get("/sources/1/edit")
    assert {field.key for field in FIELDS.values()} == readers(app.folder).keys()
    assert {field.name for field in page.root.cssselect("main [name]")} >= FIELDS.keys()
    assert not FIELDS.keys() & set(page.texts("label"))


def test_each_kind_of_field_is_written_as_its_key_wants_and_can_be_cleared(web, app, watched):
    typed = {name: text for name, (text, _) in EVERY_KEY.items()}
    nested = {"login.url": "https://a.test/in", "login.fields": "user = me", "browser.click": "text=More"}
    web.post("/sources/1/edit", **opened(web) | typed | nested)
    tables = {"login": {"url": "https://a.test/in", "fields": {"user": "me"}}, "browser": {"click": ["text=More"]}}
    assert written(app) == watched | {name: value for name, (_, value) in EVERY_KEY.items()} | tables
    assert "Nothing was changed" in web.post("/sources/1/edit", **opened(web)).text
    cleared = dict.fromkeys([*typed, *nested, "browser"], "") | {"drop": ["cookies", "login.fields"]}
    web.post("/sources/1/edit", **opened(web) | cleared)
    assert written(app) == {"name": "s0", "url": watched["url"]}


@settings(max_examples=50, derandomize=True)
@given(
    st.dictionaries(
        st.from_regex(r"[\w$:.\[\]]*\w", fullmatch=True), st.from_regex(r"(\w[ =:;\w]*\w)?", fullmatch=True)
    )
)
def test_names_and_values_come_back_from_their_field_unchanged(pairs):
    assert value_of(FIELDS["login.fields"], text_of(FIELDS["login.fields"], pairs)) == pairs


def test_a_switch_that_is_turned_off_is_saved_when_adding(web, app, site):
    site.update({"/robots.txt": "User-agent: *\nDisallow: /", "/page": "<p>Open all week.</p>"})
    refused = web.post("/add", 422, url=site.url + "/page")
    assert refused.link("Change “Obey robots.txt”") == "#robots"
    web.post("/add/save", url=site.url + "/page", robots="false")
    assert written(app)["robots"] is False


def test_a_hand_edit_made_while_the_form_is_open_survives_a_save(web, app, watched):
    watched |= {"match": "python", "every": "1h"}
    form = opened(web)
    web.edit_config('match = "python"', 'match = "rust"  # by hand\ntags = ["mine"]  # this too')
    assert "Saved." in web.post("/sources/1/edit", **form | {"every": "2h"}).text
    assert written(app) == watched | {"match": "rust", "tags": ["mine"], "every": "2h"}
    assert app.config.read_text("utf-8").count("#") == 2


def test_a_clash_is_shown_and_a_second_save_settles_it(web, app, watched):
    watched |= {"match": "python", "every": "1h"}
    form = opened(web)
    web.edit_config('"python"', '"rust"')
    web.edit_config('"1h"', '"3h"')
    warned = web.post("/sources/1/edit", 409, **form | {"match": "go"})
    assert ("is now: rust" in warned.text, written(app)["match"]) == (True, "rust")
    web.post("/sources/1/edit", **dict(warned.root.cssselect("main form")[0].form_values()))
    assert (written(app)["match"], written(app)["every"]) == ("go", "3h")


def test_a_field_never_names_a_file(web, app, watched):
    for name in ("cookies", "ca_file"):
        assert web.post("/sources/1/edit", 422, **{name: str(app.config)}).root.cssselect(f"#{name}[aria-invalid]")
    pem = trustme.CA().cert_pem.bytes().decode()
    web.post("/sources/1/edit", ca_file=pem)
    assert (app.folder / written(app)["ca_file"]).read_text() == pem


@pytest.mark.parametrize("where", ["url", "proxy", "login.url"])
@pytest.mark.parametrize("password", ["hush-4411", "${SITE_PASSWORD}"])
def test_saved_credentials_go_to_no_new_address(web, app, watched, other_site, monkeypatch, where, password):
    monkeypatch.setenv("SITE_PASSWORD", "hush-4411")
    watched["login"] = {"url": watched["url"], "fields": {"password": password}}
    assert "hush" not in web.get("/sources/1/edit").html
    for path in ("/sources/1/preview", "/sources/1/edit"):
        assert "login.fields" in web.post(path, 422, **{where: other_site.url}).texts("[role=alert]")[0]
    assert (written(app), other_site.log) == (watched, [])
    retyped = {where: other_site.url, "login.fields": "password = new"}
    web.post("/sources/1/edit", 422 if "$" in password else 200, **retyped)


def test_the_credentials_in_defaults_go_to_no_proxy_that_a_visitor_names(web, app, site, other_site):
    app.defaults["cookies"] = {"session": "hush-4411"}
    web.post("/add", 422, url=site.url + "/feed", proxy=other_site.url)
    web.post("/sources/import", 422, pasted=f"url: {site.url}/feed\nhttp_proxy: {other_site.url}\n")
    assert site.log == other_site.log == []
