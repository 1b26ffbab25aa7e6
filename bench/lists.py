"""Score and time the list reader on labelled pages: python -m bench lists CORPUS [MEASURE...] [--part held-out]."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from pathlib import Path
from statistics import mean, median

from msgspec.structs import replace

from bench.list_corpus import (
    PARTS,
    Case,
    Labels,
    address,
    before_arrival,
    before_unlinked_arrival,
    load,
    same_text,
    saved,
    single_pages,
)
from monitor import urls
from monitor.model import Context, Document, Posting, Reading, Source, SourceError
from monitor.read.lists import as_list, read_list

NOW = 1.8e9
FACTS = ("title", "published", "location")
NOTHING = Reading(kind="page")


def attempt(reader, document: Document, after: Reading = NOTHING) -> Reading:
    context = Context(now=NOW, learned=after.learned, seen=frozenset(after.row_hashes))
    try:
        reading = reader(document, Source(url=document.url, timezone="UTC"), context)
    except SourceError:
        return NOTHING
    if reading is None:
        return NOTHING
    return replace(reading, postings=tuple(replace(p, url=p.url and urls.tidy(p.url)) for p in reading.postings))


def agrees(fact: str, posting: Posting, labelled: str) -> bool:
    if fact != "published":
        return same_text(getattr(posting, fact), labelled, fact == "title")
    day = posting.published and datetime.fromtimestamp(posting.published, UTC).date()
    return bool(day) and abs((day - date.fromisoformat(labelled[:10])).days) <= 1


def scored(document: Document, labels: Labels) -> dict:
    """How well a page is read at first sight."""
    reading = attempt(as_list, document)
    result, hits, wrong = {"as lists": reading is not NOTHING}, {}, set()
    for posting in (reading if result["as lists"] else attempt(read_list, document)).postings:
        if (number := labels.number(posting.url, posting.title, hits)) is not None:
            hits.setdefault(number, posting)
        elif not labels.is_optional(posting.url):
            wrong.add((posting.url, posting.title))
    result["F1"] = 2 * len(hits) / (len(hits) + len(wrong) + len(labels.items))
    for fact in FACTS:
        if right := [agrees(fact, p, labels.items[n][fact]) for n, p in hits.items() if labels.items[n].get(fact)]:
            result[fact] = mean(right)
    return result | {"found": f"{len(hits)}/{len(labels.items)} found, {len(wrong)} wrong"}


def listing(case: Case) -> dict:
    result = scored(case.document, Labels(case.gold["items"], case.gold["optional"])) | {"genre": case.genre}
    poor = [f"{key} {result[key]:.0%}" for key in (*FACTS, "as lists") if result.get(key, 1) < 0.9]
    if result["F1"] < 0.95 or poor:
        print(f"  {case.name}: {result['found']}", *poor)
    return result


def listings(cases: list[Case]) -> None:
    results = [listing(case) for case in cases if case.genre != "history"]
    genres = defaultdict(list)
    for result in results:
        genres[result["genre"]].append(result["F1"])
    print("; ".join(f"{genre} {mean(scores):.3f} on {len(scores)}" for genre, scores in sorted(genres.items())))
    figures = {key: [result[key] for result in results if key in result] for key in ("F1", "as lists", *FACTS)}
    print(f"{len(results)} listings:", ", ".join(f"{key} {mean(each):.3f}" for key, each in figures.items() if each))


def arrival(earlier: list[Reading], document: Document, labels: Labels, number: int) -> tuple[str, int]:
    """How a page's one new posting is told after the `earlier` readings, and the number of other alerts."""
    if earlier[-1] is NOTHING:
        return "vague", 0
    shared = not labels.items[number]["url"]  # postings with no link of their own may all have one form's

    def key(posting: Posting) -> str:
        return posting.title if shared else posting.url or posting.title

    known = {key(posting) for reading in earlier for posting in reading.postings}
    new = [posting for posting in attempt(read_list, document, earlier[-1]).postings if key(posting) not in known]
    if shared:
        told = any(same_text(posting.title, labels.items[number]["title"], title=False) for posting in new)
    else:
        told = any(labels.number(posting.url, posting.title) == number for posting in new)
    extra = sum(not labels.is_optional(posting.url) for posting in new) - told
    return "told" if told else "vague" if new else "silent", extra


