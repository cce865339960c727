import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.ops.kernels.kmeans import kmeans


def inertia(points, groups):
    return sum(points[groups == group].var(axis=0).sum() * (groups == group).sum() for group in set(groups))


@pytest.mark.parametrize(("n", "width"), [(30, 1), (256, 4), (257, 7), (700, 18)])
def test_finds_separate_blobs_whatever_the_block_and_column_counts(n, width):
    points, truth = make_blobs(n, centers=20 * np.arange(5)[:, None] * np.ones(width), random_state=0)
    assert adjusted_rand_score(truth, kmeans(points, 5, np.random.default_rng(0), starts=3)) == 1


def test_is_as_tight_as_scikit_learn():
    points = np.random.default_rng(0).normal(size=(600, 5))
    ours = inertia(points, kmeans(points, 8, np.random.default_rng(0), starts=10))
    assert ours == pytest.approx(KMeans(8, n_init=10, random_state=0).fit(points).inertia_, rel=0.02)


def test_copes_with_fewer_distinct_points_than_groups():
    points = np.repeat([[0.0, 1.0], [1.0, 0.0]], 3, axis=0)
    assert adjusted_rand_score([0, 0, 0, 1, 1, 1], kmeans(points, 9, np.random.default_rng(0))) == 1
