"""The one rule by which any list of pairs becomes a simple undirected graph."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

BOTH_WAYS = "edges listed both ways kept once"


def simplify(pairs: Array, n_nodes: int, weights: Array | None = None) -> tuple[Graph, dict[str, int]]:
    """The graph of an (m, 2) array, and counts of what that changed.

    Self-loops and rows of weight zero are dropped. Rows that join the same two nodes merge and add their
    weights, except that a list with every edge both ways, at equal weights, counts each edge once.
    """
    n_rows = len(pairs)
    if weights is not None and not weights.all():
        pairs, weights = pairs[weights != 0], weights[weights != 0]
    graph = Graph.from_edges(pairs, n_nodes, weights)
    is_loop = pairs[:, 0] == pairs[:, 1]
    repeats = len(pairs) - int(is_loop.sum()) - graph.n_edges
    if weights is not None and repeats:
        # The last digits of a sum depend on its order, and the order of the rows must not matter.
        order = np.argsort(weights)
        pairs, weights = pairs[order], weights[order]
        graph = Graph.from_edges(pairs, n_nodes, weights)
    both_ways = graph.n_edges if repeats >= graph.n_edges and _is_symmetric(pairs, n_nodes, weights) else 0
    if both_ways and weights is not None:
        graph = Graph(graph.adjacency / 2)
    return graph, nonzero(
        {
            "self-loops dropped": len(np.unique(pairs[pairs[:, 0] == pairs[:, 1], 0])),
            "edges of weight zero dropped": n_rows - len(pairs),
            BOTH_WAYS: both_ways,
            "repeated edges merged": repeats - both_ways,
        }
    )


def nonzero(counts: dict[str, int]) -> dict[str, int]:
    return {phrase: int(count) for phrase, count in counts.items() if count}


def _is_symmetric(pairs: Array, n_nodes: int, weights: Array | None) -> bool:
    values = np.ones(len(pairs), dtype=bool) if weights is None else weights
    arcs = sparse.csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(n_nodes, n_nodes))
    return not (arcs != arcs.T).nnz
