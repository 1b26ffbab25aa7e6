"""Sources that publish on a known schedule, and a loop that checks them as the planner says."""

import heapq
import random
from bisect import bisect_right
from dataclasses import dataclass, field

from monitor.model import DAY, HOUR, WEEK, Hints, Source
from monitor.plan import Planner, Sighting

MONDAY = 1_704_067_200.0


def steady(per_day, seed=0, days=30):
    rng = random.Random(seed)
    return sorted(rng.uniform(MONDAY - 2 * WEEK, MONDAY + days * DAY) for _ in range(round(per_day * (days + 14))))


def office(per_day, seed=0):
    """Weekdays, 09:00 to 17:00."""
    times = steady(per_day * 4.2, seed)
    return [time for time in times if (time - MONDAY) % WEEK < 5 * DAY and 9 <= time % DAY / HOUR < 17]


@dataclass
class Site:
    source: Source
    times: list[float]
    host: str
    dated: bool = True
    window: int = 0
    hints: Hints = field(default_factory=Hints)
    state: bytes = b""
    due: float = 0.0
    shown: int = 0
    missed: int = 0
    checks: list[float] = field(default_factory=list)

    def delay(self, since):
        waits = [self.checks[bisect_right(self.checks, t)] - t for t in self.times if since <= t < self.checks[-1]]
        return sum(waits) / len(waits)


class World:
    def __init__(self, pace=HOUR):
        self.now, self.sites, self.shared = MONDAY, [], {}
        self.restart(pace)

    def restart(self, pace=None):
        self.pace = pace or self.pace
        self.planner = Planner(self.pace, self.shared.get)

    def add(self, times, *, host=None, dated=True, window=0, hints=None, **keys):
        name = f"site{len(self.sites)}.example"
        source = Source(url=f"https://{name}/", **keys)
        self.sites.append(Site(source, times, host or name, dated, window, hints or Hints(), due=self.now))
        return self.sites[-1]

    def check(self, site):
        shown = bisect_right(site.times, self.now)
        fresh = site.times[site.shown : shown]
        visible = fresh[-site.window :] if site.state else fresh[-(site.window or 20) :]
        site.missed += len(fresh) - len(visible) if site.state else 0
        dates = tuple(visible) if site.dated else ()
        seen = Sighting(self.now, site.host, "feed", len(visible), dates, site.window, site.hints)
        plan = self.planner.plan(site.state, seen, site.source)
        self.shared.update(self.planner.drain())
        site.state, site.due, site.shown = plan.state, plan.due, shown
        site.checks.append(self.now)

    def run(self, seconds, *, restarting=False):
        """Return the mean interval over that time, in paces."""
        end, checks = self.now + seconds, 0
        queue = sorted((site.due, index) for index, site in enumerate(self.sites))
        while queue[0][0] < end:
            due, index = queue[0]
            self.now = max(self.now, due)
            if restarting:
                self.restart()
            self.check(self.sites[index])
            heapq.heapreplace(queue, (self.sites[index].due, index))
            checks += 1
        self.now = end
        return seconds * len(self.sites) / checks / self.pace

    def cron(self, seconds, period):
        """As `run`, but each source is taken by the run nearest to its due time."""
        checks = 0
        for _ in range(round(seconds / period)):
            self.restart()
            for site in self.sites:
                if site.due < self.now + period / 2:
                    self.check(site)
                    checks += 1
            self.now += period
        return seconds * len(self.sites) / checks / self.pace


def mixed(count, pace=HOUR, **keys):
    world = World(pace)
    for n in range(count):
        world.add((office if n % 2 else steady)((40, 0.2, 1, 8, 0.1)[n % 5], n), **keys)
    return world
