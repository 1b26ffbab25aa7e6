import os

import pytest

from monitor.model import DAY, Login
from tests.fetch.club import Club
from tests.sites import Reply

SHUT = ["redirect", "status", "forbidden", "form", "guest"]


@pytest.fixture
def member(rig, site):
    """Steps that fetch the notice board, or another page, with a password."""

    def steps(password="s3cret &more", page=None, user_field="user", **keys):
        login = Login(site.url + "/login", {user_field: "me", "password": password})
        return rig.steps(site.url + "/members/notices", page and site.url + page, login=login, **keys)

    return steps


@pytest.mark.parametrize("logout", [True, False], ids=["with a logout link", "without"])
@pytest.mark.parametrize("shut", SHUT)
def test_it_logs_in_once_and_again_when_the_session_lapses(rig, site, member, shut, logout):
    club = Club(site, shut)
    club.logout = club.logout if logout else ""
    for attempts in (1, 2):
        for _ in range(2):
            assert b"Annual meeting" in rig.result(member()).body
            rig.restart()
        assert club.attempts == attempts
        club.sessions.clear()
    assert len(rig.turns) == len(site.log)


def test_the_session_is_in_a_private_file_and_the_password_nowhere(rig, site, member):
    Club(site)
    rig.result(member(obey=True))
    (file,) = (rig.folder / "logins").iterdir()
    assert "sid" in file.read_text() and "s3cret" not in file.read_text()
    assert list(rig.table) == [f"robots:{site.url}"]
    assert os.name == "nt" or (file.stat().st_mode & 0o777, file.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize("refusal", ["form", "template", "status", "redirect", "words", "silent"])
@pytest.mark.parametrize("shut", ["redirect", "forbidden", "form"])
def test_a_rejected_password_is_sent_once_until_it_changes(rig, site, member, shut, refusal):
    club = Club(site, shut, refusal)
    for _ in range(3):
        (fault,) = rig.finish(member("hunter2"))
        assert "rejected" in str(fault) and "hunter2" not in str(fault) and not fault.transient
        rig.restart()
    assert club.attempts == 1
    assert b"Annual meeting" in rig.result(member()).body


def test_deleting_the_marker_tries_the_same_password_again(rig, site, member):
    club = Club(site)
    rig.finish(member("hunter2"))
    club.password = "hunter2"
    next((rig.folder / "logins").glob("*.rejected")).unlink()
    assert b"Annual meeting" in rig.result(member("hunter2")).body


def test_a_login_that_nothing_confirms_is_tried_once_a_day(rig, site, member, later):
    club = Club(site, "guest", "silent")
    for _ in range(3):
        rig.result(member("hunter2"))
    assert club.attempts == 1
    later(DAY + 60)
    rig.result(member("hunter2"))
    assert club.attempts == 2


def test_an_outage_is_not_a_rejection(rig, site, member):
    club = Club(site, refusal="outage")
    (fault,) = rig.finish(member("hunter2"))
    assert fault.transient and "could not log in" in str(fault)
    club.password = "hunter2"
    assert b"Annual meeting" in rig.result(member("hunter2")).body


@pytest.mark.parametrize("password", ["s3cret &more", "hunter2"])
def test_sources_with_one_login_share_one_attempt(rig, site, member, password):
    club = Club(site)
    results = rig.finish(*(member(password, name=name) for name in "abc"))
    assert club.attempts == 1
    assert [isinstance(result, Exception) for result in results] == [password == "hunter2"] * 3


def test_a_posting_that_is_shut_to_members_does_not_stop_the_login(rig, site, member):
    club = Club(site)
    club.logout, site["/premium"] = "", Reply("No", 403)
    rig.result(member())
    assert [rig.finish(member(page="/premium"))[0].status for _ in range(4)] == [403] * 4
    assert club.attempts == 2
    club.sessions.clear()
    assert b"Annual meeting" in rig.result(member()).body


def test_a_misnamed_field_is_explained_before_any_password_is_sent(rig, site, member):
    club = Club(site)
    (fault,) = rig.finish(member(user_field="email"))
    assert "no field 'email'; its fields are 'user', 'password'" in str(fault)
    assert club.attempts == 0


def test_the_password_goes_to_no_other_origin(rig, site, other_site, member):
    page = Club(site).form()
    site["/login"] = page.replace('action="/login"', f'action="{other_site.url}/login"')
    assert other_site.url in str(rig.finish(member(allow_private=True))[0])
    bounce = Reply(status=307, headers={"Location": other_site.url})
    site["/login"] = lambda request: page if request.method == "GET" else bounce
    assert other_site.url in str(rig.finish(member(allow_private=True))[0])
    assert other_site.log == []


def test_the_login_form_obeys_robots_txt(rig, site, member):
    Club(site)
    site["/robots.txt"] = "User-agent: *\nDisallow: /login"
    assert "robots = false" in str(rig.finish(member(obey=True))[0])
    assert site.asked("/login") == []
