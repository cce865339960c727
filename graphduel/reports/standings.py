"""Mean ranks and wins over several graphs."""

from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports.boards import Board
from graphduel.reports.cells import Inputs
from graphduel.reports.duels import Entry
from graphduel.reports.grouping import grouped
from graphduel.reports.statistics import places


@dataclass(frozen=True)
class Standing:
    entry: Entry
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
    scope: str
    boards: list[Board]
    rows: list[Standing]

    def covers(self, other: "Standings") -> bool:
        """Whether the other table adds no method to this one."""
        ours, theirs = ({row.entry.algorithm for row in table.rows} for table in (self, other))
        return (self.metric, self.inputs) == (other.metric, other.inputs) and theirs <= ours


def merit_table(columns: list[list[Entry]]) -> tuple[list[Entry], Array]:
    """An entry of each method, and methods × graphs: its merit there, or NaN."""
    found = ((column, entry) for column, entries in enumerate(columns) for entry in entries)
    methods = list(grouped(found, lambda pair: pair[1].algorithm).values())
    merits = np.full((len(methods), len(columns)), np.nan)
    for row, own in enumerate(methods):
        merits[row, [column for column, _ in own]] = [entry.merit for _, entry in own]
    return [own[0][1] for own in methods], merits


def standings(columns: list[list[Entry]]) -> list[Standing]:
    """From the entries on each graph. A method counts as last wherever it has none."""
    methods, merits = merit_table(columns)
    ranks = np.apply_along_axis(places, 0, merits)
    wins, graphs = (ranks == ranks.min(axis=0)).sum(axis=1), np.isfinite(merits).sum(axis=1)
    rows = [
        Standing(
            entry,
            mean_rank=float(ranks[row].mean()),
            wins=int(wins[row]),
            graphs=int(graphs[row]),
            mean=entry.direction * float(merits[row].mean()) if graphs[row] == len(columns) else None,
        )
        for row, entry in enumerate(methods)
    ]
    return sorted(rows, key=lambda row: (row.mean_rank, -row.wins))
