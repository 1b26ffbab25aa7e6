"""The price of a request, which floats so that the mean interval over all sources is `pace`.

Each source's need is known, so the price is solved for rather than searched for. In each round every source
answers a census once, saying how often it would be checked at any price. Removed sources do not answer, and
forced checks do not answer twice. A small correction then makes up for what the census cannot know: habits,
bursts, and cron's period.
"""

import math

from msgspec import Struct

ROUND = 3  # paces: longer than the default longest interval, so that every source answers in each round
GROWTH = 1.1  # solve again within a round when the sources have grown by this much, as in an import
UPHEAVAL = 1.5  # when their number changes by this much, the correction is learned afresh
SETTLED = 12  # rounds over which a settled correction moves; faster would cancel out real bursts
MOST_CORRECTION = 3.0  # either way, so that it does not wind up while `pace` cannot be met
RUNGS_PER_DOUBLING = 4


class Budget(Struct, array_like=True):
    """A source of need n is checked n * supply * correction times a pace, within its bounds."""

    pace: float
    opened: float  # this round
    supply: float = 1.0
    correction: float = 1.0
    population: float = 0.0  # sources that `supply` was solved for
    rounds: int = 0
    overspent: float = 0.0  # checks in this round, beyond those the census expected
    answers: float = 0.0
    # The census: checks a pace are piecewise linear in supply. At each rung the line gains (height, slope).
    least: float = 0.0
    bends: dict[int, tuple[float, float]] = {}

    def advance(self, now: float, pace: float) -> None:
        """Close the round if it is over, the clock was set back, or the pace was edited."""
        if pace == self.pace and -pace < now - self.opened < ROUND * pace:
            return
        if pace != self.pace:
            self.rounds = 0
        elif self.answers:
            if self.answers * UPHEAVAL < self.population:
                self.rounds = 0
            self.rounds += 1
            excess = min(max(self.overspent / (self.answers * ROUND), -1), 1)
            correction = self.correction * math.exp(-excess / min(self.rounds + 1, SETTLED))
            self.correction = min(max(correction, 1 / MOST_CORRECTION), MOST_CORRECTION)
            self._solve()
        self.pace, self.opened = pace, now
        self.overspent = self.answers = self.least = 0.0
        self.bends = {}

    def answer(self, needs: list[float], shortest: float, longest: float, wait: float) -> None:
        """Count a source, given its need at typical hours of the week, its bounds and its last interval."""
        sources = max(wait / (ROUND * self.pace), 1)  # one that skips rounds answers for those too
        fewest, most = self.pace / longest, self.pace / shortest
        part = sources / len(needs)
        self.answers += sources
        self.least += sources * fewest
        for need in needs:
            for checks, sign in ((fewest, part), (most, -part)):
                rung = round(math.log2(checks / need) * RUNGS_PER_DOUBLING)
                height, slope = self.bends.get(rung, (0.0, 0.0))
                self.bends[rung] = (height - sign * checks, slope + sign * need)
        if self.answers > self.population * GROWTH:
            self._solve()

    def _solve(self) -> None:
        height, slope = self.least, 0.0
        for rung, (rise, bend) in sorted(self.bends.items()):
            self.supply = 2 ** (rung / RUNGS_PER_DOUBLING)
            if height + slope * self.supply >= self.answers:
                if height < self.answers:
                    self.supply = (self.answers - height) / slope
                break
            height, slope = height + rise, slope + bend
        self.population = self.answers
