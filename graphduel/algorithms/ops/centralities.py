"""Six centralities of each node."""

import numpy as np
from scipy.sparse.csgraph import connected_components

from graphduel.algorithms.ops.kernels.paths import path_sums
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

SOURCES = 256
MAX_EXACT_WORK = 3e7
"""Up to this product of nodes and edges, every node is a source of shortest paths."""
POWER_STEPS = 1000


@shared
def centralities(graph: Graph, seed: int, record: Record) -> Array:
    """n × 6, in the order and on the scales of NetworkX's functions for the above. Weights are ignored."""
    graph = graph.unweighted()
    components = connected_components(graph.adjacency, directed=False)[1]
    closeness, betweenness = _path_centralities(graph, components, seed, record)
    network = graph.to_igraph()
    return np.column_stack(
        [
            graph.degrees / max(graph.n_nodes - 1, 1),
            closeness,
            betweenness,
            _eigenvector(graph, components),
            network.pagerank(damping=0.85),
            network.transitivity_local_undirected(mode="zero"),
        ]
    )


def _path_centralities(graph: Graph, components: Array, seed: int, record: Record) -> tuple[Array, Array]:
    """Closeness, weighed by the share of nodes in reach, and betweenness. Each component has its own sources."""
    n, sizes = graph.n_nodes, np.bincount(components)
    limit = n if n * graph.n_edges <= MAX_EXACT_WORK else SOURCES
    if sizes.max() > limit:
        record.sampled(f"closeness and betweenness from {limit} sources")
    shuffled = np.lexsort((np.random.default_rng(seed).random(n), components))
    place_in_component = np.arange(n) - (np.cumsum(sizes) - sizes)[components[shuffled]]
    sources = np.sort(shuffled[place_in_component < limit])
    farness, between = path_sums(graph, sources)
    others = sizes[components] - 1
    other_sources = np.minimum(sizes, limit)[components] - np.bincount(sources, minlength=n)
    closeness = other_sources / np.maximum(farness, 1) * others / max(n - 1, 1)
    betweenness = between * others / np.maximum(other_sources, 1) / max((n - 1) * (n - 2), 1)
    return closeness, betweenness


def _eigenvector(graph: Graph, components: Array) -> Array:
    """Each component's own leading eigenvector, weighed by its size and eigenvalue.

    The whole graph's would be zero in every component but one.
    """
    vector = np.ones(graph.n_nodes)
    for _ in range(POWER_STEPS):
        # With A + I, as A alone would swing for ever on a bipartite component.
        product = graph.adjacency @ vector + vector
        growth = np.sqrt(np.bincount(components, product**2))
        previous, vector = vector, product / growth[components]
        if np.abs(vector - previous).max() < 1e-9:
            break
    eigenvalues = np.bincount(components, vector * (graph.adjacency @ vector))
    weights = np.sqrt(np.bincount(components) / graph.n_nodes) * eigenvalues / max(eigenvalues.max(), 1)
    return vector * weights[components]
