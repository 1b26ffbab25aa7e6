import os
import time
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import settings

from tests import stores
from tests.app import App
from tests.servers import postgresql_server, postgresql_url, redis_server, redis_url  # noqa: F401
from tests.sites import Site

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=100, database=None)
settings.load_profile("seeded")


@pytest.fixture
def site():
    with closing(Site()) as served:
        yield served


@pytest.fixture
def other_site():
    with closing(Site("127.0.0.2")) as served:
        yield served


def pytest_generate_tests(metafunc):
    if "app" in metafunc.fixturenames and stores.runs_on_both(metafunc.definition):
        metafunc.parametrize("app", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def app(request, tmp_path, monkeypatch):
    app = App(tmp_path)
    if getattr(request, "param", None) == "postgresql":
        app.settings["database"] = stores.new_schema(request.getfixturevalue("postgresql_server"))
        stores.pack_results(monkeypatch)
    return app


@pytest.fixture
def later(monkeypatch):
    """Move this process's clock: `later(days=2)`."""

    def move(**span):
        clock = time.time
        monkeypatch.setattr(time, "time", lambda: clock() + timedelta(**span).total_seconds())

    return move


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs every server and the browser, so there a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", str(report.longrepr)
    return report
