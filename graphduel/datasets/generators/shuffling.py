"""The last step of every generator."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph


def shuffled(pairs: Array, labels: Array, rng: np.random.Generator) -> tuple[Graph, Array]:
    """The graph and its labels under new node numbers, which say nothing about either."""
    old_number = rng.permutation(len(labels))
    new_number = np.empty(len(labels), dtype=np.int32)
    new_number[old_number] = np.arange(len(labels))
    return Graph.from_edges(new_number[pairs], len(labels)), labels[old_number]
