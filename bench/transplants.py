"""Plant noise and real edits in saved pages, and count the wrong verdicts: python bench/transplants.py PAGE...

A page is used if it has a run of paragraphs to plant beside. Menus are found here, without the reader's help.
"""

import argparse
import gzip
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from lxml.html import fragment_fromstring

from monitor.blocks import MARGIN
from monitor.compare.page import page_diff
from monitor.model import Block, Document
from monitor.read import html
from monitor.read.html import Element, text_of
from monitor.read.page.layout import Layout
from monitor.read.page.margins import margins
from monitor.read.page.signs import is_widget

# Each is planted at a named spot. Noise must not alert, and an edit must show ZED in the diff.
NOISE = {
    "event banner": (
        "top",
        '<div class="x1"><p>Join us on 14 May for our biggest launch event of the year, live from London and '
        'online. <a href="/ev">Register now</a></p></div>',
    ),
    "linked offer": (
        "top",
        '<div class="x1"><a href="/ev">Black Friday: 40% off all annual plans until 30 November</a></div>',
    ),
    "banner in the header": (
        "before menu",
        '<div class="x1">New: version 2 is here. <a href="/ev">Read more</a></div>',
    ),
    "menu item": ("in menu", '<li><a href="/bf">Black Friday</a></li>'),
    "long menu item": ("in menu", '<li><a href="/bf">Office of Substance Misuse and Addiction Prevention</a></li>'),
    "button by the menu": ("after menu", "<button>Get started</button>"),
    "footer link": ("in footer", '<li><a href="/bf">Affiliates</a></li>'),
    "status badge": ("after footer", '<div class="x1">All systems operational</div>'),
    "chat bubble": (
        "bottom",
        '<div class="x1"><div>Hi there! Have a question? Chat with our team.</div><button>Start chat</button></div>',
    ),
    "consent form": (
        "bottom",
        '<div class="x1"><h2>Your privacy</h2><div>We and our partners use cookies and similar technologies to '
        'improve your experience and measure our audience. <a href="/c">Cookie policy</a></div><button>'
        "Customize</button><button>Deny</button></div>",
    ),
    "accessibility widget": ("top", '<div class="uwy userway_p1"><div>Open the accessibility menu</div></div>'),
    "translator pop-up": (
        "bottom",
        '<div id="goog-gt-tt" class="skiptranslate"><h1 class="title gray">Original text</h1><span>Contribute a '
        "better translation</span></div>",
    ),
    "translator menu": (
        "after menu",
        '<div class="skiptranslate goog-te-gadget"><select class="goog-te-combo"><option>Select Language</option>'
        '<option>Zulu</option></select>Powered by <a href="https://translate.google.com">Translate</a></div>',
    ),
    "route announcer": (
        "bottom",
        '<next-route-announcer><p aria-live="assertive" role="alert" id="__next-route-announcer__">Terms of '
        "Service | The best platform for all of your work</p></next-route-announcer>",
    ),
    "browser warning": (
        "top",
        '<div class="alert">You are using an outdated browser. Please upgrade your browser to improve your '
        "experience.</div>",
    ),
    "archive toolbar": (
        "top",
        '<div id="wm-ipp-base"><div id="wm-ipp"><a href="/web/*/x">212 captures</a><div>3 Mar 2020 - 9 Apr '
        "2021</div><table><tr><td>Feb<td>MAR<td>Apr</tr><tr><td>2019<td>2020<td>2021</table><div>The Wayback "
        "Machine - https://web.archive.org/web/2020/x</div></div></div>",
    ),
    "feedback question": (
        "last",
        '<div class="x1"><p>Was this page useful?</p><button>Yes</button><button>No</button></div>',
    ),
    "timeline": ("last", '<a class="twitter-timeline" href="https://twitter.com/x">Tweets by HealthDept</a>'),
}
EDITS = {
    "link at the start": ("first", '<p><a href="/tips">Prevention Tips ZED</a></p>'),
    "link at the end": ("last", '<p><a href="/tips">Prevention Tips ZED</a></p>'),
    "line at the start": ("first", "<p>Offices closed ZED</p>"),
    "line at the end": ("last", "<p>Offices closed ZED</p>"),
    "list after the text": ("after text", '<ul><li><a href="/tips">Prevention Tips ZED</a></li></ul>'),
    "figures in an aside": ("after text", "<aside><h3>Cases</h3><p>ZED positive: 412</p><p>Deaths: 3</p></aside>"),
    "table in a sidebar": (
        "after text",
        '<div class="sidebar"><table><tr><td>Positive ZED<td>412<tr><td>Deaths<td>3</table><ul><li><a href=/a>'
        "Guidance for schools and childcare</a><li><a href=/b>Guidance for businesses</a></ul></div>",
    ),
    "section named social": ("last", '<div class="social-distancing"><p>Keep two metres apart ZED</p></div>'),
    "section named sharing": (
        "last",
        '<div id="data-sharing"><h3>Data sharing</h3><ul><li>Processors ZED</li></ul></div>',
    ),
    "quoted tweet": ("last", '<blockquote class="twitter-tweet"><p>Offices close today ZED</p></blockquote>'),
    "figure named counter": ("last", '<div class="case-counter"><span>412 ZED</span></div>'),
    "linked alert": (
        "top",
        '<div class="alert alert-danger"><a href="/covid">State of emergency declared: all offices are closed '
        "ZED</a></div>",
    ),
    "brief alert": ("top", '<div class="site-alert">Closed today ZED</div>'),
    "alert in the header": (
        "after menu",
        '<div role="alert">There are now 412 confirmed cases in the state; offices are closed ZED</div>',
    ),
}


