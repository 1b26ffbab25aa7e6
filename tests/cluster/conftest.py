import subprocess

import pytest

from tests.app import App
from tests.sites import until


@pytest.fixture
def app(tmp_path, postgresql_url):
    """On PostgreSQL, with no broker."""
    app = App(tmp_path)
    app.settings["database"] = postgresql_url
    return app


class Process:
    def __init__(self, app, log, args, **options):
        self.log = log
        with log.open("w") as output:
            self.popen = app.spawn(*args, stdout=output, stderr=subprocess.STDOUT, **options)

    @property
    def said(self):
        return self.log.read_text("utf-8")

    def says(self, text):
        until(lambda: text in self.said or self.popen.poll() is not None)
        assert text in self.said
        return self

    def kill(self):
        self.popen.kill()
        self.popen.wait()


@pytest.fixture
def start(app):
    """Start a command as a process, which ends with the test."""
    started = []

    def start(*args, **options):
        started.append(Process(app, app.folder / f"{len(started)}.log", args, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
