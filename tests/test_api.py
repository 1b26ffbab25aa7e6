import re
import subprocess
import sys
from pathlib import Path

import pytest

import monitor
from monitor import config as configs
from monitor.deployment import run_lock
from monitor.scheduler.lock import holding
from tests.pages import A, B, Item, feed


@pytest.fixture
def opened(app, site):
    site["/feed"] = feed(A)
    app.watch(site.url + "/feed", "feed")
    app.write()
    with monitor.Monitor(app.config) as made:
        yield made


def test_a_check_gives_each_alert_once_and_postings_can_be_searched(opened, site):
    assert opened.check() == []
    site["/feed"] = feed(B, A)
    assert opened.check() == []
    assert [(alert.type, alert.posting.title) for alert in opened.check(everything=True)] == [("new", B.title)]
    assert opened.check(everything=True) == []
    assert [found.posting.title for found in opened.postings()] == [B.title, A.title]
    assert [found.baseline for found in opened.postings("quarry", source="s0", open=True)] == [True]
    with pytest.raises(monitor.UsageError):
        list(opened.postings("(quarry"))


def test_a_check_beside_another_run_is_refused(opened, app):
    lock = run_lock(configs.load(app.config))
    assert lock.acquire()
    with holding(lock), pytest.raises(monitor.MonitorError, match="another run"):
        opened.check()


def test_the_documented_example_runs(opened, app, site, monkeypatch, capsys):
    site["/feed"] = feed(Item("Python developer", "/jobs/1"))
    monkeypatch.chdir(app.folder)
    manual = (Path(__file__).parents[1] / "docs" / "export.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1], {})
    assert "Python developer" in capsys.readouterr().out


def test_importing_the_package_loads_nothing_more():
    code = "import monitor, sys; print([name for name in sys.modules if name.startswith(('monitor.', 'msgspec'))])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
