"""Linear discriminant analysis with Ledoit-Wolf shrinkage, the last step of GEE and GG-C."""

from typing import Literal

import numpy as np
from scipy.special import softmax

from graphduel.core.arrays import Array
from graphduel.core.record import Record

RIDGE = 1e-6

FitOn = Literal["train", "train+validation"]


def fitted_labels(labels: Array, validation: Array | None, fit_on: FitOn, record: Record) -> Array:
    """The labels that LDA is fitted on. The GG paper adds the validation labels, which its networks only stop on."""
    if fit_on == "train" or validation is None:
        return labels
    record.note("It also trained on the validation labels, which other methods do not.")
    return np.maximum(labels, validation)


def predict_lda(points: Array, labels: Array, k: int) -> Array:
    """Fit on the rows whose label is not -1, and give every row its class probabilities.

    This is scikit-learn's `solver="lsqr", shrinkage="auto"`, but for a small ridge. Without it, a direction
    in which no class varies is ignored, though it may separate the classes perfectly.
    """
    points = np.asarray(points, dtype=np.float64)
    sizes = np.bincount(labels[labels >= 0], minlength=k)
    classes = np.flatnonzero(sizes)
    priors = sizes[classes] / sizes.sum()
    members = [points[labels == c] for c in classes]
    means = np.array([rows.mean(axis=0) for rows in members])
    within = sum(prior * _shrunk_covariance(rows) for prior, rows in zip(priors, members, strict=True))
    ridge = RIDGE * (points.var(axis=0).mean() or 1.0)
    centre = priors @ means
    directions = np.linalg.solve(within + ridge * np.eye(points.shape[1]), (means - centre).T)
    offsets = np.log(priors) - 0.5 * np.einsum("cj,jc->c", means - centre, directions)
    return softmax((points - centre) @ directions + offsets, axis=1) @ np.eye(k)[classes]


def _shrunk_covariance(rows: Array) -> Array:
    """Ledoit and Wolf's estimate, made on standardised columns and scaled back."""
    from sklearn.covariance import ledoit_wolf

    spread = rows.std(axis=0)
    scale = np.where(spread > 1e-12 * np.abs(rows.mean(axis=0)), spread, 1)
    return ledoit_wolf(rows / scale)[0] * np.outer(scale, scale) if len(rows) > 1 else np.diag(spread)
