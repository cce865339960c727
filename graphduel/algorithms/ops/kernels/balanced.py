"""Conjugate gradients over class memberships whose row and column sums are fixed."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel


def solve_keeping_sums(
    system: sparse.csr_array, target: Array, x: Array, steps: int, tolerance: float
) -> bool:
    """Move x, in place, to the minimum of ½ tr XᵀQX − tr XᵀG among matrices with the same row and column sums.

    Returns False if there is no minimum. The tolerance is on the mean distance left, as the diagonal gauges it.
    """
    scale = 1 / np.maximum(system.diagonal(), 1)
    return _solve(system.indptr, system.indices, system.data, scale, target, x, steps, tolerance)


@kernel(fastmath=True)
def _multiply(indptr: Array, indices: Array, values: Array, x: Array, out: Array) -> None:
    out[:] = 0
    for row in range(len(x)):
        for entry in range(np.uint32(indptr[row]), np.uint32(indptr[row + 1])):
            column, value = np.uint32(indices[entry]), values[entry]
            for c in range(x.shape[1]):
                out[row, c] += value * x[column, c]


@kernel(fastmath=True)
def _descent(residual: Array, scale: Array, out: Array) -> float:
    """Take from the residual what the sums' multipliers absorb, and precondition it. Returns their product."""
    n, k = residual.shape
    shift = scale @ residual / scale.sum()
    product = 0.0
    for row in range(n):
        mean = 0.0
        for c in range(k):
            mean += (residual[row, c] - shift[c]) / k
        for c in range(k):
            residual[row, c] -= shift[c] + mean
            out[row, c] = scale[row] * residual[row, c]
            product += out[row, c] * residual[row, c]
    return product


@kernel(fastmath=True)
def _solve(
    indptr: Array,
    indices: Array,
    values: Array,
    scale: Array,
    target: Array,
    x: Array,
    steps: int,
    tolerance: float,
) -> bool:
    image, descent = np.empty_like(x), np.empty_like(x)
    _multiply(indptr, indices, values, x, image)
    residual = target - image
    left = _descent(residual, scale, descent)
    direction = descent.copy()
    flat_x, flat_residual, flat_image = x.ravel(), residual.ravel(), image.ravel()
    flat_direction, flat_descent = direction.ravel(), descent.ravel()
    for _ in range(steps):
        if left <= tolerance**2 * len(x):
            break
        _multiply(indptr, indices, values, direction, image)
        curvature = flat_direction @ flat_image
        if curvature <= 0:
            return False
        for i in range(x.size):
            flat_x[i] += left / curvature * flat_direction[i]
            flat_residual[i] -= left / curvature * flat_image[i]
        before, left = left, _descent(residual, scale, descent)
        for i in range(x.size):
            flat_direction[i] = flat_descent[i] + left / before * flat_direction[i]
    return True
