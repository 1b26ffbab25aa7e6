"""A watched page for tests: read and compared in memory, the way a check does it."""

from monitor.compare.page import Version, compare_page
from monitor.compare.panels import Looks
from monitor.model import MINUTE, Context, Document, Source
from monitor.read.page import read_page

URL = "https://town.example/notice"
STORY = (
    "<h1>Archivist</h1><p>The records office keeps four centuries of maps, minutes and letters, and opens them to "
    "anyone who asks. We are looking for an archivist to lead the cataloguing of the harbour papers.</p>"
    "<p>You will describe collections, train volunteers, answer enquiries from researchers and plan the move of "
    "fragile volumes into our new cold store beside the station.</p>"
)
MENU = "<ul>" + "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Home", "About", "Events")) + "</ul>"


def page(extra="", *, before="", after="", story=STORY, holder="main"):
    return (
        f"<!doctype html><title>Town hall</title><body><nav>{MENU}</nav>{before}<{holder}>{story}{extra}</{holder}>"
        f'{after}<footer><a href="/privacy">Privacy</a></footer>'
    )


def document(body, content_type="text/html; charset=utf-8"):
    return Document(
        url=URL, body=body.encode() if isinstance(body, str) else body, headers={"content-type": content_type}
    )


class Watch:
    def __init__(self, first, content_type="text/html; charset=utf-8", **keys):
        self.source, self.content_type = Source(**{"url": URL, "kind": "page", **keys}), content_type
        self.now, self.learned, self.state, self.checks = 1_800_000_000.0, b"", b"", 0
        self.stored, self.stored_at = self.read(first).blocks, self.now

    def read(self, body, explain=False):
        context = Context(now=self.now, learned=self.learned, explain=explain)
        reading = read_page(document(body, self.content_type), self.source, context)
        self.learned = reading.learned
        return reading

    def check(self, body, after=10 * MINUTE, again=(), others=()):
        """The diff that this check alerts with, if any. `again` and `others` are what further requests would get."""
        self.now, self.checks = self.now + after, self.checks + 1
        old, new = Version(self.stored, self.stored_at), Version(self.read(body).blocks, self.now)
        plain = Context(now=self.now)
        looks = Looks(
            *([read_page(document(x), self.source, plain).blocks for x in pages] for pages in (again, others))
        )
        self.verdict = compare_page(old, new, self.source, self.state, self.checks, looks)
        self.state = self.verdict.state
        if self.verdict.diff:
            self.stored, self.stored_at = new
        return self.verdict.diff
