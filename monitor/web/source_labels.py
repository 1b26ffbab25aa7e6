"""What the form calls each key of a source, and where it puts it. A key that is missing here shows under its name."""

from typing import NamedTuple

from monitor.kinds import KINDS
from monitor.web.language import _
from monitor.web.source_fields import FIELDS

MAIN = ("url", "name", "tags", "match")  # always in sight


class Label(NamedTuple):
    words: str
    hint: str = ""
    empty: str = ""  # what an empty field means, or an example


def sections() -> dict[str, list[str]]:
    """The folded parts of the form."""
    named = {
        _("What alerts"): "on details complete",
        _("How to read it"): "kind find items select ignore ignore_text fields paging max_pages timezone",
        _("When to check"): "every min_interval max_interval weight paused",
        _("Signing in"): "cookies headers login.url login.fields",
        _("Pages drawn by scripts"): "browser browser.wait browser.click browser.scroll",
        _("Searches and APIs"): "form body method",
        _("Crawling a whole site"): "allow deny depth budget order",
        _("Connection"): "timeout host_delay robots allow_private proxy ca_file",
    }
    parts = {title: names.split() for title, names in named.items()}
    placed = {*MAIN, *(name for names in parts.values() for name in names)}
    rest = [name for name in FIELDS if name not in placed]
    return parts | ({_("Other settings"): rest} if rest else {})


def labels() -> dict[str, Label]:
    lines, pairs, unaided = _("One on each line."), _("On each line, `name = value`."), _("Found unaided")
    duration, usual = _("Like `30m`, `2h` or `1d`."), _("As usual")
    return {name: Label(name) for name in FIELDS} | {
        "url": Label(_.pgettext("source", "Address")),
        "name": Label(_("Name")),
        "tags": Label(_("Tags"), empty=_("With commas between")),
        "match": Label(
            _("Alert only on"),
            _("A query, like `python (remote OR berlin) -senior`. What fails it is still stored."),
            _("Everything"),
        ),
        "on": Label(_("Alert when a posting is"), _("With none ticked: new postings, or a page’s changes.")),
        "details": Label(_("Read each posting’s own page"), empty=usual),
        "complete": Label(_("It lists all that is open"), _("A posting that leaves it has then closed."), usual),
        "paused": Label(_("Paused"), empty=usual),
        "kind": Label(_("Read it as"), empty=_("Whatever it is")),
        "find": Label(_("Search its site for"), empty=_("Nothing: watch this address")),
        "items": Label(_("Postings"), _("A selector that names each one."), unaided),
        "select": Label(_("Part to watch"), _("A CSS selector or an XPath."), _("The main content")),
        "ignore": Label(_("Parts to ignore"), _("A selector on each line.")),
        "ignore_text": Label(_("Text to ignore"), _("A regular expression on each line.")),
        "fields": Label(_("A posting’s fields"), pairs, "title = h3"),
        "paging": Label(_("How an API turns pages"), pairs, "page = pageNumber"),
        "max_pages": Label(_("Most pages in a check"), empty=usual),
        "timezone": Label(_("Time zone of its dates"), empty="Asia/Shanghai"),
        "every": Label(_("Check every"), duration, _("As its habits suggest")),
        "min_interval": Label(_("Shortest interval"), duration, "5m"),
        "max_interval": Label(_("Longest interval"), duration, usual),
        "weight": Label(_("Importance"), _("A source with a higher number is checked sooner."), "1"),
        "cookies": Label(_("Cookies"), _("Paste the Cookie header from your own browser."), "session=…; theme=…"),
        "headers": Label(_("Headers"), pairs, "Accept-Language = de"),
        "login.url": Label(_("Address of the login form")),
        "login.fields": Label(_("What to fill in there"), pairs, "user = …\npassword = …"),
        "browser": Label(_("Read it in a browser"), empty=_("When it needs one")),
        "browser.wait": Label(_("Wait for"), _("A selector."), ".results"),
        "browser.click": Label(_("Click on"), lines, "text=More"),
        "browser.scroll": Label(_("Times to scroll"), empty="0"),
        "form": Label(_("Values for its search form"), _("`name = value`. Repeat a name to search for each value.")),
        "body": Label(_("Request body"), _("Text, or a JSON object.")),
        "method": Label(_("Request method"), empty=usual),
        "allow": Label(_("Addresses to follow"), _("A regular expression on each line.")),
        "deny": Label(_("Addresses to skip"), _("A regular expression on each line.")),
        "depth": Label(_("Most links from the start"), empty=str(FIELDS["depth"].default)),
        "budget": Label(_("Most pages in a crawl"), empty=str(FIELDS["budget"].default)),
        "order": Label(_("Order of the first crawl"), empty=_("Most relevant first")),
        "timeout": Label(_("Time limit of a request"), empty="30s"),
        "host_delay": Label(_("Pause between requests"), empty="1s"),
        "robots": Label(_("Obey robots.txt"), _("Turn it off only with the site’s permission."), usual),
        "allow_private": Label(_("Follow links to private addresses"), empty=usual),
        "proxy": Label(_("Proxy"), _("An address, or `none`."), usual),
        "ca_file": Label(_("Certificate to trust"), _("Paste it in PEM form."), "-----BEGIN CERTIFICATE-----"),
    }


def choice_names() -> dict[str, str]:
    """What each value of a menu or a tick box is called."""
    return {name: _.pgettext("kind", kind.noun) for name, kind in KINDS.items()} | {
        "true": _("Yes"),
        "false": _("No"),
        "jobs": _("Openings"),
        "news": _("News"),
        "new": _("New"),
        "changed": _("Changed"),
        "closed": _("Closed"),
        "breadth": _("Breadth first"),
        "depth": _("Depth first"),
    }
