"""Node features made ready for linear methods: weighed, reduced, smoothed over the graph, compared in pairs."""

import numpy as np
from scipy import sparse

from graphduel.algorithms.ops.kernels.pairs import row_dots
from graphduel.algorithms.ops.propagation import powers, with_loops
from graphduel.algorithms.ops.scaling import Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix, row_lengths
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

CHUNK_CELLS = 2**20


@shared
def reduced_features(features: Matrix, dimensions: int, seed: int, normalize: Scaling = True) -> Array:
    """`scaled_features` as a dense array, projected on its leading singular vectors if it has more columns."""
    rows = scaled_features(features, normalize)
    if rows.shape[1] <= dimensions:
        return rows if isinstance(rows, np.ndarray) else rows.toarray()
    from sklearn.utils.extmath import randomized_svd

    directions = randomized_svd(rows, dimensions, n_iter=2, random_state=seed)[2]
    return rows @ directions.T


@shared
def smooth(graph: Graph, points: Array, hops: int) -> Array:
    """The points summed over 1, 2, ... `hops` steps along the edges, scaled to deviate by one from their mean."""
    total = np.zeros_like(points) if hops else points.copy()
    for spread in powers(with_loops(graph.adjacency), points, hops):
        total += spread
    total /= np.sqrt(np.var(total, axis=0).sum()) or 1
    return total


def cosines(rows: Matrix, pairs: Array) -> Array:
    """The cosine of the two rows of each pair, and zero where either is empty."""
    if isinstance(rows, np.ndarray):
        return cross_cosines(rows, rows, pairs)
    from sklearn.preprocessing import normalize

    unit = sparse.csr_array(normalize(rows))
    parts = np.array_split(pairs, len(pairs) * rows.nnz // rows.shape[0] // CHUNK_CELLS + 1)
    return np.concatenate([unit[part[:, 0]].multiply(unit[part[:, 1]]).sum(axis=1) for part in parts])


def cross_cosines(left: Array, right: Array, pairs: Array) -> Array:
    """For each pair (u, v), the cosine of `left[u]` and `right[v]`."""
    return row_dots(left, right, pairs) / row_lengths(left)[pairs[:, 0]] / row_lengths(right)[pairs[:, 1]]