def arrivals(cases: list[Case], cut=before_arrival) -> None:
    """One posting is cut from each page and put back. A page that is never taken for a list tells it only vaguely."""
    tally = Counter()
    for case in cases:
        if case.genre == "history" or not (made := cut(case)):
            continue
        labels = Labels(case.gold["items"], case.gold["optional"])
        outcome, extra = arrival([attempt(as_list, made[0])], made[1], labels, made[2])
        tally.update({outcome: 1, "with false alerts": extra > 0, "arrivals": 1})
        if outcome != "told" or extra > 0:
            print(f"  {case.name}: {outcome}, {extra:d} other alerts")
    print(", ".join(f"{tally[key]} {key}" for key in ("arrivals", "told", "vague", "silent", "with false alerts")))


def unlinked(cases: list[Case]) -> None:
    """As `arrivals`, for postings that have no link."""
    arrivals(cases, before_unlinked_arrival)


def snapshots(case: Case) -> Iterator[tuple[dict, Document]]:
    return ((step, saved(case.path.parent / step["file"], case.gold["url"])) for step in case.gold["steps"])


def histories(cases: list[Case]) -> None:
    """New means a URL not seen before, unless it is labelled as renamed: the rules of identity are not scored here."""
    precisions, recalls = [], []
    for case in (case for case in cases if case.genre == "history"):
        reading, known, labelled, tally = NOTHING, set(), set(), Counter()
        for number, (step, document) in enumerate(snapshots(case)):
            if (latest := attempt(read_list, document, reading)) is not NOTHING:
                reading = latest
            told = {address(posting.url) for posting in latest.postings} - known
            items, optional, renamed = (
                set(map(address, step.get(k, ()))) for k in ("items", "optional", "renamed_from")
            )
            if number:
                fresh = items - labelled - renamed
                tally.update(new=len(fresh), right=len(told & fresh), wrong=len(told - fresh - optional - renamed))
            known |= told
            labelled |= items | optional
        precisions.append(tally["right"] / max(tally["right"] + tally["wrong"], 1))
        recalls += [tally["right"] / tally["new"]] if tally["new"] else []
        if tally["wrong"] or tally["right"] < tally["new"]:
            print(f"  {case.name}: {tally['right']}/{tally['new']} new postings told, {tally['wrong']} false alerts")
    print(f"{len(precisions)} histories: alert precision {mean(precisions):.3f}, recall {mean(recalls):.3f}")


def singles(pages: Iterable[tuple[str, Document]]) -> None:
    taken = {name: attempt(as_list, document) is not NOTHING for name, document in pages}
    print(f"{len(taken)} single pages: {sum(taken.values())} taken for lists:", *filter(taken.get, taken))


def timed(document: Document, after: Reading = NOTHING) -> tuple[float, Reading]:
    context = Context(now=NOW, learned=after.learned, seen=frozenset(after.row_hashes))
    start = time.process_time()
    reading = read_list(document, Source(url=document.url, timezone="UTC"), context)
    return (time.process_time() - start) * 1000, reading


def speed(cases: list[Case]) -> None:
    """CPU time of news and job lists under 300 KB, and of the histories' successive snapshots."""
    times = defaultdict(list)
    for case in cases:
        if case.genre == "news and jobs" and len((document := case.document).body) < 300_000:
            first = attempt(read_list, document)
            times["first reading"].append(timed(document)[0])
            body = document.body.replace(b"</head>", b'<meta name="csrf" content="9f"></head>', 1)
            body = body.replace(b"</body>", b'<div><a href="/ad?c=7">Ad</a></div></body>', 1)
            times["a new token and link outside the list"].append(timed(replace(document, body=body), first)[0])
        elif case.genre == "history":
            before = NOTHING
            for _, document in snapshots(case):
                spent, reading = timed(document, before)
                if before is not NOTHING:
                    same = reading.row_hashes == before.row_hashes
                    times[f"next snapshot, {'same' if same else 'other'} rows"].append(spent)
                before = reading
    for name, spent in times.items():
        print(f"{name}: mean {mean(spent):.2f} ms, median {median(spent):.2f} ms, of {len(spent)}")


if __name__ == "__main__":
    measures = {each.__name__: each for each in (listings, arrivals, unlinked, histories, singles, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(measures))
    parser.add_argument("--part", choices=PARTS, default="all")
    arguments = parser.parse_args()
    for name in arguments.measures or measures:
        measures[name]((single_pages if name == "singles" else load)(arguments.corpus, arguments.part))
