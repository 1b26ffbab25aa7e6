import time
from base64 import b64encode
from email.utils import formatdate

import pytest
from hypothesis import given
from hypothesis import strategies as st

from monitor.fetch import host_of
from monitor.fetch.retry_after import LONGEST_HOLD, retry_after
from monitor.fetch.target import Unfollowable, target_of
from monitor.model import Held, Request
from tests.sites import Reply


def to(location, status=302, **headers):
    return Reply(status=status, headers={"Location": location, **headers})


def test_a_document_carries_its_request_and_lower_case_headers(rig, site):
    site["/p"] = Reply("hello", headers={"X-Odd": "Yes", "Set-Cookie": "sid=hush"})
    document = rig.get(site.url + "/p", host_delay=3)
    assert (document.body, document.headers["x-odd"], document.request) == (b"hello", "Yes", Request(site.url + "/p"))
    assert "set-cookie" not in document.headers
    assert site.log[0].headers["User-Agent"].startswith("monitor/")
    assert rig.turns == [("127.0.0.1", 3)]


def test_validators_are_echoed_byte_for_byte(rig, site):
    etag, date = 'W/"caf\xe9-gzip"', "Sunday, 06-Nov-94 08:49:37 GMT"
    site["/"] = Reply("x", headers={"ETag": etag, "Last-Modified": date})
    headers = rig.get(site.url).headers
    site["/"] = Reply(status=304)
    assert rig.get(site.url, etag=headers["etag"], modified=headers["last-modified"]).status == 304
    assert (site.log[1].headers["If-None-Match"], site.log[1].headers["If-Modified-Since"]) == (etag, date)


def test_a_304_that_was_not_asked_for_is_a_fault_and_a_post_never_asks(rig, site):
    site["/"] = Reply(status=304)
    assert rig.fault(site.url, Request(site.url, "POST", b"q=1"), etag='"e"').status == 304
    assert site.log[0].headers["If-None-Match"] is None


@pytest.mark.parametrize(("status", "transient"), [(401, False), (404, False), (408, True), (429, True), (502, True)])
def test_an_error_has_its_status_and_says_whether_it_will_pass(rig, site, status, transient):
    site["/"] = Reply("no", status)
    fault = rig.fault(site.url)
    assert (fault.status, fault.transient, fault.retry_at) == (status, transient, None)
    assert f"HTTP {status}" in str(fault)


def test_each_redirect_takes_a_turn(rig, site):
    site["/a/1"], site["/b"], site["/c"] = to("../b", 301), to(site.url + "/c", 308), "here"
    document = rig.get(site.url + "/a/1")
    assert (document.url, document.request.url, len(rig.turns)) == (site.url + "/c", site.url + "/a/1", 3)


@pytest.mark.parametrize(("charset", "path"), [("utf-8", "/%E6%8B%9B%20x"), ("gbk", "/%D5%D0%20x")])
def test_raw_bytes_in_a_location_go_back_unchanged(rig, site, charset, path):
    site["/"], site[path] = to("/招 x".encode(charset).decode("latin-1")), "here"
    assert rig.get(site.url).body == b"here"


@pytest.mark.parametrize(("status", "sent"), [(302, ("GET", b"")), (303, ("GET", b"")), (307, ("POST", b"q=1"))])
def test_a_redirected_post_is_repeated_only_when_the_status_says_so(rig, site, status, sent):
    site["/"], site["/b"] = to("/b", status), "here"
    rig.get(site.url, Request(site.url, "POST", b"q=1"))
    assert (site.log[1].method, site.log[1].body) == sent


@pytest.mark.parametrize("location", ["/", "file:///notes.txt", "ftp://127.0.0.1/", "http://[bad", "http://a b/"])
def test_a_loop_or_a_strange_location_is_a_lasting_fault(rig, site, location):
    site["/"] = to(location)
    fault = rig.fault(site.url)
    assert "redirect" in str(fault)
    assert not fault.transient


def test_a_page_that_is_only_a_meta_redirect_is_followed_and_leaves_no_validators(rig, site):
    stub = '<html><head><META HTTP-EQUIV="Refresh" CONTENT="%s; URL=%s"></head><body>%s</body></html>'
    site["/"], site["/list"] = stub % (0, "list", "Moved"), Reply("here", headers={"ETag": '"e"'})
    document = rig.get(site.url)
    assert (document.url, document.body, document.headers.get("etag")) == (site.url + "/list", b"here", None)
    for kept in (stub % (300, "list", "Notice"), stub % (0, "/", "Notice"), stub % (0, "list", "Notice " * 50)):
        site["/"] = kept
        assert rig.get(site.url).body == kept.encode()


