"""The one rule by which any list of pairs becomes a simple undirected graph."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

BOTH_WAYS = "edges listed both ways kept once"
_ROUNDING = 1e-6


def simplify(pairs: Array, n_nodes: int, weights: Array | None = None) -> tuple[Graph, dict[str, int]]:
    """The graph of an (m, 2) array, and counts of what that changed.

    Self-loops and rows of weight zero are dropped. Rows that join the same two nodes merge and add their
    weights, except that a list with every edge both ways, at equal weights, counts each edge once.
    """
    n_rows = len(pairs)
    if weights is not None and not weights.all():
        pairs, weights = pairs[weights != 0], weights[weights != 0]
    graph = Graph.from_edges(pairs, n_nodes, None if weights is None else _added_in_order(pairs, weights))
    loops = pairs[pairs[:, 0] == pairs[:, 1], 0]
    repeats = len(pairs) - len(loops) - graph.n_edges
    both_ways = graph.n_edges if repeats >= graph.n_edges and _is_symmetric(pairs, n_nodes, weights) else 0
    if both_ways and weights is not None:
        graph = Graph(graph.adjacency / 2)
    return graph, nonzero(
        {
            "self-loops dropped": len(np.unique(loops)),
            "edges of weight zero dropped": n_rows - len(pairs),
            BOTH_WAYS: both_ways,
            "repeated edges merged": repeats - both_ways,
        }
    )


def nonzero(counts: dict[str, int]) -> dict[str, int]:
    return {phrase: int(count) for phrase, count in counts.items() if count}


def pair_keys(pairs: Array) -> Array:
    """One number for each undirected pair."""
    first, second = pairs[..., 0], pairs[..., 1]
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def _added_in_order(pairs: Array, weights: Array) -> Array:
    """The weights, with the total of an edge that has three rows or more in one of them.

    The last digits of a sum of fractions depend on its order, and the order of the rows must not matter.
    """
    if (weights == np.floor(weights)).all() and weights.sum() < 2**53:
        return weights
    keys = pair_keys(pairs)
    ascending = np.sort(keys)
    frequent = ascending[2:][ascending[2:] == ascending[:-2]]
    if not len(frequent):
        return weights
    rows = np.flatnonzero(frequent.take(np.searchsorted(frequent, keys), mode="clip") == keys)
    rows = rows[np.lexsort((weights[rows], keys[rows]))]
    starts = np.flatnonzero(np.diff(keys[rows], prepend=-1))
    totals = weights.copy()
    totals[rows] = 0
    totals[rows[starts]] = np.add.reduceat(weights[rows], starts)
    return totals


def _is_symmetric(pairs: Array, n_nodes: int, weights: Array | None) -> bool:
    values = np.ones(len(pairs), dtype=bool) if weights is None else weights
    arcs = sparse.csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(n_nodes, n_nodes))
    return not (arcs * (1 + _ROUNDING) < arcs.T).nnz
