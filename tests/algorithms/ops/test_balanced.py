import numpy as np
from scipy import linalg, sparse

from graphduel.algorithms.ops.kernels.balanced import solve_keeping_sums


def test_reaches_the_minimum_that_dense_algebra_finds():
    rng, n, k = np.random.default_rng(0), 7, 3
    root = rng.normal(size=(n, n))
    system, target, x = root @ root.T + np.eye(n), rng.normal(size=(n, k)), rng.random((n, k))
    free = linalg.null_space(np.vstack([np.kron(np.eye(n), np.ones(k)), np.kron(np.ones(n), np.eye(k))]))
    hessian = free.T @ np.kron(system, np.eye(k)) @ free
    expected = x.ravel() + free @ np.linalg.solve(hessian, free.T @ (target - system @ x).ravel())
    assert solve_keeping_sums(sparse.csr_array(system), target, x, 100, 1e-10)
    np.testing.assert_allclose(x.ravel(), expected, atol=1e-8)


def test_says_when_there_is_no_minimum():
    rng = np.random.default_rng(0)
    assert not solve_keeping_sums(
        sparse.csr_array(-np.eye(4)), rng.random((4, 2)), rng.random((4, 2)), 9, 1e-9
    )
