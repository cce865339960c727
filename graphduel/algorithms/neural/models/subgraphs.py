"""Batches of nodes for a graph that is too large to train on whole, after Cluster-GCN (Chiang and others, 2019)."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.communities import raise_modularity
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

MAX_WHOLE_NODES, BATCH_NODES = 25_000, 8_000
NODES_FOR_RESOLUTION = 1000
"""Louvain's resolution grows by one for each so many nodes, which keeps its groups to a few hundred."""


def is_large(graph: Graph) -> bool:
    return graph.n_nodes > MAX_WHOLE_NODES


def batch_count(graph: Graph) -> int:
    return -(-graph.n_nodes // BATCH_NODES)


def node_batches(graph: Graph, rng: np.random.Generator) -> list[Array]:
    """Each node once. A batch joins many small groups, so it keeps many edges and still looks like the whole graph."""
    groups = _small_groups(graph)
    order = np.argsort(rng.permutation(groups.max() + 1)[groups], kind="stable")
    return list(map(np.sort, np.array_split(order, batch_count(graph))))


def restricted(operator: sparse.csr_array, nodes: Array) -> sparse.csr_array:
    """The rows and columns of an operator with loops. The neighbours that remain stand in for the rest."""
    rows = operator[nodes]
    inside = rows[:, nodes]
    loops = inside.diagonal()
    others = inside - sparse.diags_array(loops)
    wanted, kept = rows.sum(axis=1) - loops, others.sum(axis=1)
    scales = wanted / np.where(kept > 0, kept, 1)
    return sparse.csr_array(
        sparse.diags_array(scales) @ others + sparse.diags_array(loops + wanted * (kept == 0))
    )


@shared
def _small_groups(graph: Graph) -> Array:
    resolution = graph.n_nodes / NODES_FOR_RESOLUTION
    return raise_modularity(graph.adjacency, np.random.default_rng(0), resolution, iterations=1, refine=False)
