"""Mutated input for the parsers that we wrote: python -m bench fuzz [CPU_SECONDS_EACH] [SEED]

A finding is an error that is not one of ours, a broken promise, or work that grows as the square: one input in a
hundred is tried with a short run of it repeated 300 times, and then 3,000 times.
"""

import random
import re
import sys
import time
import traceback
from contextlib import suppress
from math import inf

from monitor import query
from monitor.model import Context, Document, MonitorError, Posting, Source
from monitor.read import kinds, xml
from monitor.read.facts import with_facts
from monitor.read.facts.pay import read_pay
from tests.pages import ITEMS, feed, listing, page

STEEP = 30  # times the cost, for ten times the repeats
MEASURABLE = 0.1  # CPU seconds
URL = "https://example.org/news"
ODDITIES = (*"\0\n\r\t\xa0\u200b\u202e\u0301ſİ²٣９½ﷺ😀招<>&\"'()*-.,:/%#$€", "9" * 400, "1e999", "&#xD800;", "http://[")
_TOKEN = re.compile(r"<[^<>]*>|\w+|.", re.DOTALL)


def try_query(text):
    parsed, posting = query.parse(text), Posting(title="Senior C++ 工程师", salary_min=9e4, salary_period="year")
    whole = Posting(title=posting.title, text=text, salary_min=9e4, salary_period="year")
    assert parsed.test(posting, unread=True) in (None, parsed.test(whole)), "more text overturned a firm answer"
    parsed.reasons(whole)


def try_pay(text):
    with_facts(Posting(title=text[:200], text=text, location=text[:80]))
    if pay := read_pay(text):
        assert 0 <= (pay.low or 0) <= (pay.high or pay.low) < inf, "not a range of money"


def read_twice(kind, text):
    document, source = Document(url=URL, body=text.encode()), Source(url=URL, timezone="UTC")
    first = kinds.read(kind, document, source, Context(now=1.8e9))
    assert all(one.title and (one.url or "http").lower().startswith("http") for one in first.postings), "a bad posting"
    again = kinds.read(
        kind, document, source, Context(now=1.9e9, learned=first.learned, seen=frozenset(first.row_hashes))
    )
    assert not again.postings, "the same document brought news"
    kinds.recognise(document, source, Context(now=1.8e9, explain=True))


def try_feed(text):
    entries, around = xml.split(text, "(?:item|entry)")
    assert "".join(a + b for a, b in zip(around, [*entries, ""], strict=True)) == text, "splitting lost text"
    read_twice("feed", text)


_DATED = [item._replace(date=date) for item, date in zip(ITEMS, ("3 days ago", "2027-01-02", "1月2日"), strict=False)]
_ROW = '<tr><td><a href="/jobs/{0}?id={0}">Engineer, grade {0}</a></td><td>Berlin</td><td>€5{0},000</td></tr>'
TARGETS = {
    "Queries": (
        try_query,
        [
            'python (remote OR berlin) -senior title:"a b*" salary>=90k',
            "-text:c++ AND NOT .net tag:x 工程师 salary<1,5",
        ],
    ),
    "Pay": (
        try_pay,
        [
            "Salary: $90,000 - $120,000.50 per year + bonus, up to £45k p.a. or from USD 25/hr",
            "Gehalt: 4.500 bis 5.200 EUR/Monat; de 35 000 € à 42 000 € par an; ₹12-18 LPA",
            "薪资：15-25K·13薪，年薪20万至30万元，月薪八千以上 月給25万円〜",
        ],
    ),
    "Feed splitting": (
        try_feed,
        [
            feed(*ITEMS[:3]).body,
            '<?xml version="1.0"?><!-- a --><feed xmlns="http://www.w3.org/2005/Atom" xml:base="/b/"><ttl>5</ttl>'
            '<link rel="next" href="?p=2"/><entry><id>1</id><title type="html"><![CDATA[<b>One</b>]]></title>'
            '<link href="a"/><updated>2027-01-02T03:04:05+08:00</updated><content>&lt;p&gt;x</content></entry></feed>',
        ],
    ),
    "List finding": (
        lambda text: read_twice("list", text),
        [
            listing(*_DATED, *ITEMS[3:6], next="?page=2"),
            page(f"<table><tr><th>Job<th>Location<th>Pay</tr>{''.join(map(_ROW.format, range(6)))}</table>"),
        ],
    ),
}


def mutated(chance, seeds):
    tokens, spare = (_TOKEN.findall(chance.choice(seeds)) for _ in range(2))
    for _ in range(chance.randint(1, 8)):
        at, start = chance.randint(0, len(tokens)), chance.randrange(len(spare))
        run = chance.choice(([], spare[start : start + chance.randint(1, 6)], [chance.choice(ODDITIES)]))
        tokens[at : at + chance.choice((0, 0, 1, 4))] = run
    return tokens


def trial(attempt, text, findings):
    """CPU seconds. Of the inputs that fail in one place, the shortest is kept."""
    began = time.process_time()
    try:
        with suppress(MonitorError):
            attempt(text)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        found = f"{type(error).__name__} at {place.filename}:{place.lineno}"
        findings[found] = min(findings.get(found, text), text, key=len)
    return time.process_time() - began


def stretch(attempt, tokens, chance, findings):
    at = chance.randint(0, len(tokens))
    before, after = "".join(tokens[:at]), "".join(tokens[at:])
    run = after[chance.randint(0, 1) : chance.choice((2, 3, 6, 40))]
    small, large = (trial(attempt, before + run * times + after, findings) for times in (300, 3000))
    if large > max(MEASURABLE, STEEP * small):
        findings[f"{small:.3f} s, then {large:.2f} s, with {run!r} repeated after"] = before


def main(seconds=30, seed=0):
    print("| Parser | Inputs | Findings |\n|---|---|---|")
    failed = False
    for name, (attempt, seeds) in TARGETS.items():
        chance, findings, tried, end = random.Random(seed), {}, 0, time.process_time() + seconds
        while time.process_time() < end:
            tokens, tried = mutated(chance, seeds), tried + 1
            trial(attempt, "".join(tokens), findings)
            if tried % 100 == 0:
                stretch(attempt, tokens, chance, findings)
        print(f"| {name} | {tried:,} | {len(findings)} |", flush=True)
        for found, text in findings.items():
            print(found, repr(text[-1500:]), file=sys.stderr)
        failed |= bool(findings)
    return failed


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
