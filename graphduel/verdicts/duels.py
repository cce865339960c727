"""The best of one side against the best of another."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Self

from graphduel.core.grouping import grouped
from graphduel.verdicts.rows import Inputs, Row, timed_alike
from graphduel.verdicts.statistics import Gap, SeedScores, best_against_best


@dataclass(frozen=True, eq=False)
class Competitor:
    """A method's scores on one metric: on one graph, or averaged seed by seed over several."""

    rows: Sequence[Row]
    metric: str
    direction: int

    @property
    def algorithm(self) -> str:
        return self.rows[0].algorithm

    @property
    def family(self) -> str:
        return self.rows[0].family

    @property
    def inputs(self) -> Inputs:
        return self.rows[0].inputs

    @cached_property
    def signed_scores(self) -> SeedScores:
        """By seed, signed so that higher is better."""
        each = [row.scores[self.metric] for row in self.rows]
        seeds = sorted(set(each[0]).intersection(*each[1:]))
        return {seed: self.direction * fmean(scores[seed] for scores in each) for seed in seeds}

    @cached_property
    def signed_mean(self) -> float:
        return fmean(self.signed_scores.values())

    @property
    def mean(self) -> float:
        return self.direction * self.signed_mean

    @property
    def seconds(self) -> float:
        return fmean(row.seconds or 0.0 for row in self.rows)


@dataclass(frozen=True, eq=False)
class Matchup:
    left: Competitor
    right: Competitor
    gap: Gap
    """By how much the left is better."""

    @classmethod
    def between(cls, left: Sequence[Competitor], right: Sequence[Competitor]) -> Self:
        """The best of each side."""
        first, second, gap = best_against_best(
            [one.signed_scores for one in left], [one.signed_scores for one in right]
        )
        return cls(left[first], right[second], gap)

    @property
    def metric(self) -> str:
        return self.left.metric

    @property
    def ahead(self) -> Competitor:
        return self.left if self.gap.mean >= 0 else self.right

    @property
    def behind(self) -> Competitor:
        return self.right if self.gap.mean >= 0 else self.left

    @property
    def rows(self) -> list[Row]:
        return [*self.left.rows, *self.right.rows]


class Duel(Matchup):
    """The best classical method, on the left, against the best neural one."""

    @property
    def outcome(self) -> str:
        """`classical`, `neural`, `unclear`, or `untested` where there is only one seed."""
        return self.ahead.family if self.gap.clear else "unclear" if self.gap.seeds > 1 else "untested"

    @property
    def unequal(self) -> bool:
        return self.left.inputs != self.right.inputs

    @property
    def told_k(self) -> Competitor | None:
        """The side that alone was told the number of classes. That is a mark, and does not make inputs unequal."""
        told = [side for side in (self.left, self.right) if "k" in side.rows[0].received]
        return (
            told[0] if len(told) == 1 and not (self.left.inputs.labels or self.right.inputs.labels) else None
        )

    @property
    def time_ratio(self) -> float | None:
        """The neural method's time over the classical one's, if one machine timed both."""
        is_known = self.left.seconds and self.right.seconds and timed_alike(self.rows)
        return self.right.seconds / self.left.seconds if is_known else None


def duel(competitors: Sequence[Competitor]) -> Duel | None:
    """None unless both families take part."""
    families = grouped(competitors, lambda competitor: competitor.family)
    if "classical" not in families or "neural" not in families:
        return None
    return Duel.between(families["classical"], families["neural"])


def by_inputs(competitors: Sequence[Competitor]) -> dict[Inputs, list[Competitor]]:
    """The groups of equal inputs, from the least given to the most."""
    return dict(sorted(grouped(competitors, lambda competitor: competitor.inputs).items()))


def best(competitors: Sequence[Competitor]) -> Competitor:
    return max(competitors, key=lambda competitor: competitor.signed_mean)


def preference(inputs: Inputs) -> tuple[bool, bool]:
    """Sorts first the group that speaks for a board: with the features it has, and no labels unless needed."""
    return inputs.labels, not inputs.features
