"""Label spreading: F = Σ αᵗ Sᵗ Y, where S is the normalised adjacency and Y the one-hot labels."""

import numpy as np

from graphduel.algorithms.declare import classifier, regressor
from graphduel.algorithms.ops.hop_evidence import PRIOR_WEIGHT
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
    """Training labels flow along the edges, fading at each hop, and a node's probabilities are its shares of them."""
    require(
        0 < alpha <= 1 and hops >= 1, "label-spreading needs alpha above 0 and up to 1, and at least 1 hop."
    )
    known = one_hot(labels, k)
    received = known + sum(powers(alpha * normalised_adjacency(graph), known, hops))
    received[~received.any(axis=1)] = known.sum(axis=0)
    return np.where(labels[:, None] >= 0, known, received / received.sum(axis=1, keepdims=True))


@regressor(weighted=True, space={"alpha": (0.1, 0.99), "hops": (1, 30)})
def neighbour_mean(graph: Graph, values: Array, *, alpha: float = 0.5, hops: int = 6) -> Array:
    """The mean of the training values that reach a node, fading at each hop. With few, it is near their mean."""
    require(
        0 < alpha <= 1 and hops >= 1, "neighbour-mean needs alpha above 0 and up to 1, and at least 1 hop."
    )
    is_known, centre = np.isfinite(values), np.nanmean(values)
    sources = np.column_stack([np.where(is_known, values - centre, 0), is_known])
    total, weight = sum(powers(alpha * normalised_adjacency(graph), sources, hops), 0 * sources).T
    return centre + total / (weight + PRIOR_WEIGHT * (weight.mean() or 1))
