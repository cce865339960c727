"""GEE over many hops. With few labels most nodes have no labelled neighbour, but nearly all have one in reach."""

import numpy as np

from graphduel.algorithms.declare import classifier, regressor
from graphduel.algorithms.ops.features import reduced_features, smooth
from graphduel.algorithms.ops.hop_evidence import (
    DISCOUNT,
    HOPS,
    NEAR_HOPS,
    degree_covariates,
    hop_evidence,
    hop_means,
    hop_scores,
)
from graphduel.algorithms.ops.ridge_votes import class_votes
from graphduel.algorithms.ops.scaling import SCALINGS, Scaling
from graphduel.algorithms.ops.softmax import fit_probabilities
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph
from graphduel.tasks.heads import best_ridge

FEATURE_WEIGHTS = (0.0, 1.0, 1.0, 2.0, 1.0, 3.0)
"""The same four, then a node's own features and its smoothed ones."""
SPACE = {"hops": (NEAR_HOPS, 40), "discount": (0.3, 1.0)}


@classifier(weighted=True, space=SPACE)
def gee_hops(
    graph: Graph,
    labels: Array,
    k: int,
    seed: int,
    record: Record,
    *,
    hops: int = HOPS,
    discount: float = DISCOUNT,
) -> Array:
    """The classes that reach a node in one, two, three and many hops, and its degree, weighed by a softmax."""
    scores = hop_scores(graph, labels, k, seed, hops=hops, discount=discount)
    record.embedding(scores)
    return scores


@classifier(
    weighted=True, space=SPACE | {"smoothing": (1, 16), "ridge": (0.01, 10.0, "log"), "normalize": SCALINGS}
)
def gee_hops_features(
    graph: Graph,
    features: Matrix,
    labels: Array,
    k: int,
    seed: int,
    record: Record,
    *,
    hops: int = HOPS,
    discount: float = DISCOUNT,
    smoothing: int = 8,
    ridge: float = 1.0,
    dimensions: int = 128,
    normalize: Scaling = True,
) -> Array:
    """gee-hops that also weighs what a node's own and its smoothed features say of its class."""
    require(
        smoothing >= 0 and ridge > 0 and dimensions >= 1,
        "gee-hops-features needs smoothing of at least 0, a ridge above 0 and at least 1 dimension.",
    )
    rng = np.random.default_rng(seed)
    own = reduced_features(features, dimensions, seed, normalize)
    votes = [class_votes(points, labels, k, ridge) for points in (own, smooth(graph, own, smoothing))]
    evidence = np.concatenate([hop_evidence(graph, labels, k, rng, hops, discount), votes], dtype=np.float32)
    scores = fit_probabilities(evidence, np.array(FEATURE_WEIGHTS), degree_covariates(graph), labels, rng)
    record.embedding(scores)
    return scores


@regressor(name="gee-hops", weighted=True, space=SPACE)
def hop_regression(
    graph: Graph,
    values: Array,
    seed: int,
    validation: Array | None = None,
    metric: str = "r2",
    *,
    hops: int = HOPS,
    discount: float = DISCOUNT,
) -> Array:
    """Ridge regression on the mean values that reach a node in one, two, three and many hops, and on its degree."""
    return best_ridge(_hop_inputs(graph, values, seed, hops, discount), values, validation, metric)


@regressor(
    name="gee-hops-features", weighted=True, space=SPACE | {"smoothing": (1, 16), "normalize": SCALINGS}
)
def hop_regression_with_features(
    graph: Graph,
    features: Matrix,
    values: Array,
    seed: int,
    validation: Array | None = None,
    metric: str = "r2",
    *,
    hops: int = HOPS,
    discount: float = DISCOUNT,
    smoothing: int = 8,
    dimensions: int = 128,
    normalize: Scaling = True,
) -> Array:
    """gee-hops that also reads a node's own features, its neighbours' mean ones, and its smoothed ones."""
    require(
        smoothing >= 0 and dimensions >= 1, "gee-hops-features needs smoothing of at least 0 and a dimension."
    )
    own = reduced_features(features, dimensions, seed, normalize)
    around = graph.adjacency @ own / graph.adjacency.sum(axis=1).clip(min=1e-30)[:, None]
    read = np.hstack([own, around / (np.sqrt(around.var(axis=0).sum()) or 1), smooth(graph, own, smoothing)])
    candidates = [np.hstack([points, read]) for points in _hop_inputs(graph, values, seed, hops, discount)]
    return best_ridge(candidates, values, validation, metric)


def _hop_inputs(graph: Graph, values: Array, seed: int, hops: int, discount: float) -> list[Array]:
    """The means and the degrees: as they are, and with their products, since hubs may follow another rule."""
    means = hop_means(graph, values, np.random.default_rng(seed), hops, discount)
    points = standardise(np.hstack([means, degree_covariates(graph)]))
    first, second = np.triu_indices(points.shape[1])
    bounded = np.tanh(points / 2)
    return [points, np.hstack([points, bounded[:, first] * bounded[:, second]])]
