"""Leading eigenpairs of a symmetric operator, repeated eigenvalues included."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from graphduel.core.arrays import Array

SEARCH_TOLERANCE = 1e-3


def leading_eigenpairs(
    operator: sparse.csr_array | LinearOperator,
    count: int,
    rng: np.random.Generator,
    *,
    tolerance: float,
    by_size: bool = False,
) -> tuple[Array, Array]:
    """At most `count` positive eigenvalues, largest first, and their vectors. `by_size` takes negative ones too.

    From one start, Lanczos' method may find only one copy of a repeated eigenvalue, and return smaller ones in
    place of the others. So the rest of the space is searched again until it holds nothing larger.
    """
    n = operator.shape[0]
    count, which = min(count, n - 1), "LM" if by_size else "LA"
    values, vectors = np.empty(0), np.empty((n, 0))
    rest = operator
    while True:
        found = eigsh(rest, count, which=which, tol=tolerance, rng=rng)
        values, vectors = np.append(values, found[0]), np.hstack([vectors, found[1]])
        sizes = np.abs(values) if by_size else values
        noise = 100 * min(tolerance, 1e-6) * np.abs(values).max()
        order = np.argsort(-sizes, kind="stable")[: min(count, (sizes > noise).sum())]
        values, vectors = values[order], vectors[:, order]
        rest = _deflated(operator, vectors)
        least = sizes[order[-1]] * (1 + tolerance) if len(order) == count else 0
        if _largest(rest, which, rng, noise) <= least + noise:
            return values, vectors


def _deflated(operator: sparse.csr_array | LinearOperator, vectors: Array) -> LinearOperator:
    def outside(x: Array) -> Array:
        return x - vectors @ (vectors.T @ x)

    return LinearOperator(operator.shape, lambda x: outside(operator @ outside(x)), dtype=np.float64)


def _largest(operator: LinearOperator, which: str, rng: np.random.Generator, noise: float) -> float:
    """A lower bound, which a loose tolerance makes quick."""
    # ARPACK fails on an operator that is zero.
    if np.linalg.norm(operator @ rng.standard_normal(operator.shape[0])) <= noise:
        return 0.0
    (value,) = eigsh(operator, 1, which=which, tol=SEARCH_TOLERANCE, rng=rng, return_eigenvectors=False)
    return float(abs(value) if which == "LM" else value)
