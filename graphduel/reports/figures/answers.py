"""Which stored answers are worth a picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.reports.boards import Board
from graphduel.reports.cells import Cell
from graphduel.reports.results import Results

MAX_POINTS = 500
MIN_POINTS = 10
MAX_ROWS = 30
SNAPSHOT = "embedding@"
TINY = 200
TELLING_NODES = 2000
TELLING_SCORE = 0.75


@dataclass(frozen=True)
class Answer:
    """What the store holds of a row's first seed, and of its graph."""

    board: Board
    cell: Cell
    arrays: dict[str, Array]
    graph: dict[str, Array]

    def __str__(self) -> str:
        return f"{self.cell.algorithm} on {self.board.dataset}"

    @property
    def score(self) -> float | None:
        """This seed's, on the metric that ranks the board."""
        return self.cell.runs[0].outcome.metrics.get(next(iter(self.board.ranked_by), ""))

    @property
    def labels(self) -> Array | None:
        return self.graph.get("labels")

    @property
    def points(self) -> Array:
        """Which nodes of the sample to project: t-SNE is dear, and a few hundred show the same shapes."""
        return np.sort(np.random.default_rng(0).permutation(len(self.graph["sample"]))[:MAX_POINTS])

    @property
    def projectable(self) -> bool:
        return "embedding" in self.arrays and len(self.graph["sample"]) >= MIN_POINTS

    @property
    def epochs(self) -> list[int]:
        return sorted(int(name.removeprefix(SNAPSHOT)) for name in self.arrays if name.startswith(SNAPSHOT))


def answers_on(board: Board, results: Results) -> Iterator[Answer]:
    """The best first. They are read from the store only as they are needed."""
    cells = [cell for cell in board.best_first if cell.family != "baseline" and not cell.peeked]
    graph = results.dataset_arrays(board.dataset)
    for cell in cells[:MAX_ROWS]:
        arrays = results.run_arrays(cell.runs[0])
        if "assignment" in arrays and "sample" in graph:
            yield Answer(board, cell, arrays, graph)


def dullness(board: Board, score: float | None) -> tuple[float, ...]:
    """Lowest on a ranked, labelled, observed graph that is not tiny, where the score is good but not perfect."""
    data, off = board.data, round(abs((score or 0) - TELLING_SCORE), 1)
    return (
        not board.ranking,
        not data.classes,
        data.nodes < TINY,
        data.varies,
        off,
        abs(data.nodes - TELLING_NODES),
    )


def most_telling(boards: list[Board]) -> list[Board]:
    def top_score(board: Board) -> float | None:
        return max((entry.mean for entry in board.ranking.entries), default=None) if board.ranking else None

    return sorted(
        (board for board in boards if board.scored), key=lambda board: dullness(board, top_score(board))
    )
