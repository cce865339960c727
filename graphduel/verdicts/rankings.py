"""A board under one of the metrics that rank it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphduel.verdicts.competitors import Competitor, best, by_inputs, comparable_scores, preference
from graphduel.verdicts.duels import Duel, duel
from graphduel.verdicts.matchups import Criteria, Matchup, gaps_from
from graphduel.verdicts.rows import Inputs, Row
from graphduel.verdicts.statistics import ROUNDING


@dataclass(frozen=True, eq=False)
class Ranking:
    metric: str
    competitors: list[Competitor]
    criteria: Criteria

    @cached_property
    def methods(self) -> list[Competitor]:
        return [one for one in self.competitors if one.family != "baseline"]

    @cached_property
    def baselines(self) -> list[Competitor]:
        return [one for one in self.competitors if one.family == "baseline"]

    @cached_property
    def groups(self) -> dict[Inputs, list[Competitor]]:
        return by_inputs(self.competitors)

    @cached_property
    def scores(self) -> dict[Row, float]:
        """What orders the rows of a group. Higher is better."""
        groups = map(comparable_scores, self.groups.values())
        return {one.row: score for group in groups for one, score in group.items()}

    @cached_property
    def ranks(self) -> dict[Row, int]:
        """Within each group: 1 for the leader and for rows shown to be within the margin, else the place by score."""
        ranks = {}
        for group in self.groups.values():
            scores = np.array([self.scores[one.row] for one in group])
            places = len(group) + 1 - np.searchsorted(np.sort(scores), scores + ROUNDING, side="right")
            first = set(self.near_best(group))
            for one, place in zip(group, places.tolist(), strict=True):
                ranks[one.row] = 1 if one in first else max(place, len(first) + 1)
        return ranks

    def near_best(self, competitors: list[Competitor]) -> list[Competitor]:
        """The best of these, and those that are shown to be within the margin of it."""
        top = best(competitors)
        gaps = gaps_from(top, [one for one in competitors if one is not top], self.criteria.tail)
        # With the very same scores, neither can be placed below the other.
        return [top] + [
            one
            for one, gap in gaps.items()
            if self.criteria.is_small(gap) or one.signed_scores == top.signed_scores
        ]

    @cached_property
    def leaders(self) -> dict[Inputs, Competitor]:
        return {inputs: best(group) for inputs, group in self.groups.items()}

    def behind_leader(self, row: Row) -> float:
        """Within its group."""
        return self.scores[self.leaders[row.inputs].row] - self.scores[row]

    @cached_property
    def duels(self) -> list[Duel]:
        """Like against like, the one that speaks for the board first. Only if there is none, across inputs."""
        equal = (
            duel(
                self.groups[inputs],
                [one for one in self.baselines if not one.inputs.beyond(inputs)],
                self.criteria,
            )
            for inputs in sorted(self.groups, key=preference)
        )
        return list(filter(None, equal)) or list(
            filter(None, [duel(self.methods, self.baselines, self.criteria)])
        )

    @property
    def main(self) -> Duel | None:
        return self.duels[0] if self.duels else None

    @cached_property
    def gains(self) -> dict[Inputs, Matchup]:
        """For each group, its best against the best of the fullest group that was given less."""
        methods, gains = by_inputs(self.methods), {}
        for inputs, group in methods.items():
            poorer = [other for other in methods if other != inputs and not other.beyond(inputs)]
            if poorer:
                gains[inputs] = Matchup.between(group, methods[max(poorer)], self.criteria)
        return gains
