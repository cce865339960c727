"""Label spreading: F = Σ αᵗ Sᵗ Y, where S is the normalised adjacency and Y the one-hot labels."""

import numpy as np

from graphduel.algorithms.declare import classifier
from graphduel.algorithms.ops.propagation import normalised_adjacency, one_hot, powers
from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph


@classifier(
    weighted=True,
    source="Zhou, Bousquet, Lal, Weston and Schölkopf, Learning with local and global consistency, 2004",
    space={"alpha": (0.1, 0.99), "hops": (2, 50)},
)
def label_spreading(graph: Graph, labels: Array, k: int, *, alpha: float = 0.9, hops: int = 30) -> Array:
    """Training labels flow along the edges, fading at each hop, and a node takes the class that it got most of."""
    require(
        0 < alpha <= 1 and hops >= 1, "label-spreading needs alpha above 0 and up to 1, and at least 1 hop."
    )
    known = one_hot(labels, k)
    received = known + sum(powers(alpha * normalised_adjacency(graph), known, hops))
    unreached = ~received.any(axis=1)
    return np.select([labels >= 0, unreached], [labels, known.sum(axis=0).argmax()], received.argmax(axis=1))
