"""Correct and Smooth: a model of the features alone, mended by its errors on nearby training nodes."""

from functools import partial

import numpy as np
from scipy import sparse

from graphduel.algorithms.declare import classifier
from graphduel.algorithms.ops.propagation import normalised_adjacency, one_hot
from graphduel.algorithms.ops.scaling import INVERSE_PENALTIES, SCALINGS, Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph
from graphduel.tasks.heads import best_logistic
from graphduel.tasks.scoring.supervised import validation_score

CORRECTIONS, SMOOTHINGS = (0.9, 0.0), (0.8, 0.95, 0.5, 0.0)
"""How far errors and labels spread. Validation labels choose by the final answer; without any, the first of each."""


@classifier(
    weighted=True,
    source="Huang and others, Combining label propagation and simple models out-performs graph neural networks, 2021",
    space={"hops": (5, 50), "normalize": SCALINGS},
)
def correct_and_smooth(
    graph: Graph,
    features: Matrix,
    labels: Array,
    k: int,
    validation: Array | None = None,
    metric: str = "accuracy",
    *,
    hops: int = 20,
    normalize: Scaling = True,
) -> Array:
    """Logistic regression on the features. Its errors, and then its answers and the labels, spread along the edges."""
    require(hops >= 1, "correct-and-smooth needs at least 1 hop.")
    operator, known, rows = (
        normalised_adjacency(graph),
        one_hot(labels, k),
        scaled_features(features, normalize),
    )
    bases = (best_logistic([rows], labels, None, [c], metric) for c in INVERSE_PENALTIES)
    corrected = (correct(operator, base, known, alpha, hops) for base in bases for alpha in CORRECTIONS)
    answers = (smoothen(operator, guess, known, alpha, hops) for guess in corrected for alpha in SMOOTHINGS)
    return (
        next(answers)
        if validation is None
        else max(answers, key=partial(validation_score, metric, validation))
    )


def correct(operator: sparse.csr_array, base: Array, known: Array, alpha: float, hops: int) -> Array:
    """Whatever error reaches a node is scaled to the mean size of the training errors, and added."""
    is_known = known.any(axis=1, keepdims=True)
    errors = is_known * (known - base)
    spread = _spread(operator, errors, alpha, hops)
    sizes = np.abs(spread).sum(axis=1, keepdims=True)
    return base + spread * (np.abs(errors).sum() / is_known.sum() / np.where(sizes > 0, sizes, 1))


def smoothen(operator: sparse.csr_array, guess: Array, known: Array, alpha: float, hops: int) -> Array:
    start = np.where(known.any(axis=1, keepdims=True), known, guess)
    shares = _spread(operator, start, alpha, hops).clip(min=1e-12)
    return shares / shares.sum(axis=1, keepdims=True)


def _spread(operator: sparse.csr_array, start: Array, alpha: float, hops: int) -> Array:
    values = start
    for _ in range(hops if alpha else 0):
        values = alpha * (operator @ values) + (1 - alpha) * start
    return values
