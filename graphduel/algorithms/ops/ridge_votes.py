"""What a linear model says of each node, without letting a training node see its own target."""

import numpy as np

from graphduel.algorithms.ops.propagation import one_hot
from graphduel.core.arrays import Array


def class_votes(points: Array, labels: Array, k: int, ridge: float) -> Array:
    """Ridge regression on the centred one-hot labels."""
    train = np.flatnonzero(labels >= 0)
    return ridge_votes(points, train, one_hot(labels[train], k) - 1 / k, ridge)


def ridge_votes(points: Array, train: Array, targets: Array, ridge: float) -> Array:
    """A column for each column of centred targets. A training row gets the prediction of the fit that leaves it out."""
    centred = points - points.mean(axis=0)
    known = centred[train].astype(np.float64)
    solved = np.linalg.solve(known.T @ known + ridge * np.eye(known.shape[1]), known.T)
    votes = centred @ (solved @ targets).astype(np.float32)
    leverage = np.einsum("ij,ji->i", known, solved)[:, None]
    votes[train] = (votes[train] - leverage * targets) / (1 - leverage)
    return votes
