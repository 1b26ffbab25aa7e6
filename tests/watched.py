"""A watched page for tests: read and compared in memory, the way a check does it."""

from monitor.compare.page import compare_page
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
        self.source, self.content_type = Source(url=URL, kind="page", **keys), content_type
        self.now, self.learned, self.memory = 1_800_000_000.0, b"", b""
        self.stored = self.read(first).blocks

    def read(self, body, explain=False):
        context = Context(now=self.now, learned=self.learned, explain=explain)
        reading = read_page(document(body, self.content_type), self.source, context)
        self.learned = reading.learned
        return reading

    def check(self, body, after=10 * MINUTE):
        """The diff that this check alerts with, if any."""
        self.now += after
        blocks = self.read(body).blocks
        self.verdict = compare_page(self.stored, blocks, self.memory, self.now)
        self.memory = self.verdict.memory
        if self.verdict.diff:
            self.stored = blocks
        return self.verdict.diff
