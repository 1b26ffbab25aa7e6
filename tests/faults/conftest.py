import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from monitor.cli import main
from tests.pages import ITEMS, feed
from tests.sites import Site, until


class Watch:
    """A feed that has had its baseline, and a webhook that is told of it."""

    def __init__(self, app, site, inbox):
        self.app, self.inbox = app, inbox
        self.stories = [item._replace(link=site.url + item.link) for item in ITEMS]
        self.items, self.processes = self.stories[:1], []
        site["/feed"], inbox["/hook"] = lambda asked: feed(*self.items[::-1]), ""
        self.source = app.watch(site.url + "/feed", "feed", every="1s")
        app.notify.append({"webhook": inbox.url + "/hook"})
        app.run()

    def publish(self):
        self.items.append(self.stories[len(self.items)])

    def spawn(self, *options, first=""):
        """`monitor run` as a process, after a line of Python. It logs to a pipe, which no full disk can stop."""
        self.app.write()
        code = f"{first}\nimport monitor.__main__"
        command = [sys.executable, "-c", code, "--config", self.app.config, "run", *options]
        self.processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True))
        return self.processes[-1]

    def kill(self):
        while self.processes:
            with self.processes.pop() as process:
                process.kill()

    def told(self, kind):
        alerts = (json.loads(asked.body) for asked in self.inbox.asked("/hook"))
        return [alert for alert in alerts if alert["type"] == kind]

    def await_news(self, patience=30):
        until(lambda: len(self.told("new")) >= len(self.items) - 1, patience)

    def assert_whole(self):
        """After one more run the store is sound, and each posting has been told once.

        An alert that was on its way at a kill may come again, with the same id.
        """
        killed = bool(self.processes)
        self.kill()
        self.app.run()
        told = [(alert["title"], int(alert["id"])) for alert in self.told("new")]
        stored = self.app.sql("select title, id from events where type = 'new' order by title")
        assert sorted(set(told) if killed else told) == stored
        assert [title for title, _ in stored] == sorted(item.title for item in self.items[1:])
        assert self.app.sql("select count(*) from postings where source = 's0'") == [(len(self.items),)]
        assert self.app.sql("pragma integrity_check") == [("ok",)]


@pytest.fixture
def watch(app, site):
    with closing(Site()) as inbox:
        watching = Watch(app, site, inbox)
        yield watching
        watching.kill()


@pytest.fixture
def looping(app, monkeypatch):
    """`with looping():` has `monitor run` going in this process, where a test can move its clock or cut its network.

    It gives a future of the exit status, which is None for a clean stop.
    """

    @contextmanager
    def run():
        stop = threading.Event()
        monkeypatch.setattr("monitor.scheduler.loop.TICK", 0.05)
        monkeypatch.setattr("monitor.scheduler.loop.STORE_RETRY", 0.05)
        app.write()
        with monkeypatch.context() as patch, ThreadPoolExecutor() as pool:
            patch.setattr("monitor.cli.run.stop_on_signal", lambda: stop)  # a later run must not find it set
            status = pool.submit(main, ["--config", str(app.config), "run"], standalone_mode=False)
            try:
                yield status
            finally:
                stop.set()
        status.result()

    return run
