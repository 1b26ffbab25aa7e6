"""Labelled list pages, split by site, and how a reading of one is judged.

A corpus holds listings/NAME.{html,json} and list-histories/NAME/sequence.json. Pages of other kinds, where it has
them, show how often a single page is taken for a list.
"""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass
from hashlib import sha1
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import lxml.html

from monitor.model import Document

PARTS = ("tuning", "held-out", "all")


@dataclass
class Case:
    path: Path
    gold: dict

    @property
    def name(self) -> str:
        return self.path.parent.name if "steps" in self.gold else self.path.stem

    @property
    def host(self) -> str:
        return urlsplit(self.gold["url"]).hostname.removeprefix("www.")

    @property
    def genre(self) -> str:
        return "history" if "steps" in self.gold else self.gold.get("genre", "news and jobs")

    @property
    def document(self) -> Document:
        return saved(self.path.with_suffix(".html"), self.gold["url"], self.gold["charset"])


def load(corpus: Path, part: str) -> list[Case]:
    """Listings and histories. Within each genre every third site is held out, in the order of their hosts' hashes."""
    paths = sorted([*corpus.glob("listings/*.json"), *corpus.glob("list-histories/*/sequence.json")], key=str)
    cases = [Case(path, json.loads(path.read_text(encoding="utf-8"))) for path in paths]
    genres = defaultdict(list)
    for host, genre in {case.host: case.genre for case in reversed(cases)}.items():
        genres[genre].append(host)
    held = {host for hosts in genres.values() for host in sorted(hosts, key=lambda h: sha1(h.encode()).digest())[2::3]}
    return [case for case in cases if part == "all" or (case.host in held) == (part == "held-out")]


def saved(path: Path, url: str, charset: str | None = None) -> Document:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    charset = charset or ("utf-8" if body.decode(errors="ignore").encode() == body else "")
    return Document(url=url, body=body, headers={"content-type": f"text/html; charset={charset}"})


def single_pages(corpus: Path, part: str) -> Iterator[tuple[str, Document]]:
    """Articles, jobs, notices and standing pages. Every third, by name, is held out."""
    patterns = (
        "articles*/*.expect.json",
        "job-pages/*.expect.json",
        "notices/*.json",
        "page-histories/*/sequence.json",
    )
    for number, path in enumerate(path for pattern in patterns for path in sorted(corpus.glob(pattern))):
        if part == "all" or (number % 3 == 2) == (part == "held-out"):
            gold = json.loads(path.read_text(encoding="utf-8"))
            stem = path.name.removesuffix(".json").removesuffix(".expect")
            names = [gold["steps"][0]["file"]] if "steps" in gold else [stem, f"{stem}.html", f"{stem}.html.gz"]
            file = next(file for name in names if (file := path.with_name(name)).exists())
            name = f"{path.parent.name}/{stem[:12]}"
            yield name, saved(file, gold.get("url") or "https://example.org/a/70512.html", gold.get("charset"))


def squeeze(text: str | None) -> str:
    return "".join((text or "").split()).casefold()


def address(url: str | None) -> str:
    """A URL without what does not tell postings apart."""
    parts = urlsplit(re.sub(r"(?i);jsessionid=[^?#]*", "", (url or "").strip()))
    query = sorted(pair for pair in unquote(parts.query).split("&") if pair and not pair.startswith("utm_"))
    return f"{parts.netloc.lower().removeprefix('www.')}{unquote(parts.path).rstrip('/')}?{'&'.join(query)}"


def same_text(found: str | None, labelled: str, title: bool = True) -> bool:
    ours, theirs = squeeze(found), squeeze(labelled)
    close = not title or len(theirs) / 2 <= len(ours) <= len(theirs) * 2
    return bool(ours) and (ours in theirs or theirs in ours) and close


