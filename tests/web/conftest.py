import os
import time
from contextlib import ExitStack, closing

import lxml.html
import pytest
import requests

from monitor import config as configs
from monitor.fetch.browser import chromium_path
from monitor.store import database
from monitor.web.server import serving
from tests.web.serving import PATIENCE


class Page:
    """A reply, to be looked at as its reader would."""

    def __init__(self, reply):
        self.reply, self.html, self.path = reply, reply.text, reply.request.path_url
        self.root = lxml.html.fromstring(reply.text)

    def texts(self, selector):
        return [" ".join(found.text_content().split()) for found in self.root.cssselect(selector)]

    def link(self, words):
        return self.root.xpath("//a[normalize-space()=$words]/@href", words=words)[0]

    @property
    def titles(self):
        return self.texts(".posting h3 > a")

    @property
    def text(self):
        return self.texts("main")[0]


class Web(ExitStack):
    """The page, served on loopback from the `app` fixture's config, and one visitor. The loop is not run."""

    def __init__(self, app):
        super().__init__()
        self.app, self.url = app, None
        self.session = self.enter_context(requests.Session())
        self.session.trust_env = False
        self.session.headers["Connection"] = "close"  # a moved clock makes the server drop idle connections

    def start(self, names=()):
        self.app.write()
        self.app.text = ""  # from here on, the file is the page's to edit
        config = configs.load(self.app.config)
        db = self.enter_context(closing(database.connect(config.database)))
        self.url = self.enter_context(serving(config, db, "127.0.0.1", 0, names)).rstrip("/")
        return self

    def ask(self, path, method="GET", **options):
        return self.session.request(method, (self.url or self.start().url) + path, timeout=60, **options)

    def get(self, path, status=200, **params):
        reply = self.ask(path, params=params)
        assert reply.status_code == status, reply.text
        return Page(reply)

    def token(self):
        return self.get("/add").root.cssselect("[name=csrf]")[0].value

    def post(self, path, status=200, **form):
        reply = self.ask(path, "POST", data={"csrf": self.token()} | form)
        assert reply.status_code == status, reply.text
        return Page(reply)

    def edit_config(self, old, new):
        """As in an editor, a moment ago."""
        text = self.app.config.read_text("utf-8")
        assert old in text
        self.app.config.write_text(text.replace(old, new), "utf-8")
        os.utime(self.app.config, (time.time() - 5,) * 2)


@pytest.fixture
def web(app):
    with Web(app) as served:
        yield served


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium_path(), args=[offline, "--no-proxy-server"])


@pytest.fixture
def expect():
    return pytest.importorskip("playwright.sync_api").expect


@pytest.fixture
def page(browser):
    """Fails the test on a script error, or on anything that the content security policy blocked."""
    with browser.new_context() as context:
        opened, faults = context.new_page(), []
        opened.set_default_timeout(PATIENCE * 1000)
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
        yield opened
    assert faults == []
