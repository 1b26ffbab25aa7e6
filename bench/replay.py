"""Replay publication times against the planner and three other revisit rules, and compare their delays.

    python -m bench.replay                    # a generated trace
    python -m bench.replay TRACE.csv[.gz]     # columns: source, host, kind, published (Unix seconds)
    python -m bench.replay --plot delay.svg

A trace file may have a JSON file of the same name beside it, giving `start`, `end` and `warmup_days`.
"""

import argparse
import csv
import gzip
import heapq
import json
import math
import random
import statistics
import time
from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from bench.revisit_policy import Policy, Visit
from monitor.model import DAY, HOUR, MINUTE, WEEK

WINDOW, BACKLOG = 50, 20  # the most postings that a check shows, and that a source's first check shows
WARMUP_DAYS = 21
UNROUND = 1.037  # keeps a fixed interval from locking on to postings made on the hour
SHORTEST, LONGEST = 5 * MINUTE, DAY  # the bounds of the Nutch and Miniflux rules
MONDAY = 1_704_067_200

Rule = Callable[[Visit], float]  # from what a check saw, to the time of the next


class Trace(NamedTuple):
    start: float
    scored_from: float
    end: float
    sources: dict[tuple[str, str, str], list[float]]  # by name, host and kind


class Score(NamedTuple):
    requests: float  # a source a day
    delay: float  # minutes, the mean over postings
    source_delay: float  # minutes, the mean over sources


def generate(seed: int = 0) -> Trace:
    """Six weeks of newsrooms, channels with a fixed hour of release, and careers pages."""
    rng, sources = random.Random(seed), {}
    days = range(MONDAY - 4 * WEEK, MONDAY + 6 * WEEK, DAY)

    def office(per_day: float, weekend: float, noon: float, spread: float) -> list[float]:
        times = []
        for day in days:
            rate = per_day * (weekend if (day - MONDAY) % WEEK >= 5 * DAY else 1)
            passed = rng.expovariate(rate)
            while passed < 1:
                times.append(day + rng.gauss(noon, spread) * HOUR)
                passed += rng.expovariate(rate)
        return sorted(times)

    for n in range(15):
        times = office(rng.lognormvariate(2.5, 1), 0.5, rng.uniform(9, 19), 5)
        sources[f"news{n}", f"news{n}.example", "feed"] = times
        hour, chance = rng.randrange(13, 22), rng.uniform(0.1, 0.9)
        times = [day + hour * HOUR + rng.uniform(0, 30) for day in days if rng.random() < chance]
        sources[f"channel{n}", "video.example", "feed"] = times
        sources[f"careers{n}", "jobs.example", "board"] = office(rng.lognormvariate(-1.2, 0.8), 0.05, 17, 3)
    return Trace(MONDAY, MONDAY + 2 * WEEK, MONDAY + 6 * WEEK, sources)


def load(path: Path) -> Trace:
    sources = defaultdict(list)
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="", encoding="utf-8-sig") as file:
        for row in csv.DictReader(file):
            sources[row["source"], row["host"], row["kind"]].append(float(row["published"]))
    notes = path.with_name(path.name.removesuffix(".gz")).with_suffix(".json")
    span = json.loads(notes.read_text(encoding="utf-8")) if notes.exists() else {}
    start, end = span.get("start", min(map(min, sources.values()))), span.get("end", max(map(max, sources.values())))
    scored_from = start + span.get("warmup_days", WARMUP_DAYS) * DAY
    if scored_from >= end:
        raise SystemExit(f"{path} ends before its warm-up does")
    return Trace(start, scored_from, end, {key: sorted(times) for key, times in sorted(sources.items())})


def replay(trace: Trace, rule: Rule, dated: bool = True) -> Score:
    """Postings that scroll off still count toward the delay, so that missing them never pays."""
    rng = random.Random(0)
    queue = sorted((trace.start + rng.random() * DAY, key, -1) for key in trace.sources)
    delays: dict[tuple[str, str, str], list[float]] = defaultdict(list)
    requests = 0
    while queue:
        now, key, seen = heapq.heappop(queue)
        times = trace.sources[key]
        shown = bisect_right(times, now)
        fresh = times[max(seen, 0) : shown]
        delays[key] += [(now - when) / MINUTE for when in fresh if trace.scored_from <= when < trace.end]
        if now < trace.end:
            requests += now >= trace.scored_from
            fresh = fresh[-(BACKLOG if seen < 0 else WINDOW) :]
            due = rule(Visit(*key, now, len(fresh), fresh if dated else None, WINDOW))
            heapq.heappush(queue, (due, key, shown))
    return Score(
        requests * DAY / (trace.end - trace.scored_from) / len(trace.sources),
        statistics.fmean(delay for own in delays.values() for delay in own),
        statistics.fmean(statistics.fmean(own) for own in delays.values() if own),
    )


