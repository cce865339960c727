"""Training examples for link models. An edge is hidden from the graph that describes it, as a test edge is."""

from collections.abc import Iterator

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges


def hidden_folds(
    graph: Graph, rng: np.random.Generator, folds: int, max_positives: int
) -> Iterator[tuple[Graph, Array]]:
    """Disjoint folds of edges, each with the unweighted graph that lacks it, until there are enough edges."""
    if graph.n_edges < 2:
        raise Skip("needs at least two edges to learn from")
    edges = graph.edges()
    wanted = max_positives
    for fold in np.array_split(rng.permutation(len(edges)), min(folds, len(edges))):
        hidden = fold[:wanted]
        yield Graph.from_edges(np.delete(edges, hidden, axis=0), graph.n_nodes), edges[hidden]
        wanted -= len(hidden)
        if wanted < len(fold) / 2:
            return


def some_non_edges(graph: Graph, count: int, rng: np.random.Generator) -> Array:
    negatives = sample_non_edges(graph, count, rng)
    if not len(negatives):
        raise Skip("needs pairs that are not linked to learn from")
    return negatives
