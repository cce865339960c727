import numpy as np
from scipy import special

from graphduel.algorithms.ops.softmax import fit_probabilities


def test_recovers_the_model_that_drew_the_labels():
    rng, n = np.random.default_rng(0), 25_000
    evidence, covariates = rng.normal(size=(2, n, 3)), rng.normal(size=(n, 1))
    chances = special.softmax(2 * evidence[0] - evidence[1][:, ::-1] + covariates * [1, 0, -1], axis=1)
    labels = (rng.random((n, 1)) > chances.cumsum(axis=1)).sum(axis=1)
    assert np.abs(fit_probabilities(evidence, np.zeros(2), covariates, labels, rng) - chances).mean() < 0.01
