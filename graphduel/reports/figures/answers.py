"""Which stored answers are worth a picture."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.results.records import AnswerArrays, GraphArrays, Results
from graphduel.verdicts.boards import Board
from graphduel.verdicts.rows import Row

MAX_POINTS = 500
MIN_POINTS = 10
MAX_ROWS = 30
TINY = 200
IDEAL_NODES = 2000
IDEAL_SCORE = 0.75


@dataclass(frozen=True)
class Answer:
    """What the store holds of a row's first seed, and of its graph."""

    board: Board
    row: Row
    assignment: Array
    arrays: AnswerArrays
    graph: GraphArrays

    def __str__(self) -> str:
        return f"{self.row.algorithm} on {self.board.dataset}"

    @property
    def score(self) -> float | None:
        """This seed's, on the metric that ranks the board."""
        return self.row.runs[0].outcome.metrics.get(next(iter(self.board.ranked_by), ""))

    @property
    def labels(self) -> Array | None:
        return self.graph.labels

    @property
    def points(self) -> Array:
        """Which nodes of the sample to project: t-SNE is dear, and a few hundred show the same shapes."""
        return np.sort(np.random.default_rng(0).permutation(len(self.graph.sample))[:MAX_POINTS])

    @property
    def projectable(self) -> bool:
        return self.arrays.embedding is not None and len(self.graph.sample) >= MIN_POINTS

    @property
    def embedding(self) -> Array:
        return np.asarray(self.arrays.embedding)

    @property
    def epochs(self) -> list[int]:
        return sorted(self.arrays.snapshots)


def answers_on(board: Board, results: Results) -> Iterator[Answer]:
    """The best first. They are read from the store only as they are needed."""
    rows = [row for row in board.best_first if row.family != "baseline" and not row.saw_truth]
    graph = results.graph_arrays(board.dataset)
    for row in rows[:MAX_ROWS]:
        arrays = results.answer_arrays(row.runs[0])
        if arrays.assignment is not None:
            yield Answer(board, row, arrays.assignment, arrays, graph)


def illustration_order(board: Board, score: float | None) -> tuple[float, ...]:
    """Lowest on a ranked, labelled, observed graph that is not tiny, where the score is good but not perfect."""
    data, off = board.data, round(abs((score or 0) - IDEAL_SCORE), 1)
    return (
        not board.ranking,
        not data.classes,
        data.nodes < TINY,
        data.varies,
        off,
        abs(data.nodes - IDEAL_NODES),
    )


def best_to_illustrate(boards: list[Board]) -> list[Board]:
    def top_score(board: Board) -> float | None:
        return (
            max((competitor.mean for competitor in board.ranking.competitors), default=None)
            if board.ranking
            else None
        )

    return sorted(
        (board for board in boards if board.scored),
        key=lambda board: illustration_order(board, top_score(board)),
    )
