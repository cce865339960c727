import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from graphduel.algorithms.ops.lda import predict_lda


@pytest.mark.parametrize("known", [15, 200])
def test_agrees_with_scikit_learn(known):
    rng = np.random.default_rng(0)
    truth = np.arange(500) % 5 % 3
    points = np.column_stack(
        [(np.eye(6)[truth] + rng.normal(size=(500, 6))) @ rng.random((6, 6)), np.ones(500)]
    )
    theirs = LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto").fit(points[:known], truth[:known])
    ours = predict_lda(points, np.where(np.arange(500) < known, truth, -1), 3).argmax(axis=1)
    assert (ours == theirs.predict(points)).mean() > 0.995


def test_classes_that_do_not_vary_are_told_apart():
    points = np.array([[1, 0, 7], [1, 0, 7], [0, 1, 7], [0, 1, 7], [0.9, 0.1, 7], [0.2, 0.8, 7]])
    assert predict_lda(points, np.array([0, 0, 2, 2, -1, -1]), 3).argmax(axis=1).tolist() == [
        0,
        0,
        2,
        2,
        0,
        2,
    ]


def test_constant_points_give_the_commonest_class():
    assert predict_lda(np.zeros((4, 2)), np.array([0, 1, 1, -1]), 2).argmax(axis=1).tolist() == [1, 1, 1, 1]
