"""Each recommender against its formula, in dense arithmetic."""

import numpy as np
import pytest
from scipy import sparse

from graphduel.algorithms.classical import recommenders
from graphduel.algorithms.ops.kernels.items import least_squares
from graphduel.core.errors import Skip

each_shape = pytest.mark.parametrize("shape", [(30, 18), (14, 25)])


def ones(shape):
    return (
        (np.random.default_rng(0).random(shape) < 0.3)
        | np.eye(*shape, dtype=bool)
        | (np.arange(shape[0]) == 0)[:, None]
    ) * 1.0


def agrees(method, matrix, expected, *inputs, **settings):
    """On the items that a user does not have. Weights must not matter."""
    scores = method(sparse.csr_array(3 * matrix), *inputs, **settings)(np.arange(len(matrix)))
    return scores[matrix == 0] == pytest.approx(expected[matrix == 0], abs=2e-4)


@each_shape
def test_ease(shape):
    x = ones(shape)
    inverse = np.linalg.inv(x.T @ x + 7 * np.eye(shape[1]))
    assert agrees(recommenders.ease, x, x @ (np.eye(shape[1]) - inverse / np.diag(inverse)), penalty=7)


@each_shape
def test_rp3beta(shape):
    x = ones(shape)
    walks = x @ (x / x.sum(0)).T @ (x / x.sum(1, keepdims=True))
    assert agrees(recommenders.rp3beta, x, walks / x.sum(0) ** 0.4, beta=0.4)


@each_shape
def test_item_knn(shape):
    x = ones(shape)
    cosines = x.T @ x / (np.sqrt(np.outer(x.sum(0), x.sum(0))) + 2)
    assert agrees(recommenders.item_knn, x, x @ cosines, shrink=2)


@each_shape
def test_gf_cf(shape):
    x = ones(shape)
    roots = np.sqrt(x.sum(0))
    scaled = x / np.sqrt(x.sum(1, keepdims=True)) / roots
    leading = np.linalg.svd(scaled)[2][:4]
    expected = x @ scaled.T @ scaled + 0.3 * (x / roots) @ leading.T @ leading * roots
    assert agrees(recommenders.gf_cf, x, expected, 0, rank=4)


def test_a_sweep_of_als_is_weighted_ridge_regression():
    x, items = ones((30, 18)), np.random.default_rng(1).normal(size=(18, 4)).astype(np.float32)
    weights = 1 + 5 * x[3]
    expected = np.linalg.solve(items.T * weights @ items + 2 * np.eye(4), items.T @ (weights * x[3]))
    assert least_squares(sparse.csr_array(x), items, 5, 2)[3] == pytest.approx(expected, abs=1e-4)


def test_ease_refuses_too_many_items():
    with pytest.raises(Skip, match="20,000 items"):
        recommenders.ease(sparse.eye_array(5, 30_000, format="csr"))
