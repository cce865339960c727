"""Leading eigenvectors of the regularised, normalised adjacency matrix, and of other operators."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from graphduel.algorithms.ops.propagation import normalised_adjacency
from graphduel.core.arrays import Array
from graphduel.core.eigen import leading_eigenpairs
from graphduel.core.settings import require
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

NOISE = 1e-7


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
