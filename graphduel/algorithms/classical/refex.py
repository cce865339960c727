"""ReFeX: counts around each node, then sums and means of those over its neighbours, again and again."""

import numpy as np

from graphduel.algorithms.declare import embedding
from graphduel.algorithms.ops.kernels.pairs import triangles
from graphduel.core.arrays import Array, standardise
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph


@embedding(
    max_edges=10_000_000,
    source="Henderson and others, It's who you know: graph mining using recursive structural features, 2011",
    space={"rounds": (1, 4), "correlation": (0.8, 0.999)},
)
def refex(graph: Graph, *, rounds: int = 2, correlation: float = 0.99) -> Array:
    """Degree and egonet edges, summed and averaged over neighbours in rounds, without the columns that repeat."""
    require(
        0 <= rounds <= 6 and 0 < correlation <= 1,
        "refex needs 0 to 6 rounds and a correlation from above 0 to 1.",
    )
    adjacency, degrees, closed = graph.unweighted().adjacency, graph.degrees, triangles(graph)
    inside, leaving = degrees + closed, adjacency @ degrees - degrees - 2 * closed
    kept = newest = np.column_stack([degrees, inside, leaving])
    for _ in range(rounds):
        sums = adjacency @ newest
        newest = _novel(np.hstack([sums / np.maximum(degrees, 1)[:, None], sums]), kept, correlation)
        kept = np.hstack([kept, newest])
    return np.log1p(kept)


def _novel(candidates: Array, kept: Array, correlation: float) -> Array:
    """The candidates whose logarithm correlates less than that with every column kept before them."""
    columns = standardise(np.log1p(np.hstack([kept, candidates])))
    alike = np.abs(columns.T @ columns) / len(columns) >= correlation
    chosen = list(range(kept.shape[1]))
    for column in range(kept.shape[1], len(alike)):
        if columns[:, column].any() and not alike[column, chosen].any():
            chosen.append(column)
    return candidates[:, [column - kept.shape[1] for column in chosen[kept.shape[1] :]]]
