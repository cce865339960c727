"""Leading eigenvectors of the regularised, normalised adjacency matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from graphduel.algorithms.classical.propagation import normalised_adjacency
from graphduel.algorithms.declare import embedding, partition
from graphduel.algorithms.kernels.kmeans import kmeans
from graphduel.core.arrays import Array, unit_rows
from graphduel.core.eigen import leading_eigenpairs
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.core.sharing import shared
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
    """n × dimensions: the `leading_vectors` of the regularised adjacency."""
    require(regulariser >= 0, "spectral:regulariser cannot be negative.")
    if not graph.n_edges:
        return np.zeros((graph.n_nodes, dimensions))
    return leading_vectors(normalised_adjacency(graph, regulariser=regulariser), dimensions, seed)


def leading_vectors(
    operator: sparse.csr_array | LinearOperator, count: int, seed: int, *, negative_too: bool = False
) -> Array:
    """Eigenvectors times the roots of their eigenvalues, largest first. Columns past the positive ones are zero.

    With `negative_too`, an eigenvalue counts by its size.
    """
    n, rng = operator.shape[0], np.random.default_rng(seed)
    direction = rng.random(n)
    values, vectors = leading_eigenpairs(operator, count, rng, tolerance=NOISE / 100, by_size=negative_too)
    # Outside its own component a vector is rounding noise, which unit rows would blow up.
    vectors[np.abs(vectors) < NOISE] = 0
    # Its sign is arbitrary: each is turned towards a seeded direction, the same on every processor.
    scaled = vectors * np.sign(direction @ vectors) * np.sqrt(np.abs(values))
    return np.pad(scaled, ((0, 0), (0, count - len(values))))
