"""Real saved lists and feeds, to be served in place of generated ones.

A folder holds `listings/NAME.html`, each with a `NAME.json` whose "selector" names its postings' titles in CSS, and
`feeds/NAME.xml` (or .rss, .atom, .rdf). Only documents in UTF-8 and of usual size are taken.
"""

import json
import re
from contextlib import suppress
from typing import NamedTuple

from cssselect import SelectorError, parse
from lxml import etree

LARGEST, FEWEST_ENTRIES = 300_000, 10
ENTRIES = "//*[name()='item' or name()='entry']"
_HOST = re.compile(rb"(https?://(?!www\.w3\.org|purl\.org|schema\.org)[\w.-]+)")


class Saved(NamedTuple):
    body: bytes
    selector: str = ""


def load(folder):
    """The documents, by kind."""
    return {"list": list(_lists(folder)), "feed": list(_feeds(folder))}


def _is_usual(body):
    return len(body) < LARGEST and body.decode(errors="ignore").encode() == body


def _lists(folder):
    for labels in sorted(folder.glob("listings/*.json")):
        selector, body = json.loads(labels.read_bytes()).get("selector"), labels.with_suffix(".html").read_bytes()
        with suppress(SelectorError):
            if selector and parse(selector) and _is_usual(body):
                yield Saved(body, selector)


def _feeds(folder):
    for path in sorted(folder.glob("feeds/*")):
        if path.suffix in (".xml", ".rss", ".atom", ".rdf") and _is_usual(body := path.read_bytes()):
            with suppress(etree.XMLSyntaxError):  # urlwatch could not read it
                if len(etree.fromstring(body).xpath(ENTRIES)) >= FEWEST_ENTRIES:
                    yield Saved(body)


def page(saved, source, token):
    """A source's own copy, whose links lead nowhere. `token` changes a tag in its head and a link at its foot."""
    body = _HOST.sub(rb"\1.s%d.invalid" % source, saved.body)
    body = body.replace(b"</title>", b"</title><!-- built %s -->" % token, 1)
    if not saved.selector:
        return body
    body = body.replace(b"</head>", b'<meta name="csrf-token" content="%s"></head>' % token, 1)
    return body.replace(b"</body>", b'<div><a href="/offer?c=%s">Offer</a></div></body>' % token, 1)
