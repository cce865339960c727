"""Training examples for link models. An edge is hidden from the graph that describes it, as a test edge is."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges, scorable_nodes

FOLDS = 10


@dataclass(frozen=True)
class Fold:
    rest: Graph
    """Unweighted, and without the fold's edges."""
    positives: Array
    negatives: Array
    """Uniform non-edges, as many as the positives where the graph has enough."""
    among: Array
    """A mask of the nodes that the pairs may have as ends."""


def hidden_folds(
    graph: Graph, rng: np.random.Generator, max_positives: int, unseen: bool = False
) -> Iterator[Fold]:
    """Disjoint folds of edges, until there are enough. Unless `unseen`, each end of a pair keeps an edge."""
    edges, wanted = graph.edges(), max_positives
    for rows in np.array_split(rng.permutation(len(edges)), FOLDS):
        hidden = edges[rows[:wanted]]
        rest = Graph.from_edges(np.delete(edges, rows[:wanted], axis=0), graph.n_nodes)
        among = scorable_nodes(rest, unseen)
        positives = hidden[among[hidden].all(axis=1)]
        negatives = sample_non_edges(graph, len(positives), rng, among)
        if len(negatives):
            yield Fold(rest, positives, negatives, among)
            wanted -= len(positives)
            if wanted < len(rows) / 2:
                return
    if wanted == max_positives:
        raise Skip("needs non-edges, and edges between nodes that have others, to learn from")
