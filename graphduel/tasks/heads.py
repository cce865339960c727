"""How an embedding enters each board. The heads are the same for everyone.

scikit-learn is imported where it is used: a run without embeddings would wait a second for it.
"""

import warnings
from collections.abc import Sequence

import numpy as np

from graphduel.core.arrays import Array, Matrix, Scorer, standardise, unit_rows
from graphduel.core.seeds import stream
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import sample_non_edges, scorable_nodes
from graphduel.tasks.scoring.metrics import auc

STARTS = 10
INVERSE_PENALTIES = (1.0, 0.001, 0.01, 0.1, 10.0, 100.0)
MAX_FITTED_PAIRS = 5000
CHUNK_CELLS = 2**19


def k_means(points: Array, k: int, seed: int, starts: int = STARTS) -> Array:
    """Groups `0..g-1`: fewer than `k` if there are fewer distinct points."""
    from sklearn.cluster import KMeans

    groups = KMeans(min(k, len(points)), n_init=starts, random_state=seed).fit_predict(points)
    return np.unique(groups, return_inverse=True)[1]


def cluster(vectors: Array, k: int, seed: int) -> Array:
    return k_means(unit_rows(vectors).astype(np.float32), k, seed)


def classify(vectors: Array, labels: Array, validation: Array | None) -> Array:
    return best_logistic([standardise(vectors)], labels, validation, INVERSE_PENALTIES)


def best_logistic(
    candidates: Sequence[Matrix], labels: Array, validation: Array | None, inverse_penalties: Sequence[float]
) -> Array:
    """Each node's class by logistic regression on the training labels.

    Validation accuracy chooses among the candidate inputs and the penalties, and validation likelihood breaks
    ties. Without validation labels, the first of each is taken.
    """
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    train = np.flatnonzero(labels >= 0)
    classes = np.unique(labels[train])

    def probabilities(points: Matrix, c: float) -> Array:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            return LogisticRegression(C=c).fit(points[train], labels[train]).predict_proba(points)

    fits = (probabilities(points, c) for points in candidates for c in inverse_penalties)
    if validation is None:
        return classes[next(fits).argmax(axis=1)]
    held, truth = validation >= 0, validation[validation >= 0]

    def validation_score(chances: Array) -> tuple[float, float]:
        of_truth = (chances[held] * (classes == truth[:, None])).sum(axis=1)
        return np.mean(classes[chances[held].argmax(axis=1)] == truth), np.log(of_truth + 1e-12).mean()

    return classes[max(fits, key=validation_score).argmax(axis=1)]


def link_scorer(vectors: Array, graph: Graph, validation: tuple[Array, Array] | None, seed: int) -> Scorer:
    """Dot product, cosine, or a logistic model of the training edges on the product. Validation AUC chooses."""
    plain = np.ones(vectors.shape[1])
    if validation is None:
        return _weighted_product(vectors, plain)
    scorers = [_weighted_product(points, plain) for points in (vectors, unit_rows(vectors))]
    rng = stream(seed, "head")
    edges = rng.choice(graph.edges(), min(graph.n_edges, MAX_FITTED_PAIRS), replace=False)
    pairs = np.concatenate([edges, sample_non_edges(graph, len(edges), rng, scorable_nodes(graph))])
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
