"""A method's scores on one metric, and the choice of the best."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from graphduel.core.grouping import grouped
from graphduel.verdicts.intervals import Sample, paired_means
from graphduel.verdicts.rows import Inputs, Row
from graphduel.verdicts.statistics import SeedScores


@dataclass(frozen=True, eq=False)
class Competitor:
    """A method's scores on one metric: on one graph, or averaged over several."""

    rows: Sequence[Row]
    metric: str
    direction: int
    scale: float = 1.0
    covers_items: bool = True
    """Whether its intervals cover the choice of test items, where its runs measured that."""

    @property
    def row(self) -> Row:
        return self.rows[0]

    @property
    def algorithm(self) -> str:
        return self.row.algorithm

    @property
    def family(self) -> str:
        return self.row.family

    @property
    def inputs(self) -> Inputs:
        return self.row.inputs

    @cached_property
    def signed_scores(self) -> SeedScores:
        """On the seeds that all its graphs have, signed so that higher is better."""
        each = [row.scores[self.metric] for row in self.rows]
        seeds = sorted(set(each[0]).intersection(*each[1:]))
        return {seed: self.direction * sum(scores[seed] for scores in each) / len(each) for seed in seeds}

    @cached_property
    def sample(self) -> Sample:
        jackknife = {
            run.seed: [self.direction * value for value in run.outcome.jackknife[self.metric]]
            for run in self.row.ok
            if self.covers_items and self.metric in run.outcome.jackknife
        }
        return Sample(self.signed_scores, self.row.facts.test_items, jackknife, self.scale)

    @cached_property
    def mean(self) -> float:
        return fmean(row.mean(self.metric) for row in self.rows)

    @property
    def signed_mean(self) -> float:
        return self.direction * self.mean

    @property
    def seconds(self) -> float:
        """Of one seed, tuning included."""
        return fmean(row.cost for row in self.rows)


def comparable_scores(competitors: Sequence[Competitor]) -> dict[Competitor, float]:
    """The signed means of methods on one board, made to compare where they have different seeds."""
    return dict(zip(competitors, paired_means([one.sample for one in competitors]).tolist(), strict=True))


def best(competitors: Sequence[Competitor]) -> Competitor:
    """On one board."""
    scores = comparable_scores(competitors)
    return max(scores, key=scores.__getitem__)


def by_inputs(competitors: Sequence[Competitor]) -> dict[Inputs, list[Competitor]]:
    """The groups of equal inputs, from the least given to the most."""
    return dict(sorted(grouped(competitors, lambda competitor: competitor.inputs).items()))


def preference(inputs: Inputs) -> tuple[bool, bool]:
    """Sorts first the group that speaks for a board: with the features it has, and no labels unless needed."""
    return inputs.labels, not inputs.features
