"""Replay labelled page histories through the page reader and comparison: python bench/pages.py FOLDER [-v].

FOLDER holds a folder per site, with its snapshots and a sequence.json that labels each step "changed", "noise"
or "either". Every third site, in the order of their names, is held out from tuning and reported apart.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path
from statistics import median

from monitor.compare.page import compare_page
from monitor.model import HOUR, Block, Context, Document, Source, SourceError
from monitor.read.page import read_page

CHECKS_PER_SNAPSHOT = 2


def replay(sequence: Path, costs: list[tuple[float, float]], verbose: bool) -> Counter[str]:
    history = json.loads(sequence.read_text(encoding="utf-8"))
    source = Source(url=history["url"], kind="page")
    tally: Counter[str] = Counter()
    stored: tuple[Block, ...] | None = None
    learned = memory = b""
    now = 0.0
    for step in history["steps"]:
        body = (sequence.parent / step["file"]).read_bytes()
        is_utf8 = body.decode(errors="ignore").encode() == body
        headers = {"content-type": "text/html; charset=utf-8" if is_utf8 else "text/html"}
        diff = fault = ""
        for _ in range(CHECKS_PER_SNAPSHOT):
            now += HOUR
            start = time.process_time()
            try:
                document = Document(url=source.url, body=body, headers=headers)
                reading = read_page(document, source, Context(now=now, learned=learned))
            except SourceError as error:
                fault = str(error)
                break
            read = time.process_time()
            verdict = compare_page(reading.blocks if stored is None else stored, reading.blocks, memory, now)
            costs.append((read - start, time.process_time() - read))
            learned, memory = reading.learned, verdict.memory
            if stored is None or verdict.diff:
                stored, diff = reading.blocks, diff + (verdict.diff or "")
            if not verdict.unsettled:
                break
        label = step["label"]
        words = re.findall(r"\w+", step["must_mention"].casefold()) if label == "changed" else []
        shown = bool(words) and all(word in "".join(diff.casefold().split()) for word in words)
        false, missed = label == "noise" and bool(diff), label == "changed" and not diff
        tally.update({str(label): 1, "false": false, "missed": missed, "shown": shown})
        if verbose and (false or fault or (label == "changed" and not shown)):
            print(f"{sequence.parent.name}/{step['file']} ({label}: {step['why']}) {fault}\n{diff[:600]}\n")
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=("tuning", "held-out"), help="only these sites")
    parser.add_argument("-v", "--verbose", action="store_true", help="show each wrong step")
    args = parser.parse_args()
    sequences = sorted(args.folder.glob("*/sequence.json"))
    held_out = sequences[2::3]
    costs: list[tuple[float, float]] = []
    for part, sites in {"tuning": [s for s in sequences if s not in held_out], "held-out": held_out}.items():
        if args.part in (None, part):
            t = sum((replay(site, costs, args.verbose) for site in sites), Counter[str]())
            print(
                f"{part}, {len(sites)} sites: false alerts {t['false']}/{t['noise']}, "
                f"missed {t['missed']}/{t['changed']}, edit shown {t['shown']}/{t['changed']}"
            )
    reading, comparing = (median(column) * 1000 for column in zip(*costs, strict=True))
    print(f"median CPU for a snapshot: {reading:.1f} ms to read, {comparing:.2f} ms to compare")


if __name__ == "__main__":
    main()
