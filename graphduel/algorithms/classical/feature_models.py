"""What node features give without a neural network: alone, or smoothed over the graph first."""

from functools import partial

import numpy as np

from graphduel.algorithms.declare import classifier, embedding, link_scorer, partition, regressor
from graphduel.algorithms.ops.features import cosines, reduced_features, smooth
from graphduel.algorithms.ops.kernels.kmeans import kmeans
from graphduel.algorithms.ops.scaling import INVERSE_PENALTIES, SCALINGS, Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix, Scorer, unit_rows
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph
from graphduel.tasks.heads import best_logistic, best_ridge

SOURCE = "Zhu and Koniusz, Simple spectral graph convolution, 2021"
SMOOTHING = {"hops": (1, 16), "dimensions": [32, 64, 128, 256], "normalize": SCALINGS}


@classifier(space={"normalize": SCALINGS})
def logistic_features(
    features: Matrix,
    labels: Array,
    validation: Array | None = None,
    metric: str = "accuracy",
    *,
    normalize: Scaling = True,
) -> Array:
    """Logistic regression on the features, with no graph at all."""
    return best_logistic(
        [scaled_features(features, normalize)], labels, validation, INVERSE_PENALTIES, metric
    )


@classifier(weighted=True, source=SOURCE, space=SMOOTHING)
def smoothed_features(
    graph: Graph,
    features: Matrix,
    labels: Array,
    seed: int,
    validation: Array | None = None,
    metric: str = "accuracy",
    *,
    hops: int = 8,
    dimensions: int = 128,
    normalize: Scaling = True,
) -> Array:
    """Logistic regression on features averaged over a few hops, and on a node's own where that helps."""
    own, smoothed = _own_and_smoothed(graph, features, seed, hops, dimensions, normalize)
    return best_logistic(
        [smoothed, np.hstack([own, smoothed])], labels, validation, INVERSE_PENALTIES, metric
    )


@regressor(space={"normalize": SCALINGS})
def ridge_features(
    features: Matrix,
    values: Array,
    validation: Array | None = None,
    metric: str = "r2",
    *,
    normalize: Scaling = True,
) -> Array:
    """Ridge regression on the features, with no graph at all."""
    return best_ridge([scaled_features(features, normalize)], values, validation, metric)


@regressor(name="smoothed-features", weighted=True, source=SOURCE, space=SMOOTHING)
def smoothed_regression(
    graph: Graph,
    features: Matrix,
    values: Array,
    seed: int,
    validation: Array | None = None,
    metric: str = "r2",
    *,
    hops: int = 8,
    dimensions: int = 128,
    normalize: Scaling = True,
) -> Array:
    """Ridge regression on features averaged over a few hops, and on a node's own where that helps."""
    own, smoothed = _own_and_smoothed(graph, features, seed, hops, dimensions, normalize)
    return best_ridge([np.hstack([own, smoothed]), smoothed], values, validation, metric)


@embedding(name="smoothed-features", weighted=True, source=SOURCE, space=SMOOTHING)
def smoothed_embedding(
    graph: Graph,
    features: Matrix,
    seed: int,
    *,
    hops: int = 8,
    dimensions: int = 64,
    normalize: Scaling = True,
) -> Array:
    """Features averaged over a few hops."""
    return _own_and_smoothed(graph, features, seed, hops, dimensions, normalize)[1]


@partition(weighted=True, source=SOURCE, space=SMOOTHING)
def smoothed_kmeans(
    graph: Graph,
    features: Matrix,
    k: int,
    seed: int,
    record: Record,
    *,
    hops: int = 8,
    dimensions: int = 64,
    normalize: Scaling = True,
) -> Array:
    """K-means on features averaged over a few hops."""
    points = unit_rows(
        smoothed_embedding(graph, features, seed, hops=hops, dimensions=dimensions, normalize=normalize)
    )
    record.embedding(points)
    return kmeans(points, k, np.random.default_rng(seed), starts=10)


@link_scorer(space={"normalize": SCALINGS})
def feature_cosine(features: Matrix, *, normalize: Scaling = True) -> Scorer:
    """The cosine of two nodes' features, with no graph at all."""
    return partial(cosines, scaled_features(features, normalize))


def _own_and_smoothed(
    graph: Graph, features: Matrix, seed: int, hops: int, dimensions: int, normalize: Scaling
) -> tuple[Array, Array]:
    require(hops >= 0 and dimensions >= 1, "Smoothing needs hops of at least 0 and dimensions of at least 1.")
    own = reduced_features(features, dimensions, seed, normalize)
    return own, smooth(graph, own, hops)
