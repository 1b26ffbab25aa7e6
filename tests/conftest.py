import os
import time
from contextlib import closing
from datetime import timedelta

import pytest
from hypothesis import settings

from tests.app import App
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


@pytest.fixture
def app(tmp_path):
    return App(tmp_path)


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
