"""Leading eigenvectors of the regularised, normalised adjacency matrix."""

import numpy as np

from graphduel.algorithms.declare import embedding, partition
from graphduel.algorithms.ops.kernels.kmeans import kmeans
from graphduel.algorithms.ops.spectral import spectral_vectors
from graphduel.core.arrays import Array, unit_rows
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

SOURCE = (
    "Qin and Rohe, Regularized spectral clustering under the degree-corrected stochastic blockmodel, 2013"
)
MAX_EDGES = 3_000_000
REGULARISERS = (0.01, 10.0, "log")


@partition(weighted=True, max_edges=MAX_EDGES, source=SOURCE, space={"regulariser": REGULARISERS})
def spectral(graph: Graph, k: int, seed: int, record: Record, *, regulariser: float = 1.0) -> Array:
    """K-means on the directions of k leading eigenvectors, with the mean degree added to every degree."""
    points = unit_rows(spectral_vectors(graph, k, seed, regulariser=regulariser))
    record.embedding(points)
    return kmeans(points, k, np.random.default_rng(seed), starts=10)


@embedding(
    name="spectral",
    weighted=True,
    max_edges=MAX_EDGES,
    source=SOURCE,
    space={"dimensions": [8, 16, 32, 64, 128], "regulariser": REGULARISERS},
)
def spectral_embedding(graph: Graph, seed: int, *, dimensions: int = 32, regulariser: float = 1.0) -> Array:
    """The directions of the leading eigenvectors, with the mean degree added to every degree."""
    require(dimensions >= 1, "spectral:dimensions must be at least 1.")
    return unit_rows(spectral_vectors(graph, dimensions, seed, regulariser=regulariser))
