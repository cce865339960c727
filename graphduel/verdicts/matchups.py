"""The best of one side against the best of another: the gap, its interval, and the seeds that would narrow it.

The lower bound is the worst of the left leader's bounds against each method on the right, and the upper bound mirrors
it. Each may be wrong 2.5% of the time. That is divided over the rounds, and over the methods that could have led.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from scipy.special import ndtri

from graphduel.verdicts.competitors import Competitor, best
from graphduel.verdicts.intervals import Gap, paired_gaps
from graphduel.verdicts.rows import Row
from graphduel.verdicts.statistics import ALPHA, ROUNDING

ROUNDS = (5, 10, 20, 40, 80, 160, 320)
"""The numbers of seeds at which two methods may be compared."""
SEEDS_AFTER_COLLAPSE = 20
LEAST_GROWTH = 2
SEED_SHARE = 0.1
"""More seeds are of no use once they account for less of an interval's width than this."""

Seeds = dict[Row, int]
"""How many seeds each row should have."""


@dataclass(frozen=True)
class Shortfall:
    """About what would decide a question: this many seeds in all or, where no number would, this many test items."""

    seeds: int = 0
    items: int = 0

    @staticmethod
    def largest(each: Sequence["Shortfall"]) -> "Shortfall":
        items = max((one.items for one in each), default=0)
        return Shortfall(0 if items else max((one.seeds for one in each), default=0), items)


@dataclass(frozen=True)
class Criteria:
    margin: float
    """The least gap that matters, in the metric's own units."""
    looks: int
    """How many times the scores may be looked at."""

    @property
    def tail(self) -> float:
        return ALPHA / 2 / self.looks

    def matters(self, gap: float) -> bool:
        return gap >= self.margin - ROUNDING

    def is_small(self, gap: Gap) -> bool:
        """Whether the first side is shown not to be better by a gap that matters."""
        return not self.matters(gap.mean) and gap.high <= 2 * self.margin + ROUNDING


@dataclass(frozen=True, eq=False)
class Side:
    competitors: Sequence[Competitor]
    criteria: Criteria

    @cached_property
    def leader(self) -> Competitor:
        return best(self.competitors)

    @cached_property
    def contenders(self) -> list[Competitor]:
        """The leader, and those that it has not clearly beaten."""
        others = [one for one in self.competitors if one is not self.leader]
        gaps = gaps_from(self.leader, others, self.criteria.tail / max(len(others), 1))
        return [self.leader, *(other for other, gap in gaps.items() if gap.low <= 0)]

    def gaps_to(self, rival: "Side") -> dict[Competitor, Gap]:
        return gaps_from(self.leader, rival.contenders, self.criteria.tail / len(self.contenders))

    @property
    def may_collapse(self) -> bool:
        """Whether the leader has collapsed on some seed, and has too few to tell how often it does."""
        return self.leader.row.seeds < SEEDS_AFTER_COLLAPSE and self.leader.sample.shows_collapse


