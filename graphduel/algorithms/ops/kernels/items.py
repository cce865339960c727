"""Kernels of the recommenders: walks from items to users and back, and a sweep of alternating least squares."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel

Rows = tuple[Array, Array, Array]


def two_steps(starts: sparse.csr_array, to_users: sparse.csr_array, to_items: sparse.csr_array) -> Array:
    """`starts @ to_users @ to_items` as a dense block, without the sparse products in between."""
    result = np.zeros((starts.shape[0], to_items.shape[1]), dtype=np.float32)
    _two_steps(_rows(starts), _rows(to_users), _rows(to_items), result)
    return result


def least_squares(interactions: sparse.csr_array, others: Array, confidence: float, penalty: float) -> Array:
    """Each row's best vector, given the columns'. A stored cell counts as 1 with the extra weight `confidence`."""
    shared = others.T @ others + penalty * np.eye(others.shape[1], dtype=others.dtype)
    return _least_squares(interactions.indptr, interactions.indices, others, shared, np.float32(confidence))


def _rows(matrix: sparse.csr_array) -> Rows:
    return (
        matrix.indptr,
        matrix.indices.view(f"u{matrix.indices.itemsize}"),
        matrix.data.astype(np.float32, copy=False),
    )


@kernel
def _two_steps(starts: Rows, to_users: Rows, to_items: Rows, result: Array) -> None:
    reached = np.zeros(len(to_items[0]) - 1, dtype=np.float32)
    users = np.empty(len(reached), dtype=np.int64)
    for row, totals in enumerate(result):
        count = 0
        for start in range(starts[0][row], starts[0][row + 1]):
            item = starts[1][start]
            for entry in range(to_users[0][item], to_users[0][item + 1]):
                user, mass = to_users[1][entry], starts[2][start] * to_users[2][entry]
                if mass > 0 and reached[user] == 0:
                    users[count] = user
                    count += 1
                reached[user] += mass
        for user in users[:count]:
            own, mass = slice(to_items[0][user], to_items[0][user + 1]), reached[user]
            items, weights = to_items[1][own], to_items[2][own]
            for entry in range(len(items)):
                totals[items[entry]] += mass * weights[entry]
            reached[user] = 0


@kernel
def _least_squares(indptr: Array, indices: Array, others: Array, shared: Array, confidence: float) -> Array:
    vectors = np.zeros((len(indptr) - 1, others.shape[1]), dtype=others.dtype)
    for row in range(len(vectors)):
        own = others[indices[indptr[row] : indptr[row + 1]]]
        if len(own):
            total = own.sum(axis=0)
            vectors[row] = np.linalg.solve(shared + confidence * (own.T @ own), total + confidence * total)
    return vectors
