"""The best classical method against the best neural one, and the five ways in which that can end."""

from collections.abc import Sequence
from functools import cached_property
from typing import Literal

from graphduel.core.grouping import grouped
from graphduel.verdicts.competitors import Competitor
from graphduel.verdicts.matchups import Criteria, Matchup, Seeds, Shortfall, Side, merged
from graphduel.verdicts.rows import timed_alike

Verdict = Literal["classical", "neural", "draw", "baseline", "undecided"]
FAMILIES = ("classical", "neural")
LIKELY_ERRORS, LIKELY_MARGINS = 3, 10
"""A lead over the baselines of this many standard errors, or margins, is not proved, but is no sign of a tie either."""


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
        """Those whose aims stand between it and a verdict that is shown. A draw needs both directions."""
        if self.floor and self.floor.right_holds:
            return []
        floor = [self.floor] if self.floor and not self.floor.left_wins else []
        if self.is_clear or self.is_draw:
            return floor
        return [*floor, self.forward] + (
            [] if self.criteria.matters(abs(self.gap.mean)) else [self.forward.mirrored]
        )

    @property
    def missing_seeds(self) -> Seeds:
        """What the next round should add."""
        return merged(matchup.next_seeds() for matchup in self.open_matchups)

    @cached_property
    def missing_evidence(self) -> Shortfall:
        return Shortfall.largest([matchup.shortfall() for matchup in self.open_matchups])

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
