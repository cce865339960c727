"""Leading eigenvectors of the regularised, normalised adjacency matrix."""

import numpy as np
from scipy.sparse.linalg import eigsh

from graphduel.algorithms.classical.propagation import normalised_adjacency
from graphduel.algorithms.declare import embedding, partition
from graphduel.algorithms.kernels.kmeans import kmeans
from graphduel.algorithms.record import Record
from graphduel.algorithms.sharing import shared
from graphduel.core.arrays import Array, unit_rows
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

SOURCE = (
    "Qin and Rohe, Regularized spectral clustering under the degree-corrected stochastic blockmodel, 2013"
)
MAX_EDGES = 3_000_000
REGULARISERS = (0.01, 10.0, "log")
NOISE = 1e-7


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


@shared
def spectral_vectors(graph: Graph, dimensions: int, seed: int, *, regulariser: float = 1.0) -> Array:
    """n × dimensions: leading eigenvectors times the roots of their eigenvalues; zero past the positive ones."""
    require(regulariser >= 0, "spectral:regulariser cannot be negative.")
    n, rng = graph.n_nodes, np.random.default_rng(seed)
    points = np.zeros((n, dimensions))
    if not graph.n_edges:
        return points
    operator = normalised_adjacency(graph, regulariser=regulariser)
    values, vectors = eigsh(operator, min(dimensions, n - 1), which="LA", tol=NOISE / 100, rng=rng)
    # An eigenvector's sign is arbitrary: turn each towards a seeded direction, the same on every processor.
    signs = np.sign(np.random.default_rng(seed).random(n) @ vectors)
    points[:, : len(values)] = (vectors * signs * np.sqrt(np.where(values > NOISE, values, 0)))[:, ::-1]
    # Outside their own component the vectors are rounding noise, which unit rows would blow up.
    points[np.abs(points) < NOISE] = 0
    return points