class Labels:
    """A page's labelled postings, found again by any of their links or, if they have none, by title."""

    def __init__(self, items: list[dict], optional: Iterable[str]) -> None:
        self.items = items
        links = [(address(u), n) for n, item in enumerate(items) for u in (item["url"], *item.get("alt_urls", ())) if u]
        uses = Counter(link for link, _ in set(links))
        # A form that is for all the openings tells none of them apart.
        self.links = {link: n for link, n in links if uses[link] == 1 or items[n]["url"]}
        self.optional = set(map(address, optional))
        self._by_path = defaultdict(list)
        for link in (*self.links, *self.optional):
            self._by_path[link.partition("?")[0]].append(link)

    def _labelled(self, url: str) -> str:
        """The labelled address that `url` is, or that it shortens by dropping tracking parameters."""
        path, _, query = (own := address(url)).partition("?")
        if own in self.links or own in self.optional:
            return own
        kept = set(query.split("&")) - {""}
        return next((link for link in self._by_path[path] if kept <= set(link.partition("?")[2].split("&"))), own)

    def number(self, url: str | None, title: str, taken: Iterable[int] = ()) -> int | None:
        if url and (link := self._labelled(url)) in self.links:
            return self.links[link]
        unlinked = (n for n, item in enumerate(self.items) if not item["url"] and n not in taken)
        return next((n for n in unlinked if same_text(title, self.items[n].get("title", ""))), None)

    def is_optional(self, url: str | None) -> bool:
        return bool(url) and self._labelled(url) in self.optional


def before_arrival(case: Case) -> tuple[Document, Document, int] | None:
    """The page without its first posting that can be cut out cleanly, the whole page, and that posting's number."""

    gold, whole = case.gold, _parsed(case)
    base, labels = urljoin(gold["url"], (whole.xpath("//base/@href") or [""])[0]), Labels(gold["items"], ())
    for wanted in range(min(len(labels.items), 3)):
        root, holds, links = deepcopy(whole), defaultdict(set), []
        for link in root.xpath("//a[@href]"):
            try:
                number = labels.links.get(address(urljoin(base, link.get("href").strip())))
            except ValueError:
                continue
            if number is not None:
                links += [link] * (number == wanted)
                for element in (link, *link.iterancestors()):
                    holds[element].add(number)
        if not links or len(holds[root]) < 2:
            continue
        traces = {link.get("href").strip().rstrip("/").rpartition("/")[2] for link in links}
        for row in links:
            while row.getparent() is not None and holds[row.getparent()] == {wanted}:
                row = row.getparent()
            if row.getparent() is not None:
                row.drop_tree()
        before = _written(root, case)
        if not any(len(trace) > 3 and trace.encode() in before.body for trace in traces):  # it may be in a script too
            return before, _written(whole, case), wanted
    return None


def before_unlinked_arrival(case: Case) -> tuple[Document, Document, int] | None:
    """As `before_arrival`, for the first posting that has no link. Its title goes, with any wrapper of its own."""
    items, root = case.gold["items"], _parsed(case)
    titles = [squeeze(item.get("title")) for item in items]
    wanted = next((n for n, item in enumerate(items) if not item["url"] and titles.count(titles[n]) == 1), None)
    if wanted is None or not titles[wanted]:
        return None

    def holds(element, among: list[str]) -> bool:
        return any(title and title in squeeze(element.text_content()) for title in among)

    own, others = [titles[wanted]], titles[:wanted] + titles[wanted + 1 :]
    holders = [element for element in root.body.iter("*") if holds(element, own)]
    for row in (element for element in holders if set(element).isdisjoint(holders) and not holds(element, others)):
        while others and (parent := row.getparent()) is not None and not holds(parent, others):
            row = parent
        if row.getparent() is not None and row is not root.body:
            row.drop_tree()
    return None if holds(root, own) else (_written(root, case), _written(_parsed(case), case), wanted)


def _parsed(case: Case):
    markup = case.document.body.decode(case.gold["charset"], "replace").encode()
    return lxml.html.document_fromstring(markup, lxml.html.HTMLParser(encoding="utf-8"))


def _written(root, case: Case) -> Document:
    body = b"<!doctype html>" + lxml.html.tostring(root, encoding="utf-8")
    return Document(url=case.gold["url"], body=body, headers={"content-type": "text/html; charset=utf-8"})
