import pytest

from tests.fetch.club import Club
from tests.recipes.manual import recipe


@pytest.fixture
def club(app, site, monkeypatch):
    made = Club(site)
    made.notices += ["Subscriptions are due by March", "The library closes for repairs", "Minutes of the last meeting"]
    monkeypatch.setenv("SITE_PASSWORD", made.password)
    app.text = recipe("hard-to-reach.md", "notices", site)
    return made


def test_a_member_hears_of_a_notice_posted_while_the_session_had_lapsed(app, club):
    assert app.news(runs=2) == []
    assert club.attempts == 1
    club.sessions.clear()
    club.notices.append("Election of a new treasurer")
    assert app.news(runs=2) == ["new: Election of a new treasurer"]
    assert club.attempts == 2
    assert not any(b"s3cret" in file.read_bytes() for file in app.folder.rglob("*") if file.is_file())


def test_a_changed_password_is_tried_once_and_nothing_is_missed_once_it_is_corrected(app, club, monkeypatch):
    app.run()
    club.password = "another one"
    club.sessions.clear()
    club.notices.append("Election of a new treasurer")
    assert [alert["type"] for _ in range(4) for alert in app.run()] == ["failing"]
    assert club.attempts == 2
    assert "rejected the login" in app.sql("select last_error from sources")[0][0]
    monkeypatch.setenv("SITE_PASSWORD", club.password)
    assert app.news() == ["new: Election of a new treasurer"]