class Matchup:
    def __init__(self, left: Side, right: Side) -> None:
        self.sides, self.criteria = (left, right), left.criteria
        self.left, self.right = left.leader, right.leader

    @classmethod
    def between(
        cls, left: Sequence[Competitor], right: Sequence[Competitor], criteria: Criteria
    ) -> "Matchup":
        return cls(Side(left, criteria), Side(right, criteria))

    @cached_property
    def mirrored(self) -> "Matchup":
        mirrored = Matchup(*self.sides[::-1])
        mirrored.mirrored = self
        return mirrored

    @cached_property
    def leads(self) -> dict[Competitor, Gap]:
        """Of the left leader, over each contender on the right."""
        return self.sides[0].gaps_to(self.sides[1])

    @cached_property
    def gap(self) -> Gap:
        """By how much the left is better."""
        ours, theirs = (min(gap.low for gap in one.leads.values()) for one in (self, self.mirrored))
        return replace(self.leads[self.right], low=ours, high=-theirs)

    @property
    def left_wins(self) -> bool:
        return self.criteria.matters(self.gap.mean) and self.gap.low > 0 and not self.sides[0].may_collapse

    @property
    def right_holds(self) -> bool:
        """Whether the right is shown to be within the margin of the left, or better."""
        return self.criteria.is_small(self.gap) and not self.sides[1].may_collapse

    @property
    def is_clear(self) -> bool:
        return self.left_wins or self.mirrored.left_wins

    @property
    def is_draw(self) -> bool:
        return self.right_holds and self.mirrored.right_holds

    @property
    def metric(self) -> str:
        return self.left.metric

    @property
    def forward(self) -> "Matchup":
        """With the side that is ahead on the left."""
        return self if self.gap.mean >= 0 else self.mirrored

    @property
    def ahead(self) -> Competitor:
        return self.forward.left

    @property
    def behind(self) -> Competitor:
        return self.forward.right

    @property
    def rows(self) -> list[Row]:
        return [self.left.row, self.right.row]

    @property
    def aim(self) -> tuple["Matchup", float]:
        """`left_wins` or `right_holds`, whichever the gap points to: whose leads must lie above what."""
        if self.criteria.matters(self.gap.mean):
            return self, 0.0
        return self.mirrored, -2 * self.criteria.margin - ROUNDING

    def next_seeds(self) -> Seeds:
        """The next step towards the aim, for the pairs whose bounds are in its way. Empty if no seed would help."""
        matchup, least = self.aim
        leader = matchup.left.row
        steps = [{leader: SEEDS_AFTER_COLLAPSE}] if matchup.sides[0].may_collapse else []
        for rival, gap in matchup.leads.items():
            if gap.low <= least and gap.item_reach <= (1 - SEED_SHARE) * max(
                gap.mean - gap.low, gap.high - gap.mean
            ):
                # Once that pair has all its seeds, only a change of leader can help.
                other = rival if gap.seeds < ROUNDS[-1] else matchup.right
                seeds = next((count for count in ROUNDS if count > matchup.leads[other].seeds), 0)
                steps.append({leader: seeds, other.row: seeds})
        return merged(steps)

    def shortfall(self) -> Shortfall:
        matchup, least = self.aim
        quantile = -ndtri(self.criteria.tail / len(matchup.sides[0].contenders))
        each = [Shortfall(SEEDS_AFTER_COLLAPSE if matchup.sides[0].may_collapse else 0)]
        for gap in (gap for gap in matchup.leads.values() if gap.low <= least):
            if gap.seeds < 2:
                return Shortfall(ROUNDS[0])
            on_seeds = math.sqrt(max((quantile * gap.error) ** 2 - gap.item_reach**2, 0))
            # The true gap may well lie further from the limit than this estimate of it does.
            room = max(math.hypot(gap.mean - least, on_seeds / quantile), self.criteria.margin)
            if gap.item_reach >= (1 - SEED_SHARE) * min(room, gap.mean - gap.low):
                growth = max(gap.item_reach / room, 1) ** 2 / (1 - SEED_SHARE) ** 4
                each.append(Shortfall(items=math.ceil(matchup.left.sample.items * growth)))
            else:
                growth = on_seeds**2 / (room**2 - gap.item_reach**2)
                each.append(Shortfall(math.ceil(gap.seeds * max(growth, LEAST_GROWTH))))
        return Shortfall.largest(each)


def gaps_from(one: Competitor, others: Sequence[Competitor], tail: float) -> dict[Competitor, Gap]:
    gaps = paired_gaps(one.sample, [other.sample for other in others], tail) if others else []
    return dict(zip(others, gaps, strict=True))


def merged(steps: Iterable[Seeds]) -> Seeds:
    """The most that any step asks of each row, where that is more than it has."""
    most: Seeds = {}
    for step in steps:
        most |= {row: seeds for row, seeds in step.items() if seeds > most.get(row, row.seeds)}
    return most
