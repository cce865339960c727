"""A softmax over class evidence that needs very few labels: one weight for each kind of evidence.

The logit of class c is Σ_h w_h · evidence[h, node, c], plus a strongly penalised linear map of all the evidence
and of the node's covariates, which learns what the weights cannot: that one class's neighbours speak for another.
"""

import numpy as np
from scipy import optimize, special

from graphduel.algorithms.ops.propagation import one_hot
from graphduel.core.arrays import Array

# The deviations of the normal priors.
WEIGHT_SPREAD = 1.0
MAP_SPREAD = 0.45
COVARIATE_SPREAD = 0.8
BIAS_SPREAD = 2.0
MAX_ROWS = 20_000


def fit_probabilities(
    evidence: Array, expected_weights: Array, covariates: Array, labels: Array, rng: np.random.Generator
) -> Array:
    """n × k class probabilities from h × n × k evidence and n × t covariates, fitted on the rows with a label."""
    kinds, n, k = evidence.shape
    rows = np.sort(rng.permutation(np.flatnonzero(labels >= 0))[:MAX_ROWS])
    targets = one_hot(labels[rows], k)
    log_priors = np.log(np.maximum(targets.sum(axis=0), 1e-9))

    def inputs(nodes: Array | slice) -> tuple[Array, Array]:
        """Columns are scaled by their spreads, so that every parameter has a standard normal prior."""
        seen = evidence[:, nodes].astype(np.float64)
        bias = np.full(seen.shape[1], BIAS_SPREAD)
        return seen.reshape(kinds, -1), np.column_stack(
            [*(MAP_SPREAD * seen), COVARIATE_SPREAD * covariates[nodes], bias]
        )

    def logits(parameters: Array, flat: Array, columns: Array) -> Array:
        weights = expected_weights + WEIGHT_SPREAD * parameters[:kinds]
        return (weights @ flat).reshape(-1, k) + columns @ parameters[kinds:].reshape(-1, k) + log_priors

    def loss_and_gradient(parameters: Array, flat: Array, columns: Array) -> tuple[float, Array]:
        shifted = logits(parameters, flat, columns)
        shifted -= shifted.max(axis=1, keepdims=True)
        odds = np.exp(shifted)
        totals = odds.sum(axis=1, keepdims=True)
        errors = odds / totals - targets
        loss = np.log(totals).sum() - np.vdot(shifted, targets) + parameters @ parameters / 2
        gradient = np.concatenate([WEIGHT_SPREAD * flat @ errors.ravel(), (columns.T @ errors).ravel()])
        return loss, gradient + parameters

    known = inputs(rows)
    start = np.zeros(kinds + known[1].shape[1] * k)
    fitted = optimize.minimize(
        loss_and_gradient, start, known, "L-BFGS-B", jac=True, options={"ftol": 1e-6}
    ).x
    parts = (inputs(slice(first, first + MAX_ROWS)) for first in range(0, n, MAX_ROWS))
    return np.concatenate([special.softmax(logits(fitted, *part), axis=1) for part in parts])
