"""Mean ranks and wins over several graphs."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.grouping import grouped
from graphduel.verdicts.boards import Board
from graphduel.verdicts.competitors import Competitor, comparable_scores
from graphduel.verdicts.rows import Inputs
from graphduel.verdicts.statistics import score_ranks


@dataclass(frozen=True)
class Scope:
    """The graphs that a summary is about."""

    boards: list[Board]
    total: int
    """How many there are of their kind."""
    has_features: bool | None
    """None where graphs with and without features are taken together."""


@dataclass(frozen=True)
class Standing:
    competitor: Competitor
    """On the first graph that ranks it."""
    mean_rank: float
    wins: int
    graphs: int
    mean: float | None
    """Only if it was ranked on every graph."""


@dataclass(frozen=True)
class Standings:
    metric: str
    inputs: Inputs
    scope: Scope
    rows: list[Standing]


def score_table(
    columns: list[list[Competitor]], score: Callable[[Competitor], float] = attrgetter("signed_mean")
) -> tuple[list[Competitor], Array]:
    """A competitor of each method, and methods × graphs: its signed mean there, or NaN."""
    found = ((column, competitor) for column, competitors in enumerate(columns) for competitor in competitors)
    methods = list(grouped(found, lambda pair: pair[1].algorithm).values())
    signed_scores = np.full((len(methods), len(columns)), np.nan)
    for row, own in enumerate(methods):
        signed_scores[row, [column for column, _ in own]] = [score(competitor) for _, competitor in own]
    return [own[0][1] for own in methods], signed_scores


def standings(columns: list[list[Competitor]]) -> list[Standing]:
    """From the competitors on each graph. A method counts as last wherever it has none."""
    methods, signed_scores = score_table(columns)
    paired = {one: score for column in columns for one, score in comparable_scores(column).items()}
    ranks = score_ranks(score_table(columns, paired.__getitem__)[1])
    wins, graphs = (ranks == ranks.min(axis=0)).sum(axis=1), np.isfinite(signed_scores).sum(axis=1)
    rows = [
        Standing(
            competitor,
            mean_rank=float(ranks[row].mean()),
            wins=int(wins[row]),
            graphs=int(graphs[row]),
            mean=competitor.direction * float(signed_scores[row].mean())
            if graphs[row] == len(columns)
            else None,
        )
        for row, competitor in enumerate(methods)
    ]
    return sorted(rows, key=lambda row: (row.mean_rank, -row.wins))
