"""Score and time the list reader on a folder of labelled pages: python bench/lists.py CORPUS [--part held-out].

CORPUS holds listings/NAME.{html,json} and list-histories/NAME/sequence.json. Pages of other kinds, where it has
them, show how often a single page is taken for a list. Every third case, by name, is held out.
"""

import argparse
import gzip
import json
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from pathlib import Path
from statistics import mean, median
from urllib.parse import unquote, urlsplit

from lxml import etree

from monitor.model import Context, Document, Reading, Source, SourceError
from monitor.read import html
from monitor.read.lists import as_list, read_list

NOW = 1.8e9
PARTS = {"tuning": (0, 1), "held-out": (2,), "all": (0, 1, 2)}
ODD_ROWS = (("/series/zebras", "Zebra keeper wanted at the zoo"), ("https://zoo.example/z", "Zebra keeper"))


def address(url: str | None) -> str:
    parts = urlsplit(url or "")
    query = sorted(pair for pair in unquote(parts.query).split("&") if pair and not pair.startswith("utm_"))
    return f"{parts.netloc.lower().removeprefix('www.')}{unquote(parts.path).rstrip('/')}?{'&'.join(query)}"


def same_title(found: str, labelled: str) -> bool:
    a, b = ("".join(title.split()).casefold() for title in (found, labelled))
    return (a in b or b in a) and len(b) / 2 <= len(a) <= len(b) * 2


def cases(paths: Iterable[Path], part: str) -> Iterator[tuple[Path, dict]]:
    for number, path in enumerate(sorted(paths)):
        if number % 3 in PARTS[part]:
            yield path, json.loads(path.read_text(encoding="utf-8"))


def saved(path: Path, url: str, charset: str | None = None) -> Document:
    body = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    charset = charset or ("utf-8" if body.decode(errors="ignore").encode() == body else "")
    return Document(url=url, body=body, headers={"content-type": f"text/html; charset={charset}"})


def attempt(reader: Callable[..., Reading | None], document: Document, learned: bytes = b"") -> Reading | None:
    try:
        return reader(document, Source(url=document.url), Context(now=NOW, learned=learned))
    except SourceError:
        return None


def milliseconds(work: Callable[[], object], repeats: int) -> float:
    def once() -> float:
        start = time.process_time()
        work()
        return (time.process_time() - start) * 1000

    return median(once() for _ in range(repeats))


def listings(corpus: Path, part: str) -> None:
    scores, recognised, titles, times = [], [], [], []
    for path, gold in cases(corpus.glob("listings/*.json"), part):
        document = saved(path.with_suffix(".html"), gold["url"], gold["charset"])
        start = time.process_time()
        reading = attempt(as_list, document)
        if 50_000 <= len(document.body) <= 200_000:
            times.append((time.process_time() - start) * 1000)
        recognised.append(reading is not None)
        reading = reading or attempt(read_list, document) or Reading(kind="list")
        number = {
            address(u): n for n, item in enumerate(gold["items"]) for u in (item["url"], *item.get("alt_urls", ()))
        }
        found = {address(posting.url): posting.title for posting in reading.postings}
        hits = {number[url]: title for url, title in found.items() if url in number}
        wrong = found.keys() - number.keys() - set(map(address, gold["optional"]))
        scores.append(2 * len(hits) / (len(hits) + len(wrong) + len(gold["items"])))
        right = [same_title(title, gold["items"][n].get("title", title)) for n, title in hits.items()]
        titles += right
        if scores[-1] < 0.97 or not recognised[-1] or not all(right):
            counts = f"{len(hits)}/{len(gold['items'])} found, {len(wrong)} wrong, {sum(right)} titles"
            print(f"  {path.stem}: {counts}{'' if recognised[-1] else ', not seen as a list'}")
    shares = f"seen as lists {mean(recognised):.0%}, titles {mean(titles):.1%}"
    print(f"{len(scores)} listings: F1 {mean(scores):.3f}, {shares}")
    print(f"first reading of the {len(times)} pages of 50 to 200 KB: median {median(times):.1f} ms")


def histories(corpus: Path, part: str) -> None:
    """New means a URL not seen before: this scores the reader alone, without the product's rules of identity."""
    precisions, recalls = [], []
    for path, sequence in cases(corpus.glob("list-histories/*/sequence.json"), part):
        learned, known, labelled = b"", set(), set()
        new = right = wrong = 0
        for n, step in enumerate(sequence["steps"]):
            reading = attempt(read_list, saved(path.parent / step["file"], sequence["url"]), learned)
            learned = reading.learned if reading else learned
            told = {address(posting.url) for posting in (reading.postings if reading else ())} - known
            items, optional, renamed = (
                set(map(address, step.get(key, ()))) for key in ("items", "optional", "renamed_from")
            )
            if n:
                fresh = items - labelled - renamed
                new, right, wrong = new + len(fresh), right + len(told & fresh), wrong + len(told - fresh - optional)
            known |= told
            labelled |= items | optional
        precisions.append(right / max(right + wrong, 1))
        recalls.append(right / max(new, 1))
        print(f"  {path.parent.name}: {right}/{new} new postings told, {wrong} false alerts")
    print(f"{len(recalls)} histories: alert precision {mean(precisions):.3f}, recall {mean(recalls):.3f}")


