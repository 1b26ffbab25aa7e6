import re
import socket

import pytest

from monitor.web import signin
from tests.web.postings import publish

PASSWORD = "correct horse 马"
FOR_PROGRAMS = ("/api/postings", "/api/events", "/api/sources", "/feed.atom", "/metrics")
CHANGES = ["/marks", "/add", "/add/save", "/signin", "/signout"]
CHANGES += [f"/sources/1/{action}" for action in ("check", "pause", "resume", "edit", "remove")]
CHANGES += [f"/channels/{action}" for action in ("add", "edit", "remove", "test", "retry", "drop", "move")]
CHANGES += ["/marks/all", "/marks/undo", "/topics", "/postings/1/application"]


@pytest.fixture
def locked(web, app):
    app.settings["password"] = PASSWORD
    return web


@pytest.mark.parametrize(
    "options", [("--host", "0.0.0.0"), ("--host", "::"), ("--host", ""), ("--allow-host", "monitor.test")]
)
def test_it_refuses_to_be_reachable_by_others_without_a_password(app, options, monkeypatch):
    monkeypatch.setattr(socket, "create_server", lambda *args, **keys: pytest.fail("it began to listen"))
    assert "needs a password" in app("serve", *options, status=2).stderr


def test_a_port_in_use_is_explained(app):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in app("serve", "--port", taken.getsockname()[1], status=1).stderr


def test_only_this_machines_own_names_are_answered(web):
    hosts = {"localhost:80": 200, "[::1]:8": 200, "127.0.0.1": 200, "LOCALHOST.": 200}
    hosts |= dict.fromkeys(("other.test", "127.0.0.1.other.test", "localhost@other.test", "192.0.2.1", ""), 400)
    assert {host: web.ask("/sources", headers={"Host": host}).status_code for host in hosts} == hosts


def test_a_proxys_name_is_answered_once_allowed_and_its_tls_is_heeded(locked):
    locked.start(names=["Monitor.test"])
    reply = locked.ask("/signin", headers={"Host": "monitor.test", "X-Forwarded-Proto": "https"})
    assert reply.status_code == 200
    assert {"Secure", "HttpOnly", "SameSite=Lax"} <= set(reply.headers["Set-Cookie"].split("; "))
    assert locked.ask("/signin", headers={"Host": "other.test"}).status_code == 400


def test_every_change_needs_the_token_and_our_own_page(web, app, site):
    publish(app, site)
    before = app.config.read_bytes()
    assert {web.ask(path, "POST", data={"csrf": ""}).status_code for path in CHANGES} == {403}
    token = web.token()
    for form, fetched in (({}, "same-origin"), ({"csrf": "错"}, "same-origin"), ({"csrf": token}, "same-site")):
        replies = [web.ask(path, "POST", data=form, headers={"Sec-Fetch-Site": fetched}) for path in CHANGES]
        assert {reply.status_code for reply in replies} == {403}
    assert app.config.read_bytes() == before


def test_every_reply_carries_the_policy_and_names_no_other_host_to_load_from(web):
    for path in ("/add", "/nothing", "/api/sources", "/static/base.css", "/static/pages.css", "/static/app.js"):
        reply = web.ask(path)
        policy = reply.headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
        assert not re.search(r"""(src=|href=|url\()["']?(https?:)?//""", reply.text)


def test_a_form_returns_only_to_our_own_pages(web):
    for back in ("//other.test", "/\\other.test", "https://other.test", "/\t/other.test", "/\r\nX: y"):
        form = {"csrf": web.token(), "mark": "read", "back": back}
        assert web.ask("/marks", "POST", data=form, allow_redirects=False).headers["Location"] == "/"


def test_with_a_password_people_sign_in_and_come_back_to_where_they_were(locked):
    form = locked.get("/sources?state=ok")
    assert form.path.startswith("/signin")
    back = form.root.cssselect("[name=back]")[0].value
    assert "not the password" in locked.post("/signin", 403, password="wrong", back=back).text
    assert locked.post("/channels/drop").path == "/signin"
    assert locked.post("/signin", password=PASSWORD, back=back).path == "/sources?state=ok"
    assert locked.ask("/api/sources").status_code == 200
    locked.post("/signout")
    assert locked.get("/postings.xlsx").path.startswith("/signin")


def test_programs_send_the_password_in_a_header_and_may_only_read(web, app):
    app.settings["password"] = "s3cret-for-programs"
    for path in FOR_PROGRAMS:
        refused = web.ask(path)
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")
        assert web.ask(path, auth=("anyone", "s3cret-for-programs")).status_code == 200
        assert web.ask(path, headers={"Authorization": "Bearer s3cret-for-programs"}).status_code == 200
        assert web.ask(path, auth=("anyone", "wrong")).status_code == 401
    assert web.ask("/sources", auth=("anyone", "s3cret-for-programs"), allow_redirects=False).status_code == 303
    assert "problems" in web.ask("/healthz").json()


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_bearer_token_may_hold_any_character(web, app, encoding):
    app.settings["password"] = "pä=ss, word"
    for token, status in {"pä=ss, word": 200, "pä=ss": 401}.items():
        header = {"Authorization": f"Bearer {token}".encode(encoding)}
        assert web.ask("/api/sources", headers=header).status_code == status


def test_guessing_is_slowed_down(locked):
    statuses = [locked.ask("/metrics", auth=("", "guess")).status_code for _ in range(signin.GUESSES + 1)]
    assert statuses == [401] * signin.GUESSES + [429]
    locked.post("/signin", 429, password=PASSWORD)


def test_signing_out_ends_that_session_on_the_server_and_no_other(locked):
    cookies = []
    for _ in range(2):
        locked.session.cookies.clear()
        locked.post("/signin", password=PASSWORD)
        cookies.append(locked.session.cookies.copy())
    locked.post("/signout")
    locked.start()
    for kept, status in zip(cookies, (200, 401), strict=True):
        locked.session.cookies = kept
        assert locked.ask("/api/sources").status_code == status


def test_a_sign_in_outlasts_a_restart_but_not_a_new_password(locked):
    locked.post("/signin", password=PASSWORD)
    assert locked.start().get("/sources").path == "/sources"
    locked.edit_config(PASSWORD, "another password")
    assert locked.get("/sources").path.startswith("/signin")


def test_a_page_that_others_can_reach_shuts_if_its_password_is_taken_away(locked):
    locked.start(names=["monitor.test"]).edit_config("password =", "# password =")
    assert "stays shut" in locked.get("/sources", 503).text


def test_a_visitor_who_has_not_signed_in_is_told_nothing_of_the_config(locked):
    locked.start().edit_config("details", "detials")
    assert "detials" not in locked.get("/signin").html + locked.get("/nothing").html
