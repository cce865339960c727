"""Leading eigenvectors of the regularised, normalised adjacency matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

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
    which = "LM" if negative_too else "LA"
    values, vectors = eigsh(operator, min(count, n - 1), which=which, tol=NOISE / 100, rng=rng)
    sizes = np.abs(values) if negative_too else values
    sizes = np.where(sizes > NOISE * np.abs(values).max(), sizes, 0)
    # Outside its own component a vector is rounding noise, which unit rows would blow up.
    vectors[np.abs(vectors) < NOISE] = 0
    # Its sign is arbitrary: each is turned towards a seeded direction, the same on every processor.
    scaled = vectors * np.sign(direction @ vectors) * np.sqrt(sizes)
    return np.pad(scaled[:, np.argsort(-sizes, kind="stable")], ((0, 0), (0, count - len(sizes))))
