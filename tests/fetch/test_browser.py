import os
import signal
import socket
import threading
import time
from contextlib import closing

import pytest

from monitor.documents.html import plain
from monitor.fetch import Disallowed
from monitor.model import Browser, Login
from tests.fetch.club import Club
from tests.fetch.rig import Rig, keeping_alive, needs_browser
from tests.sites import Reply

pytestmark = needs_browser
INTRO = "<p>" + "Words that fill the page. " * 5 + "</p>"
SHOW = "const show = text => document.body.appendChild(document.createElement('li')).textContent = text;"


def page(script, body=""):
    return f"<!doctype html><body>{INTRO}{body}<script>{SHOW}{script}</script>"


def drawn(document):
    return plain(document.body.decode()).splitlines()[1:]


@pytest.fixture(scope="module")
def rig(tmp_path_factory):
    """One browser serves them all, as it serves all sources."""
    made = Rig(tmp_path_factory.mktemp("browser"))
    yield made
    made.fetcher.close()


def test_a_page_is_drawn_from_its_scripts_and_data_and_never_from_a_304(rig, site):
    script = "fetch('/old').then(r => r.text()).then(show)"
    markup = page("", '<img src="/logo.png"><iframe src="/frame"></iframe><script src="/app.js" defer></script>招聘')
    site["/"] = Reply(markup.encode("gbk"), type="text/html; charset=gbk", headers={"ETag": '"e"'})
    site["/app.js"], site["/data"] = Reply(script, type="text/javascript"), "设计师"
    site["/old"] = Reply(status=302, headers={"Location": "/data"})
    document = rig.get(site.url, render=True, etag='"e"', headers={"X-Key": "k"}, cookies={"given": "1"})
    assert (drawn(document), document.rendered, document.headers.get("etag")) == (["招聘", "设计师"], True, None)
    assert [request.path for request in site.log] == ["/", "/app.js", "/old", "/data"]
    sent = {tuple(r.headers[name] for name in ("X-Key", "Cookie", "If-None-Match")) for r in site.log}
    assert sent == {("k", "given=1", None)}


def test_steps_wait_click_and_scroll_on_the_watched_page_only(rig, site):
    script = """let n = 0;
        setTimeout(() => { show('first'); document.querySelector('li').className = 'results' }, 700);
        more.onclick = () => setTimeout(() => show('more ' + ++n), 600);
        onscroll = () => { if (n == 2) { show('scrolled'); onscroll = null } }"""
    body = '<a href="/1">More nurses</a><button id="more">More</button><div style="height: 5000px"></div>'
    site["/"], site["/1"] = page(script, body), page("show('posting')")
    steps = Browser(wait=".results", click=("text=Accept", "text=More", "text=More"), scroll=1)
    assert drawn(rig.get(site.url, render=True, browser=steps))[1:] == ["first", "more 1", "more 2", "scrolled"]
    assert drawn(rig.get(site.url, site.url + "/1", render=True, browser=steps)) == ["posting"]


@pytest.mark.parametrize(("wait", "words"), [(".absent", "did not appear"), ("li[", "not a valid selector")])
def test_a_wait_that_cannot_end_is_explained(rig, site, wait, words):
    site["/"] = page("")
    assert words in str(rig.fault(site.url, render=True, browser=Browser(wait=wait), timeout=3))


def test_a_list_whose_data_failed_is_not_passed_off_as_empty(rig, site):
    site["/"], site["/data"] = page("fetch('/data')"), Reply("down", 503)
    fault = rig.fault(site.url, render=True)
    assert (fault.status, fault.transient) == (503, True)


def test_data_that_never_comes_fails_the_check_unless_wait_says_that_the_page_is_ready(rig, site):
    over = threading.Event()
    site["/"], site["/poll"] = page("show('ready'); fetch('/poll')"), lambda request: over.wait(60) and ""
    assert "still loading" in str(rig.fault(site.url, render=True, timeout=3))
    assert drawn(rig.get(site.url, render=True, timeout=3, browser=Browser(wait="li"))) == ["ready"]
    over.set()


def test_nothing_that_a_page_does_reaches_another_private_host(rig, site, other_site, wire):
    server = wire(keeping_alive, "127.0.0.2")
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        script = """const at = 'AT', tried = f => { try { f() } catch {} };
            tried(() => new WebSocket(at.replace('http', 'ws'))); tried(() => new EventSource(at));
            tried(() => navigator.sendBeacon(at)); tried(() => open(at));
            tried(() => new Worker(URL.createObjectURL(new Blob([`fetch('${at}')`]))));
            tried(() => new SharedWorker(URL.createObjectURL(new Blob([`fetch('${at}')`]))));
            tried(() => { const peer = new RTCPeerConnection({iceServers: [{urls: 'stun:127.0.0.2:UDP'}]});
                peer.createDataChannel('x'); peer.setLocalDescription() });
            for (const url of [at, '/bounce']) fetch(url, {mode: 'no-cors'}).catch(() => show('refused'));"""
        body = '<link rel="preconnect" href="AT"><iframe src="AT"></iframe><img src="AT"><script src="AT"></script>'
        site["/"] = page(script, body).replace("AT", server.url).replace("UDP", str(udp.getsockname()[1]))
        site["/bounce"] = Reply(status=302, headers={"Location": server.url})
        assert drawn(rig.get(site.url, render=True)) == ["refused"] * 2
        udp.setblocking(False)
        with pytest.raises(BlockingIOError):
            udp.recv(1)
    assert server.connections == 0