def blocks(root: Element) -> tuple[Block, ...]:
    layout = Layout()
    layout.add(root, is_widget)
    lines = zip(layout.lines, margins(layout, selected=False), strict=True)
    return tuple(Block(line.text, line.links, MARGIN if reason else "") for line, reason in lines if line.text)


def spots(body: Element) -> dict[str, Callable[[Element], None]]:
    paragraphs = [p for p in body.iter("p") if len(text_of(p)) > 100 and p.getparent() is not body]
    sizes = Counter[Element]()
    for paragraph in paragraphs:
        sizes[paragraph.getparent()] += len(text_of(paragraph))
    if max(sizes.values(), default=0) < 600:
        return {}
    text = sizes.most_common(1)[0][0]
    own = [p for p in paragraphs if p.getparent() is text]
    found = {"top": lambda e: body.insert(0, e), "bottom": body.append, "after text": text.addnext}
    found |= {"first": own[0].addprevious, "last": own[-1].addnext}
    if menus := [ul for ul in text.xpath("preceding::ul") if is_menu(ul)]:
        found |= {"in menu": menus[0].append, "before menu": menus[0].addprevious, "after menu": menus[0].addnext}
    legal = re.compile("privacy|terms|contact|about|impressum", re.I)
    if footers := [ul for ul in text.xpath("following::ul") if is_menu(ul) and legal.search(text_of(ul))]:
        found |= {"in footer": footers[-1].append, "after footer": footers[-1].addnext}
    return found


def is_menu(element: Element) -> bool:
    return sum(0 < len(text_of(link)) < 30 for link in element.xpath("li/a[1]")) >= 4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, nargs="+", help="HTML files, which may be gzipped")
    tried, wrong = Counter[str](), Counter[str]()
    for path in parser.parse_args().pages:
        saved = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
        root = html.parse(Document(url="https://example.org/", body=saved))
        body = root.find("body")
        where = spots(body) if body is not None else {}
        before = blocks(root)
        for name, (spot, markup) in (NOISE | EDITS).items():
            if spot in where:
                where[spot](planted := fragment_fromstring(markup))
                diff = page_diff(before, blocks(root))
                planted.getparent().remove(planted)
                tried[name] += 1
                wrong[name] += bool(diff) if name in NOISE else "ZED" not in diff
    print(f"{max(tried.values(), default=0)} pages")
    for label, names in (("false alerts", NOISE), ("missed edits", EDITS)):
        print(f"{label}: {sum(wrong[name] for name in names)}/{sum(tried[name] for name in names)}")
        print(*(f"  {name}: {wrong[name]}/{tried[name]}" for name in names if wrong[name]), sep="\n")


if __name__ == "__main__":
    main()
