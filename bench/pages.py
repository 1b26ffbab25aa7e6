"""Replay labelled page histories through the page reader and comparison.

FOLDER holds a folder per site, with its snapshots and a sequence.json that labels each step "changed", "noise"
or "either". Only the watched page is replayed, so there is no evidence from the site's other pages.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import median

from monitor.compare.page import Version, compare_page
from monitor.compare.panels import Looks
from monitor.model import HOUR, Context, Document, Source, SourceError
from monitor.read.page import read_page

CHECKS_PER_SNAPSHOT = 2


def replay(sequence: Path, costs: list[tuple[float, float]], verbose: bool) -> Counter[str]:
    history = json.loads(sequence.read_text(encoding="utf-8"))
    source = Source(url="https://example.org/page", kind="page")
    tally: Counter[str] = Counter()
    stored: Version | None = None
    learned = state = b""
    for number, step in enumerate(history["steps"]):
        document = saved_page(source.url, (sequence.parent / step["file"]).read_bytes())
        diff = fault = ""
        for check in range(number * CHECKS_PER_SNAPSHOT, (number + 1) * CHECKS_PER_SNAPSHOT):
            start = time.process_time()
            try:
                reading = read_page(document, source, Context(now=check * HOUR, learned=learned))
            except SourceError as error:
                fault = str(error)
                break
            read, version = time.process_time(), Version(reading.blocks, check * HOUR)
            verdict = compare_page(stored or version, version, source, state, check, Looks([reading.blocks], []))
            costs.append((read - start, time.process_time() - read))
            learned, state = reading.learned, verdict.state
            if stored is None or verdict.diff:
                stored, diff = version, diff + (verdict.diff or "")
            if not verdict.pending:
                break
        tally.update(outcomes := judged(step, diff))
        if verbose and (fault or outcomes["false"] or outcomes["changed"] > outcomes["shown"]):
            print(f"{sequence.parent.name}/{step['file']} ({step['label']}: {step['why']}) {fault}\n{diff[:600]}\n")
    return tally


def saved_page(url: str, body: bytes) -> Document:
    charset = "; charset=utf-8" if body.decode(errors="ignore").encode() == body else ""
    return Document(url=url, body=body, headers={"content-type": f"text/html{charset}"})


def judged(step: dict[str, str], diff: str) -> Counter[str]:
    if step["label"] != "changed":
        return Counter({str(step["label"]): 1, "false": int(step["label"] == "noise" and bool(diff))})
    squeezed = "".join(diff.casefold().split())
    shown = bool(diff) and all(word in squeezed for word in re.findall(r"\w+", step["must_mention"].casefold()))
    return Counter(changed=1, missed=int(not diff), shown=int(shown))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="show each wrong step")
    args = parser.parse_args()
    sites = sorted(args.folder.glob("*/sequence.json"))
    costs: list[tuple[float, float]] = []
    t = sum((replay(site, costs, args.verbose) for site in sites), Counter[str]())
    print(
        f"{len(sites)} sites: false alerts {t['false']}/{t['noise']}, "
        f"missed {t['missed']}/{t['changed']}, edit shown {t['shown']}/{t['changed']}"
    )
    reading, comparing = (median(column) * 1000 for column in zip(*costs, strict=True))
    print(f"median CPU for a snapshot: {reading:.1f} ms to read, {comparing:.2f} ms to compare")


if __name__ == "__main__":
    main()