def stability(corpus: Path, part: str) -> None:
    """Copy a middle row under a new title and URL, or remove it: only those should differ."""
    outcomes: Counter[str] = Counter()
    for path, gold in cases(corpus.glob("listings/*.json"), part):
        document = saved(path.with_suffix(".html"), gold["url"], gold["charset"])
        root = html.parse(document)
        before = reread(root, document.url)
        known = {posting.url for posting in before.postings}
        base = html.base_url(root, document)
        urls = {link: html.absolute(base, link.get("href", "")) for link in root.iter("a")}
        middle = before.postings[len(before.postings) // 2] if len(known) >= 3 else None
        own = [link for link in urls if middle and urls[link] == middle.url]
        if not own:
            continue
        row = max(own, key=lambda link: len(html.text_of(link)))
        while (known - {middle.url}).isdisjoint(map(urls.get, row.getparent().iter("a"))):
            row = row.getparent()
        for url, title in ODD_ROWS:
            row.addprevious(copy := deepcopy(row))
            for original, element in zip(row.iter(), copy.iter(), strict=True):
                if original in own:
                    element.set("href", url)
                if len(text := " ".join((element.text or "").split())) > 3 and text[:8] in middle.title:
                    element.text = title
            found = {posting.url for posting in reread(root, document.url, before.learned).postings}
            outcomes.update(added=1, found=html.absolute(base, url) in found, disturbed=len(found ^ known) > 1)
            copy.getparent().remove(copy)
        row.getparent().remove(row)
        found = {posting.url for posting in reread(root, document.url, before.learned).postings}
        outcomes.update(removed=1, disturbed=bool((found ^ known) - {middle.url}))
    print(
        "odd rows: {found} of {added} found; with {removed} removals, {disturbed} disturbed others".format_map(outcomes)
    )


def reread(root: html.Element, url: str, learned: bytes = b"") -> Reading:
    body = etree.tostring(root, method="html", encoding="utf-8")
    document = Document(url=url, body=body, headers={"content-type": "text/html; charset=utf-8"})
    return attempt(read_list, document, learned) or Reading(kind="list")


def single_pages(corpus: Path, part: str) -> None:
    documents = {}
    for path, gold in cases([*corpus.glob("articles*/*.expect.json"), *corpus.glob("job-pages/*.expect.json")], part):
        stem = path.name.removesuffix(".expect.json")
        file = path.with_name(stem if stem.endswith(".html") else f"{stem}.html.gz")
        documents[stem] = saved(file, gold.get("url") or "https://example.org/")
    for path, sequence in cases(corpus.glob("page-histories/*/sequence.json"), part):
        documents[path.parent.name] = saved(path.parent / sequence["steps"][0]["file"], sequence["url"])
    mistaken = [name for name, document in documents.items() if attempt(as_list, document)]
    print(f"{len(documents)} single pages: {len(mistaken)} taken for lists {mistaken}")


def noisy_page(visit: int, first: int = 0) -> Document:
    """94 KB and 30 rows, with a fresh token, relative times and advert at each visit."""
    menu = "".join(f'<li class="menu-item"><a href="/section/{n}">Section {n}</a></li>' for n in range(150))
    rows = "".join(
        f'<article class="card"><div class="image"><img src="/i/{n}.jpg" alt=""></div><h2><a href="/news/{9000 - n}">'
        f"Council approves plan number {n} for the harbour</a></h2>"
        f'<div class="meta"><span>{n + visit + 2} minutes ago</span> '
        f'<a href="/tag/{n % 5}">Topic {n % 5}</a></div>'
        f"<p>{'Work on the quay starts in spring, and lasts a year. ' * 6}</p></article>"
        for n in range(first, first + 30)
    )
    head = f'<title>News</title><meta name="csrf" content="{visit * 104729:x}"><style>{".a{color:red}" * 2400}</style>'
    advert = f'<div class="ad"><a href="https://ads.example/{visit}">Offer number {visit} of the day</a></div>'
    body = f"<header><nav><ul>{menu}</ul></nav></header><main>{advert}{rows}</main><script>{'var a=1;' * 4500}</script>"
    markup = f"<!doctype html><html><head>{head}</head><body>{body}</body></html>"
    return Document(
        url="https://example.org/news", body=markup.encode(), headers={"content-type": "text/html; charset=utf-8"}
    )


def rereading() -> None:
    first, noise, changed = noisy_page(0), noisy_page(1), noisy_page(2, first=-1)
    source, fresh = Source(url=first.url), Context(now=NOW)
    reading = read_list(first, source, fresh)
    known = Context(now=NOW, learned=reading.learned, seen=frozenset(reading.row_hashes))
    print(f"a made-up page of {len(first.body) // 1000} KB, of which {len(reading.learned)} bytes are remembered:")
    for name, document, context in (
        ("first", first, fresh),
        ("only noise", noise, known),
        ("a new row", changed, known),
    ):
        print(f"  {name}: {milliseconds(lambda: read_list(document, source, context), 100):.2f} ms")  # noqa: B023


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="?")
    parser.add_argument("--part", choices=PARTS, default="all")
    arguments = parser.parse_args()
    rereading()
    for measure in (listings, stability, histories, single_pages) if arguments.corpus else ():
        measure(arguments.corpus, arguments.part)