def test_another_origin_gets_no_credentials_and_cannot_be_read_without_its_consent(rig, site, other_site):
    other_site["/shut"], other_site["/open"] = "secret", Reply("shared", headers={"Access-Control-Allow-Origin": "*"})
    ask = "fetch('%s').then(r => r.text()).then(show, () => show('refused'));"
    site["/"] = page(ask % f"{other_site.url}/shut" + ask % f"{other_site.url}/open")
    document = rig.get(site.url, render=True, allow_private=True, headers={"X-Key": "k"}, cookies={"sid": "1"})
    assert sorted(drawn(document)) == ["refused", "shared"]
    assert {(request.headers["X-Key"], request.headers["Cookie"]) for request in other_site.log} == {(None, None)}


def test_a_move_by_script_keeps_cookies_and_obeys_robots_txt_and_the_guard(rig, site, other_site):
    site["/robots.txt"] = "User-agent: *\nDisallow: /private"
    site["/"] = page("document.cookie = 'seen=1'; location = location.search.slice(1)")
    site["/next"] = lambda request: page(f"show('{request.headers['Cookie']} ' + location.hash)")
    assert drawn(rig.get(site.url + "/?/next", render=True, obey=True)) == ["seen=1"]
    assert isinstance(rig.fault(site.url + "/?/private", render=True, obey=True), Disallowed)
    assert "allow_private" in str(rig.fault(f"{site.url}/?{other_site.url}", render=True, obey=True))
    assert (site.asked("/private"), other_site.log) == ([], [])


def test_a_script_sees_the_fragment_and_the_cookies_that_its_requests_were_set(rig, site):
    site["/"] = page("show(location.hash); fetch('/a').then(() => fetch('/b')).then(r => r.text()).then(show)")
    site["/a"] = Reply("", headers={"Set-Cookie": "a=1; HttpOnly", "set-cookie": "b=2"})
    site["/b"] = lambda request: request.headers["Cookie"]
    assert drawn(rig.get(site.url + "/#/jobs", render=True)) == ["#/jobs", "a=1; b=2"]


def test_a_shell_behind_a_login_logs_in_again_when_its_data_is_refused(rig, site):
    club = Club(site, "status")
    site["/"] = page("fetch('/members/notices').then(r => r.text()).then(show)")
    login = Login(site.url + "/login", {"user": "me", "password": club.password})
    for attempts in (1, 2):
        assert b"Annual meeting" in rig.get(site.url, render=True, login=login).body
        assert club.attempts == attempts
        club.sessions.clear()


def test_a_page_that_hangs_meets_the_deadline_and_holds_no_other_thread(rig, site, other_site):
    hanging = threading.Event()
    site["/"] = page("const x = new XMLHttpRequest(); x.open('GET', '/now', false); x.send(); for (;;);")
    site["/now"], other_site["/"] = lambda request: hanging.set() or "", page("show('fine')")
    faults = []
    stuck = threading.Thread(target=lambda: faults.append(rig.fault(site.url, render=True, timeout=3)))
    stuck.start()
    assert hanging.wait(60)
    waiting = rig.steps(other_site.url, render=True)
    next(waiting)
    assert [waiting.send(lambda pause: None) for _ in range(3)] == ["127.0.0.2"] * 3
    stuck.join()
    assert "did not draw" in str(faults[0]) and faults[0].transient
    assert drawn(rig.get(other_site.url, render=True)) == ["fine"]


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_a_frozen_browser_is_killed_and_replaced(site, tmp_path, monkeypatch):
    from monitor.fetch.browser import chromium_path

    launcher = tmp_path / "chromium"
    launcher.write_text(f'#!/bin/sh\necho $$ > "{tmp_path}/pid"\nexec "{chromium_path()}" "$@"\n')
    launcher.chmod(0o700)
    monkeypatch.setenv("MONITOR_CHROMIUM", str(launcher))
    site["/"] = page("show('fine')")
    rig = Rig(tmp_path)
    with closing(rig.fetcher):
        rig.get(site.url, render=True)
        frozen = int((tmp_path / "pid").read_text())
        os.kill(frozen, signal.SIGSTOP)
        assert rig.fault(site.url, render=True, timeout=0.5).transient
        assert drawn(rig.get(site.url, render=True)) == ["fine"]
    with pytest.raises(ProcessLookupError):
        for _ in range(300):
            os.kill(frozen, 0)
            time.sleep(0.1)


def test_a_missing_browser_says_what_to_install(rig, site, monkeypatch):
    monkeypatch.setenv("MONITOR_CHROMIUM", "no-such-browser")
    assert 'pip install ".[browser]"' in str(rig.fault(site.url, render=True))
