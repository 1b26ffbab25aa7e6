import json
from itertools import count
from urllib.parse import parse_qs, parse_qsl, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.fetch.form_search import fill_body, fill_url
from monitor.model import Request, SourceError
from tests.sites import Reply

FORM = {"q": ("R&D", "设计"), "city": ("a/b", "c d")}


def test_a_plain_source_starts_with_its_own_request_and_no_turn(rig):
    url = "http://jobs.test/{q}"
    assert rig.starts(url) == [Request(url)]
    assert rig.starts(url, method="POST", body={"q": 1}) == [
        Request(url, "POST", b'{"q":1}', {"Content-Type": "application/json"})
    ]
    assert rig.starts(url, body="q=1")[0].headers == {"Content-Type": "application/x-www-form-urlencoded"}
    assert rig.starts(url, body="q=1", headers={"content-type": "text/plain"})[0].headers == {}
    assert rig.turns == []


def test_placeholders_in_a_url_are_filled_with_every_combination(rig):
    assert [request.url for request in rig.starts("http://jobs.test/{city}?q={q:gbk}", form=FORM)] == [
        f"http://jobs.test/{city}?q={q}" for q in ("R%26D", "%C9%E8%BC%C6") for city in ("a%2Fb", "c%20d")
    ]


def test_a_placeholder_may_name_the_host(rig, site, dns):
    dns["east.test"] = dns["west.test"] = ["127.0.0.1"]
    site["/"] = lambda request: request.headers["X-Key"] + request.headers["Host"][:4]
    url = site.url.replace("127.0.0.1", "{side}.test")
    found = rig.search(url, form={"side": ("east", "west")}, headers={"X-Key": "k"})
    assert [document.body for document in found] == [b"keast", b"kwest"]


@given(st.text())
def test_a_value_stays_one_value_wherever_it_is_put(value):
    values = {"q": value, "other": "x"}
    assert parse_qsl(urlsplit(fill_url("http://a.test/?q={q}", values)).query, True) == [("q", value)]
    assert parse_qsl(fill_body("q={q}&n=1", values), True) == [("q", value), ("n", "1")]
    assert json.loads(fill_body('{"q": "{q}", "keep": "{id}"}', values)) == {"q": value, "keep": "{id}"}
    assert fill_body({"a": [{"q": "{q}"}], "n": 1}, values) == {"a": [{"q": value}], "n": 1}
    assert fill_body("<q>{q}</q>", values).count("<") == 2


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"form": {name: tuple("abcdefghij") for name in "uvwxyzq"}}, "10000000 combinations"),
        ({"form": {"q": ()}}, "0 combinations"),
        ({"form": FORM, "body": {"query": "{q}"}}, "{city}"),
    ],
)
def test_a_mistaken_form_is_refused_before_any_request(rig, keys, words):
    with pytest.raises(SourceError) as caught:
        rig.starts("http://jobs.test/", **keys)
    assert words in str(caught.value)


def test_a_form_with_no_token_is_opened_once(rig, site):
    site["/"] = '<meta charset="utf-8"><form action="/find"><input name="q"><input name="city"></form>'
    site["/find"] = lambda request: " ".join(value for _, value in parse_qsl(urlsplit(request.path).query))
    assert [found.body.decode() for found in rig.search(site.url, form=FORM)] == [
        "R&D a/b", "R&D c d", "设计 a/b", "设计 c d",
    ]  # fmt: skip
    assert len(site.asked("/")) == 1


def test_a_token_good_for_one_use_is_fetched_for_each_search(rig, site):
    serial, latest = count(), []

    def form(request):
        latest[:] = [str(next(serial))]
        fields = f'<input type="hidden" name="t" value="{latest[0]}"><input name="q"><input name="city">'
        return Reply(f'<form method="post" action="/find">{fields}</form>', headers={"Set-Cookie": f"t={latest[0]}"})

    def find(request):
        token = latest.pop()
        good = parse_qs(request.body.decode())["t"] == [token] and request.headers["Cookie"] == f"t={token}"
        return Reply("found", 200 if good else 403)

    site["/"], site["/find"] = form, find
    found = rig.search(site.url, form=FORM)
    assert [(document.body, type(document.request)) for document in found] == [(b"found", Request)] * 4
    assert len(site.asked("/")) == 4
    assert rig.starts(site.url, form=FORM) == rig.starts(site.url, form=FORM)


def test_some_values_may_fill_the_url_and_the_rest_its_form(rig, site):
    site["/east"] = site["/west"] = lambda request: f'<form><input name="q"></form>{request.path}'
    found = rig.search(site.url + "/{side}", form={"side": ("east", "west"), "q": ("x",)})
    assert [document.url for document in found] == [site.url + "/east?q=x", site.url + "/west?q=x"]


def test_a_challenge_in_place_of_the_form_is_reported_as_one(rig, site):
    site["/"] = "<title>Just a moment...</title><p>Checking your browser</p>"
    with pytest.raises(SourceError, match="challenge"):
        rig.starts(site.url, form=FORM)