def test_credentials_go_to_their_own_origin_only(rig, site, other_site, tmp_path, monkeypatch):
    (tmp_path / "netrc").write_text("default login from password netrc")
    monkeypatch.setenv("NETRC", str(tmp_path / "netrc"))
    site["/"], other_site["/"], site["/back"] = to(other_site.url), to(site.url + "/back"), "here"
    url = site.url.replace("//", "//me:p%40ss@")
    rig.get(url, headers={"x-key": "k"}, cookies={"sid": "s"}, allow_private=True)
    seen = [[r.headers[name] for name in ("Authorization", "X-Key", "Cookie")] for r in site.log + other_site.log]
    own = ["Basic " + b64encode(b"me:p@ss").decode(), "k", "sid=s"]
    assert seen == [own, own, [None] * 3]


def test_an_origin_is_scheme_host_and_port_but_may_move_to_https():
    def shares(one, other):
        return target_of(one).shares_secrets_with(target_of(other))

    assert shares("http://a.test/x", "HTTP://A.test:80/y") and shares("http://a.test", "https://a.test")
    assert not any(shares("https://a.test", url) for url in ("http://a.test", "https://a.test:1", "https://b.a.test"))


def test_a_password_in_the_url_is_not_handed_to_readers(rig, site):
    site["/p"] = "here"
    assert rig.get(site.url.replace("//", "//me:hush@") + "/p").url == site.url + "/p"


def test_a_body_that_may_hold_a_secret_is_not_sent_on_to_another_origin(rig, site, other_site):
    site["/"] = to(other_site.url, 307)
    rig.fault(site.url, Request(site.url, "POST", b"key=hush"), secrets=("hush",), allow_private=True)
    assert other_site.log == []


def test_a_header_stays_one_header_and_may_be_chinese(rig, site):
    site["/"] = "ok"
    rig.get(site.url, headers={"X-City": "郑州\n", "user-agent": "mine"})
    assert site.log[0].headers["X-City"].encode("latin-1").decode() == "郑州"
    assert site.log[0].headers.get_all("User-Agent") == ["mine"]
    assert "hush" not in str(rig.fault(site.url, headers={"X-Key": "hush\r\nX-More: 1"}))
    assert len(site.log) == 1


def test_secrets_are_scrubbed_from_messages(rig, dns):
    assert "hush" not in str(rig.fault("http://hush.test/", secrets=("hush",)))


def test_retry_after_holds_the_host_for_queued_requests_and_later_runs(rig, site, other_site, later):
    site["/a"], site["/b"], other_site["/"] = Reply(status=429, headers={"Retry-After": "600"}), "ok", "ok"
    first, queued = rig.finish(rig.steps(site.url + "/a"), rig.steps(site.url + "/b"))
    assert first.retry_at == pytest.approx(time.time() + 600, abs=60)
    assert (type(queued), queued.retry_at, rig.turns[-1]) == (Held, first.retry_at, ("127.0.0.1", 0))
    rig.restart()
    assert isinstance(rig.fault(site.url + "/b", obey=True), Held)
    assert rig.get(other_site.url).body == b"ok"
    assert len(site.log) == 1
    later(601)
    assert rig.get(site.url + "/b").body == b"ok"


def test_a_hold_set_by_another_machine_while_we_queued_is_kept(rig, site):
    steps = rig.steps(site.url)
    host = next(steps)
    rig.table[f"hold:{host}"] = b"%d" % (time.time() + 60)
    with pytest.raises(Held):
        steps.send(lambda pause: None)
    assert site.log == []


@pytest.mark.parametrize(
    ("value", "seconds"),
    [
        ("120", 120),
        ("Sun, 06 Nov 1994 08:49:37 GMT", 37),
        ("Sunday, 06-Nov-94 08:49:37 GMT", 37),
        ("Sun Nov  6 08:49:37 1994", 37),
        ("Sun, 06 Nov 1994 08:00:00 GMT", 0),
        ("1799999999", LONGEST_HOLD),
        ("-5", 0),
        ("nan", 0),
        ("soon", 0),
    ],
)
def test_retry_after_is_read_against_the_servers_own_clock(value, seconds):
    assert retry_after({"retry-after": value, "date": "Sun, 06 Nov 1994 08:49:00 GMT"}) == seconds


def test_a_retry_date_without_the_servers_clock_is_read_against_ours():
    assert retry_after({"retry-after": formatdate(time.time() + 900, usegmt=True)}) == pytest.approx(900, abs=60)


def test_one_host_has_one_pacing_key():
    assert host_of("HTTPS://me:x@Jobs.Test:8443/a") == "jobs.test"
    assert host_of("http://Bücher.test/") == "xn--bcher-kva.test"
    assert host_of("mailto:me@jobs.test") == ""


@given(st.text().map("http://".__add__) | st.text().map("https://a.test/".__add__))
def test_any_url_is_refused_or_made_safe_to_send(url):
    try:
        target = target_of(url)
    except Unfollowable:
        return
    assert target.url.isascii() and target.url.isprintable() and " " not in target.url
    assert target_of(target.url)[:4] == target[:4]
