"""node2vec: nodes that random walks visit together get similar vectors."""

import numpy as np

from graphduel.algorithms.declare import embedding
from graphduel.algorithms.ops.kernels.skipgram import biased_walks, train
from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

BIAS = (0.25, 4.0, "log")
MIN_WALKS = 2000
"""A small graph gets more walks from each node, as its vectors would hardly leave their start."""


@embedding(
    max_edges=1_000_000,
    source="Grover and Leskovec, node2vec: scalable feature learning for networks, 2016",
    space={"p": BIAS, "q": BIAS, "window": (2, 10), "dimensions": [32, 64, 128], "lr": (0.01, 0.1, "log")},
)
def node2vec(
    graph: Graph,
    seed: int,
    *,
    dimensions: int = 64,
    walks: int = 10,
    length: int = 40,
    window: int = 5,
    negatives: int = 3,
    p: float = 1.0,
    q: float = 1.0,
    lr: float = 0.05,
) -> Array:
    """A skip-gram model of biased random walks."""
    require(
        min(dimensions, walks, length - 1, window, negatives) >= 1,
        "node2vec needs dimensions, walks, window and negatives of at least 1, and a length of at least 2.",
    )
    require(
        0.01 <= min(p, q) <= max(p, q) <= 100 and 0 < lr <= 0.5,
        "node2vec needs p and q from 0.01 to 100, and lr from above 0 to 0.5.",
    )
    rng, degrees = np.random.default_rng(seed), graph.degrees
    vectors = (rng.random((graph.n_nodes, dimensions), np.float32) - 0.5) / dimensions
    contexts = np.zeros_like(vectors)
    starts = np.flatnonzero(degrees)
    if not len(starts):
        return contexts
    starts = starts.repeat(-(-MIN_WALKS // (walks * len(starts))))
    frequencies = degrees**0.75 / (degrees**0.75).sum()
    rows = graph.adjacency
    for rates in np.linspace(lr, lr / 100, walks * len(starts)).reshape(walks, -1):
        walk_seed, training_seed = rng.integers(2**31, size=2)
        paths = biased_walks(rows.indptr, rows.indices, rng.permutation(starts), length, p, q, walk_seed)
        noise = rng.choice(graph.n_nodes, paths.size, p=frequencies)
        train(paths, vectors, contexts, noise, window, negatives, rates, training_seed)
    vectors[degrees == 0] = 0
    return vectors
