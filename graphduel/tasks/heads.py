"""How an embedding enters each board. The heads are the same for everyone.

scikit-learn is imported where it is used: a run without embeddings would wait a second for it.
"""

import warnings
from collections.abc import Sequence
from functools import partial

import numpy as np

from graphduel.core.arrays import Array, Matrix, Scorer, standardise, unit_rows
from graphduel.core.seeds import stream
from graphduel.tasks.known_links import Links
from graphduel.tasks.pairs import sample_non_edges, scorable_nodes
from graphduel.tasks.scoring.metrics import auc
from graphduel.tasks.scoring.supervised import class_weights, unweighted, validation_score

STARTS = 10
INVERSE_PENALTIES = (1.0, 0.001, 0.01, 0.1, 10.0, 100.0)
RIDGE_PENALTIES = (1.0, 0.01, 0.1, 10.0, 100.0, 1000.0, 10_000.0)
PRIOR_POWERS = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_FITTED_PAIRS = 5000
CHUNK_CELLS = 2**19


def k_means(points: Array, k: int, seed: int, starts: int = STARTS) -> Array:
    """Groups `0..g-1`: fewer than `k` if there are fewer distinct points."""
    from sklearn.cluster import KMeans

    groups = KMeans(min(k, len(points)), n_init=starts, random_state=seed).fit_predict(points)
    return np.unique(groups, return_inverse=True)[1]


def cluster(vectors: Array, k: int, seed: int) -> Array:
    return k_means(unit_rows(vectors).astype(np.float32), k, seed)


def classify(vectors: Array, labels: Array, validation: Array | None, metric: str = "accuracy") -> Array:
    return best_logistic([standardise(vectors)], labels, validation, INVERSE_PENALTIES, metric)


def regress(vectors: Array, values: Array, validation: Array | None, metric: str = "r2") -> Array:
    return best_ridge([standardise(vectors)], values, validation, metric)


def best_logistic(
    candidates: Sequence[Matrix],
    labels: Array,
    validation: Array | None,
    inverse_penalties: Sequence[float],
    metric: str = "accuracy",
) -> Array:
    """Each node's class probabilities, by logistic regression on the training labels.

    The metric on validation nodes chooses among the candidate inputs and the penalties, and their likelihood breaks
    ties. Without validation labels, the first of each is taken.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    train, weights = np.flatnonzero(labels >= 0), class_weights(labels, metric)

    def probabilities(points: Matrix, c: float) -> Array:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            model = LogisticRegression(C=c).fit(points[train], labels[train], weights[labels[train]])
        return model.predict_proba(points) @ np.eye(len(weights))[model.classes_]

    fits = (probabilities(points, c) for points in candidates for c in inverse_penalties)
    if validation is None:
        return unweighted(next(fits), weights)
    # A class that no training node has is equally unlikely under every fit.
    held = np.flatnonzero(np.isin(validation, labels[train]))

    def score(chances: Array) -> tuple[float, float]:
        likelihood = np.log(chances[held, validation[held]] + 1e-12).sum()
        return validation_score(metric, validation, chances), likelihood

    return unweighted(max(fits, key=score), weights)


def best_ridge(
    candidates: Sequence[Matrix], values: Array, validation: Array | None, metric: str = "r2"
) -> Array:
    """Each node's quantity by ridge regression, chosen as in `best_logistic`."""
    from sklearn.linear_model import Ridge

    train = np.flatnonzero(np.isfinite(values))
    centre, scale = values[train].mean(), values[train].std() or 1.0
    targets = (values[train] - centre) / scale
    fits = (
        centre + scale * Ridge(penalty).fit(points[train], targets).predict(points).astype(np.float64)
        for points in candidates
        for penalty in RIDGE_PENALTIES
    )
    return next(fits) if validation is None else max(fits, key=partial(validation_score, metric, validation))


def decide(probabilities: Array, labels: Array, validation: Array | None, metric: str) -> Array:
    """Each node's class. The likeliest one suits only accuracy, since it is seldom a rare class.

    Under AUC or AP on two classes, the rare one is given to as large a share of the nodes as it has in training.
    Otherwise the probabilities are divided by a power of the class sizes, which validation nodes choose.
    """
    sizes = np.bincount(labels[labels >= 0])
    if metric == "accuracy":
        return probabilities.argmax(axis=1)
    if metric in ("auc", "ap") and len(sizes) == 2:
        rare = int(sizes[1] <= sizes[0])
        cut = min(np.quantile(probabilities[:, rare], 1 - sizes[rare] / sizes.sum()), 0.5)
        return np.where(probabilities[:, rare] > cut, rare, 1 - rare)
    judge = "balanced_accuracy" if metric == "balanced_accuracy" else "macro_f1"
    powers = (1.0 if metric == "balanced_accuracy" else 0.5, *PRIOR_POWERS)
    adjusted = (probabilities / sizes**power for power in powers)
    best = (
        next(adjusted)
        if validation is None
        else max(adjusted, key=partial(validation_score, judge, validation))
    )
    return best.argmax(axis=1)


def link_scorer(vectors: Array, links: Links, validation: tuple[Array, Array] | None, seed: int) -> Scorer:
    """Dot product, cosine, or a logistic model of the training edges on the product. Validation AUC chooses."""
    plain = np.ones(vectors.shape[1])
    if validation is None:
        return _weighted_product(vectors, plain)
    scorers = [_weighted_product(points, plain) for points in (vectors, unit_rows(vectors))]
    graph, rng = links.graph, stream(seed, "head")
    edges = rng.choice(graph.edges(), min(graph.n_edges, MAX_FITTED_PAIRS), replace=False)
    pairs = np.concatenate(
        [edges, sample_non_edges(graph, len(edges), rng, scorable_nodes(graph), links.n_first)]
    )
    if len(pairs) > len(edges):
        products = vectors[pairs[:, 0]].astype(np.float64) * vectors[pairs[:, 1]]
        scorers.append(_weighted_product(vectors, _fit_weights(products, np.arange(len(pairs)) < len(edges))))
    return max(scorers, key=lambda scorer: auc(*(scorer(part[:MAX_FITTED_PAIRS]) for part in validation)))


def _fit_weights(products: Array, linked: Array) -> Array:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=0.1).fit(standardise(products), linked)
    return model.coef_[0] / np.maximum(products.std(axis=0), np.finfo(float).tiny)


def _weighted_product(vectors: Array, weights: Array) -> Scorer:
    weighted = vectors * weights

    def scorer(pairs: Array) -> Array:
        # In one orientation, so that rounding cannot tell a pair from its reverse.
        chunks = np.array_split(np.sort(pairs, axis=1), len(pairs) * vectors.shape[1] // CHUNK_CELLS + 1)
        return np.concatenate(
            [np.einsum("ij,ij->i", weighted[part[:, 0]], vectors[part[:, 1]]) for part in chunks]
        )

    return scorer
