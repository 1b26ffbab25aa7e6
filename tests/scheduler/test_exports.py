import socket
import subprocess
from datetime import UTC, datetime, timedelta

import openpyxl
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
    later(minutes=15)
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


def test_a_weekly_sheet_holds_each_new_posting_once_under_a_dated_name(app, site, later):
    def sheets():
        books = (openpyxl.load_workbook(path) for path in sorted(app.folder.glob("jobs-2*.xlsx")))
        return [list(book.active.values) for book in books]

    weekly = f"{datetime.now(UTC) + timedelta(days=1):%a %H:%M}"
    export = {"to": "jobs-{today}.xlsx", "every": weekly, "since": "last", "fold": True}
    app.settings |= {"export": [export], "timezone": "UTC", "language": "zh"}
    app.run()
    site["/feed"] = feed(B, A)
    app.run()
    assert sheets() == []
    later(days=1, minutes=1)
    app.run()
    site["/feed"] = feed(C, B, A)
    app.run()
    later(days=9)
    app.run()
    assert [[row[0] for row in sheet] for sheet in sheets()] == [["标题", B.title], ["标题", C.title]]
    assert all(None not in row for sheet in sheets() for row in sheet)


def test_a_second_export_of_one_day_keeps_the_first_one_s_postings(app, site, later):
    zone = "Asia/Tokyo" if datetime.now(UTC).hour == 23 else "UTC"
    export = {"to": "{today}.txt", "every": "1m", "since": "last", "columns": ["title"]}
    app.settings |= {"export": [export], "timezone": zone}
    for items in ((A,), (B, A), (C, B, A)):
        site["/feed"] = feed(*items)
        app.run()
        later(minutes=1)
    assert [path.read_text() for path in app.folder.glob("2*.txt")] == [f"{C.title}\n\n{B.title}\n\n"]
