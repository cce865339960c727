"""The verdict of one task over several graphs. The graph is the unit: each counts once, by its own verdict."""

from collections import Counter
from dataclasses import dataclass
from statistics import fmean, median_low

from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.duels import FAMILIES, Duel
from graphduel.verdicts.intervals import Gap
from graphduel.verdicts.standings import Scope
from graphduel.verdicts.statistics import ALPHA, estimate, sign_test


@dataclass(frozen=True)
class Leaders:
    """The best method of one family on each graph."""

    each: list[Competitor]

    @property
    def commonest(self) -> Competitor:
        counts = Counter(one.algorithm for one in self.each)
        return max(self.each, key=lambda one: counts[one.algorithm])

    @property
    def others(self) -> int:
        return len({one.algorithm for one in self.each}) - 1

    @property
    def mean(self) -> float:
        return fmean(one.mean for one in self.each)


@dataclass(frozen=True)
class Headline:
    each: dict[Board, Duel]
    scope: Scope

    @property
    def first(self) -> Duel:
        return next(iter(self.each.values()))

    @property
    def tally(self) -> Counter[str]:
        return Counter(duel.outcome for duel in self.each.values())

    @property
    def outcome(self) -> str:
        """A verdict, if it is that of a lone graph, or passes the sign test, or is no win and holds on every graph.

        Otherwise `split` if each family wins somewhere, and `mixed` if not.
        """
        tally = self.tally
        more, fewer = sorted(FAMILIES, key=lambda family: -tally[family])
        if len(self.each) == 1 or (len(tally) == 1 and not tally[more]):
            return self.first.outcome
        if sign_test(tally[more], tally[fewer]) < ALPHA:
            return more
        return "split" if tally[fewer] else "mixed"

    @property
    def gap(self) -> Gap:
        """A lone graph's own, or the mean of the graphs' gaps with Student's interval over graphs."""
        if len(self.each) == 1:
            return self.first.gap
        over_graphs = estimate([duel.gap.mean for duel in self.each.values()])
        mean, reach = over_graphs.mean, over_graphs.half_width or 0.0
        return Gap(mean, mean - reach, mean + reach, min(duel.gap.seeds for duel in self.each.values()), 0.0)

    @property
    def classical(self) -> Leaders:
        return Leaders([duel.left for duel in self.each.values()])

    @property
    def neural(self) -> Leaders:
        return Leaders([duel.right for duel in self.each.values()])

    @property
    def typical(self) -> Duel:
        """The duel with the median ratio of times."""
        timed = {duel.time_ratio: duel for duel in self.each.values() if duel.time_ratio}
        return timed[median_low(timed)] if timed else self.first