def fixed(scale: float) -> Rule:
    return lambda seen: seen.time + scale * UNROUND * HOUR


def nutch(scale: float) -> Rule:
    """Shorten the interval by a fifth after news; lengthen it after none, by a step that the scale sets."""
    intervals: dict[str, float] = {}

    def rule(seen: Visit) -> float:
        interval = intervals.get(seen.source, HOUR) * (0.8 if seen.new else 1 + 0.04 * scale)
        intervals[seen.source] = min(max(interval, SHORTEST), LONGEST)
        return seen.time + intervals[seen.source]

    return rule


def miniflux(scale: float) -> Rule:
    """The mean gap between the last week's postings, divided by a factor that the scale sets."""
    weeks: dict[str, deque[float]] = defaultdict(deque)

    def rule(seen: Visit) -> float:
        undated = [seen.time] * seen.new if seen.source in weeks else []
        week = weeks[seen.source]
        week.extend(seen.published or undated)
        while week and week[0] < seen.time - WEEK:
            week.popleft()
        gap = (week[-1] - week[0]) / (len(week) - 1) if len(week) > 1 else 0
        return seen.time + (min(max(gap * scale / 10, SHORTEST), LONGEST) if gap else LONGEST)

    return rule


RIVALS = {"Fixed interval": fixed, "Nutch's rule": nutch, "Miniflux's rule": miniflux}


def curve(trace: Trace, rival: Callable[[float], Rule], dated: bool, ours: Sequence[Score]) -> list[Score]:
    """A rival's scores, doubling its scale until they span our numbers of requests."""
    scores = [replay(trace, rival(1), dated)]
    for doubling in range(1, 9):
        if scores[0].requests > ours[0].requests:
            scores.insert(0, replay(trace, rival(2**doubling), dated))
        if scores[-1].requests < ours[-1].requests:
            scores.append(replay(trace, rival(2**-doubling), dated))
    return scores


def delay_at(scores: Sequence[Score], requests: float, measure: str) -> float:
    """Interpolated on log-log axes; nan outside the curve."""
    for low, high in pairwise(scores):
        if low.requests <= requests < high.requests:
            along = math.log(requests / low.requests) / math.log(high.requests / low.requests)
            return math.pow(getattr(low, measure), 1 - along) * math.pow(getattr(high, measure), along)
    return math.nan


def plot(curves: dict[str, list[Score]], path: Path) -> None:
    from matplotlib import pyplot, ticker

    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "monitor"})
    figure, axes = pyplot.subplots(figsize=(6.4, 4), layout="constrained")
    for (name, scores), marker in zip(curves.items(), "os^D", strict=True):
        axes.loglog([score.requests for score in scores], [score.delay for score in scores], marker=marker, label=name)
    axes.set(xlabel="Requests per source per day", ylabel="Mean delay (minutes)")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
        axis.set_major_formatter("{x:g}")
    axes.minorticks_off()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path, metadata={"Date": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trace", type=Path, nargs="?")
    parser.add_argument("--paces", type=float, nargs="+", default=[4, 2, 1, 0.5], help="in hours")
    parser.add_argument("--undated", action="store_true", help="hide the postings' dates")
    parser.add_argument("--plot", type=Path, help="draw delay against requests to this file")
    args = parser.parse_args()
    trace, dated = load(args.trace) if args.trace else generate(), not args.undated

    began = time.process_time()
    ours = [replay(trace, Policy(pace).visit, dated) for pace in sorted(args.paces, reverse=True)]
    checks = sum(score.requests for score in ours) * len(trace.sources) * (trace.end - trace.start) / DAY
    print(f"{(time.process_time() - began) / checks * 1000:.3f} ms of CPU a check, the replay's own included")
    curves = {name: curve(trace, rival, dated, ours) for name, rival in RIVALS.items()}
    for score in ours:
        print(f"{score.requests:.1f} requests a source a day: mean delay {score.delay:.1f} min")
        for name, scores in curves.items():
            by_posting = score.delay / delay_at(scores, score.requests, "delay")
            by_source = score.source_delay / delay_at(scores, score.requests, "source_delay")
            print(f"  against {name:16} {by_posting:.2f} over postings, {by_source:.2f} over sources")
    if args.plot:
        plot({"monitor": ours, **curves}, args.plot)


if __name__ == "__main__":
    main()
