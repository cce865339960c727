"""The product of an adjacency matrix and one-hot labels, in one pass over the edges."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel


def class_means(adjacency: sparse.csr_array, labels: Array, k: int, normalize: bool) -> Array:
    """For each node, its mean weight to the members of each class. Labels of -1 count for nothing."""
    return _class_means(adjacency.indptr, adjacency.indices, adjacency.data, labels, k, normalize)


@kernel
def _class_means(
    indptr: Array, indices: Array, weights: Array, labels: Array, k: int, normalize: bool
) -> Array:
    n = len(labels)
    # Shifted by one, so that unlabelled neighbours fall in a spare place and the inner loop has no branch.
    places = (labels + 1).astype(np.uint32)
    shares = 1 / np.maximum(np.bincount(places, minlength=k + 1), 1)
    means, sums = np.empty((n, k)), np.zeros(k + 1)
    for node in range(n):
        for entry in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            sums[places[np.uint32(indices[entry])]] += weights[entry]
        squares = 0.0
        for c in range(1, k + 1):
            sums[c] *= shares[c]
            squares += sums[c] * sums[c]
        scale = 1 / np.sqrt(squares) if normalize and squares > 0 else 1.0
        for c in range(k):
            means[node, c] = sums[c + 1] * scale
            sums[c + 1] = 0
    return means
