"""The best classical method against the best neural one, and the five ways in which that can end."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from scipy.special import stdtrit

from graphduel.core.grouping import grouped
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.matchups import ROUNDS, Criteria, Matchup, Seeds, Side, merged
from graphduel.verdicts.rows import timed_alike

Verdict = Literal["classical", "neural", "draw", "baseline", "undecided"]
FAMILIES = ("classical", "neural")
LIKELY_ERRORS, LIKELY_MARGINS = 3, 10
"""A lead over the baselines of this many standard errors, or margins, is not proved, but is no sign of a tie either."""
ROOM = 0.8
"""The share of the way to a verdict that an interval should span, since the gap itself will move a little."""


@dataclass(frozen=True)
class Shortfall:
    """About what would decide a duel: this many seeds in all or, where no number would, this many test items."""

    seeds: int = 0
    items: int = 0


class Duel(Matchup):
    """The classical side is on the left."""

    def __init__(self, classical: Side, neural: Side, baselines: Sequence[Competitor]) -> None:
        super().__init__(classical, neural)
        self.floor = against_baselines(
            [*classical.competitors, *neural.competitors], baselines, self.criteria
        )

    @cached_property
    def outcome(self) -> Verdict:
        if self.floor and not self.floor.left_wins:
            return "baseline" if baseline_holds(self.floor) else "undecided"
        if self.is_clear:
            return "classical" if self.left_wins else "neural"
        return "draw" if self.is_draw else "undecided"

    @property
    def open_matchups(self) -> list[Matchup]:
        """What stands between it and a verdict that is shown."""
        if self.floor and self.floor.right_holds:
            return []
        own = [] if self.is_clear or self.is_draw else [self.forward]
        return [*own, self.floor] if self.floor and not self.floor.left_wins else own

    def seeds_towards_verdict(self) -> Seeds:
        steps = [matchup.next_seeds() for matchup in self.open_matchups]
        if self.forward in self.open_matchups and not self.criteria.matters(abs(self.gap.mean)):
            steps.append(self.forward.mirrored.next_seeds())  # a draw needs both bounds
        return merged(steps)

    @cached_property
    def shortfall(self) -> Shortfall:
        each = [_shortfall(matchup) for matchup in self.open_matchups]
        items = max((one.items for one in each), default=0)
        return Shortfall(items=items) if items else Shortfall(max((one.seeds for one in each), default=0))

    @property
    def unequal(self) -> bool:
        return self.left.inputs != self.right.inputs

    @property
    def told_k(self) -> Competitor | None:
        """The side that alone was told the number of classes. That is a mark, and does not make inputs unequal."""
        told = [side for side in (self.left, self.right) if "k" in side.row.received]
        return (
            told[0] if len(told) == 1 and not (self.left.inputs.labels or self.right.inputs.labels) else None
        )

    @property
    def time_ratio(self) -> float | None:
        """The neural method's time over the classical one's, tuning included, if one machine timed both."""
        is_known = self.left.seconds and self.right.seconds and timed_alike(self.rows)
        return self.right.seconds / self.left.seconds if is_known else None


def duel(methods: Sequence[Competitor], baselines: Sequence[Competitor], criteria: Criteria) -> Duel | None:
    """None unless both families take part."""
    families = grouped(methods, lambda competitor: competitor.family)
    if not all(family in families for family in FAMILIES):
        return None
    return Duel(Side(families["classical"], criteria), Side(families["neural"], criteria), baselines)


def against_baselines(
    methods: Sequence[Competitor], baselines: Sequence[Competitor], criteria: Criteria
) -> Matchup | None:
    return Matchup.between(methods, baselines, criteria) if methods and baselines else None


def baseline_holds(floor: Matchup) -> bool:
    """Whether no method is clearly better than the baselines, and not merely for want of seeds."""
    gap, criteria = floor.gap, floor.criteria
    is_likely = gap.mean >= min(LIKELY_ERRORS * gap.error, LIKELY_MARGINS * criteria.margin)
    return gap.seeds > 1 and not (floor.left_wins or (criteria.matters(gap.mean) and is_likely))


def _shortfall(matchup: Matchup) -> Shortfall:
    gap, criteria = matchup.gap, matchup.criteria
    if gap.seeds < 2:
        return Shortfall(ROUNDS[0])
    if criteria.matters(gap.mean):
        room, reach = ROOM * gap.mean, gap.mean - gap.low
    else:
        room, reach = ROOM * (2 * criteria.margin - gap.mean), gap.high - gap.mean
    room = max(room, 1e-6 * reach)
    if gap.item_reach >= room:
        return Shortfall(items=math.ceil(matchup.left.sample.items * (gap.item_reach / room) ** 2) + 1)
    tail = criteria.tail / max(len(side.contenders) for side in matchup.sides)
    spread = math.sqrt(max(reach**2 - gap.item_reach**2, 0) * gap.seeds) / -stdtrit(gap.seeds - 1, tail)
    seeds = gap.seeds + 1
    while math.hypot(spread * stdtrit(seeds - 1, tail) / math.sqrt(seeds), gap.item_reach) > room:
        seeds = math.ceil(1.2 * seeds)
    return Shortfall(seeds)
