"""What the graphs on which a family wins have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, median

import numpy as np

from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import best
from graphduel.verdicts.duels import Duel

LEAST_GRAPHS = 3


def homophily(board: Board, duel: Duel) -> float | None:
    return board.data.homophily


def mean_degree(board: Board, duel: Duel) -> float:
    return 2 * board.data.edges / board.data.nodes


def features_alone(board: Board, duel: Duel) -> float | None:
    """How far the best method without the graph gets, from the baseline at 0 to the best method at 1."""
    ranking = board.rankings[duel.metric]
    without = [one for one in ranking.methods if not one.row.uses_graph]
    if not (without and ranking.baselines):
        return None
    floor, top = (best(each).signed_mean for each in (ranking.baselines, ranking.methods))
    return (
        max(best(without).signed_mean - floor, 0) / (top - floor)
        if ranking.criteria.matters(top - floor)
        else None
    )


TRAITS: list[Callable[[Board, Duel], float | None]] = [homophily, mean_degree, features_alone]


@dataclass(frozen=True)
class Observation:
    board: Board
    duel: Duel
    value: float

    @property
    def neural_lead(self) -> float:
        """On a scale of 1, so that metrics can share an axis."""
        return -self.duel.gap.mean / self.duel.left.scale


@dataclass(frozen=True)
class Trend:
    """One trait of the graphs, against the main duels of equal inputs on them."""

    trait: str
    observations: list[Observation]

    def typical(self, outcome: str) -> float | None:
        """The median over the graphs on which some duel ended so."""
        own = [each for each in self.observations if each.duel.outcome == outcome]
        return median(value for value, _ in _by_graph(own)) if own else None

    @cached_property
    def graphs(self) -> int:
        return len(_by_graph(self.observations))

    @cached_property
    def correlation(self) -> tuple[float, float] | None:
        """Spearman's with the neural lead, and its p-value by permutation. Each graph counts once."""
        from scipy.stats import rankdata

        values, leads = rankdata(_by_graph(self.observations), axis=0).T - (self.graphs + 1) / 2
        if not (values.any() and leads.any()):
            return None
        shuffled = np.random.default_rng(0).permuted(np.tile(leads, (2000, 1)), axis=1)
        chance = np.mean(np.abs(shuffled @ values) >= abs(leads @ values))
        return float(leads @ values / np.linalg.norm(leads) / np.linalg.norm(values)), float(chance)


def trends_of(boards: list[Board]) -> list[Trend]:
    duels = [(board, duel) for board in boards for duel in board.duels if not duel.unequal]
    trends = [
        Trend(
            trait.__name__,
            [
                Observation(board, duel, value)
                for board, duel in duels
                if (value := trait(board, duel)) is not None
            ],
        )
        for trait in TRAITS
    ]
    return [trend for trend in trends if trend.graphs >= LEAST_GRAPHS]


def _by_graph(observations: list[Observation]) -> list[tuple[float, float]]:
    """Each graph's mean value and mean lead."""
    return [
        (fmean(each.value for each in own), fmean(each.neural_lead for each in own))
        for own in grouped(observations, lambda each: each.board.dataset).values()
    ]
