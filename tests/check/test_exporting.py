import socket
import subprocess

import pytest

from monitor.scheduler import exports, housekeeping
from tests.pages import A, B, C, feed, new
from tests.servers import PASSWORD
from tests.sites import until


@pytest.fixture(autouse=True)
def watched(app, site, monkeypatch):
    monkeypatch.setattr(housekeeping, "LAST_WAIT", 60)
    monkeypatch.setattr(exports, "_started", {})
    site["/feed"] = feed(A)
    app.watch(site.url + "/feed", "feed")
    yield
    for _, process in exports._started.values():
        process.kill()
        process.wait()


@pytest.fixture
def silent(app):
    """An export to a server that takes the connection and never answers."""
    pytest.importorskip("redis")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        app.settings["export"] = [{"to": f"redis://:{PASSWORD}@127.0.0.1:{server.getsockname()[1]}/0"}]
        yield server


def notices(app):
    return [(alert["type"], alert["reason"]) for alert in app.run() if alert["source"] == "monitor"]


def test_an_export_is_done_when_due_or_edited_and_not_between(app, site, later):
    app.settings["export"] = [{"to": "out/a.txt", "query": "-sauna", "columns": ["title"], "every": "2h"}]
    path = app.folder / "out" / "a.txt"
    app.run()
    site["/feed"] = feed(C, B, A)
    app.run()
    assert path.read_text() == f"{A.title}\n\n"
    app.settings["export"][0]["columns"] = ["title", "source"]
    app.run()
    assert path.read_text() == f"{C.title}\nSource: s0\n\n{A.title}\nSource: s0\n\n"
    path.unlink()
    later(hours=2)
    app.run()
    assert path.exists()


def test_a_failing_export_is_reported_once_and_so_is_its_recovery(app, later):
    app.settings["export"] = [{"to": "sources.opml"}]
    (path := app.folder / "sources.opml").mkdir()
    [(kind, reason)] = notices(app)
    assert kind == "failing" and "folder" in reason
    later(minutes=15)
    assert notices(app) == []
    path.rmdir()
    assert notices(app) == [("recovered", "")]
    assert "/feed" in path.read_text()


def test_a_hanging_export_holds_up_no_alert_and_is_reported_if_killed(app, site, silent, monkeypatch):
    monkeypatch.setattr(housekeeping, "LAST_WAIT", 0)
    app.run()
    with silent.accept()[0]:
        site["/feed"] = feed(B, A)
        assert app.news() == new(B)
        [(_, process)] = exports._started.values()
        process.kill()
        process.wait()
    assert [kind for kind, _ in notices(app)] == ["failing"]


def test_an_export_gives_up_at_its_time_limit_and_shows_no_password(app, silent, monkeypatch):
    monkeypatch.setattr(exports, "TIME_LIMIT", 0.2)
    [alert] = app.run()
    assert "did not finish" in alert["reason"] and PASSWORD not in str(alert)


def test_the_loop_exports_too(app):
    app.settings["export"] = [{"to": "a.csv"}]
    with app.spawn("run", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as loop:
        try:
            until((app.folder / "a.csv").exists)
        finally:
            loop.terminate()
    assert "title" in (app.folder / "a.csv").read_text("utf-8")
