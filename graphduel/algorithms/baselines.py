"""Floors: what a board gives away to a method that learns nothing, or knows only degrees."""

import numpy as np

from graphduel.algorithms.declare import classifier, embedding, link_scorer, partition, regressor
from graphduel.algorithms.ops.edge_folds import hidden_folds
from graphduel.core.arrays import Array, Scorer
from graphduel.datasets.graph import Graph

GROUPS = 4
"""How many groups a baseline makes where `k` is not known."""
MAX_POSITIVES = 10_000


@embedding(name="random", family="baseline")
def random_points(graph: Graph, seed: int) -> Array:
    """Chance: points that have nothing to do with the graph."""
    return np.random.default_rng(seed).normal(size=(graph.n_nodes, 4))


@partition(name="random", family="baseline")
def random_groups(graph: Graph, seed: int, k: int | None = None) -> Array:
    """Chance: a group drawn for each node."""
    return np.random.default_rng(seed).integers(k or GROUPS, size=graph.n_nodes)


@classifier(name="random", family="baseline")
def random_classes(graph: Graph, seed: int, k: int) -> Array:
    """Chance: probabilities drawn for each node."""
    return np.random.default_rng(seed).dirichlet(np.ones(k), graph.n_nodes)


@link_scorer(name="random", family="baseline")
def random_scores(graph: Graph, seed: int) -> Scorer:
    """Chance: a score drawn for each pair."""
    draws = np.random.default_rng(seed).random(graph.n_nodes)
    # The fractional part is uniform whatever either end drew, and the same in both orientations.
    return lambda pairs: draws[pairs].sum(axis=1) % 1


@link_scorer(family="baseline")
def degrees_only(graph: Graph, seed: int, scores_unseen: bool = False) -> Scorer:
    """Boosted trees that see the degrees of a pair's two ends, and nothing else."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    def describe(known: Graph, pairs: Array) -> Array:
        degrees = np.sort(known.degrees[pairs], axis=1)
        return np.column_stack([degrees, degrees.prod(axis=1)])

    folds = list(hidden_folds(graph, np.random.default_rng(seed), MAX_POSITIVES, scores_unseen))
    linked = np.concatenate([describe(fold.rest, fold.positives) for fold in folds])
    apart = np.concatenate([describe(fold.rest, fold.negatives) for fold in folds])
    model = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=30, max_depth=3, early_stopping=False, random_state=seed
    ).fit(np.concatenate([linked, apart]), np.repeat([True, False], [len(linked), len(apart)]))
    return lambda pairs: model.decision_function(describe(graph, pairs))


@classifier(family="baseline")
def majority(labels: Array) -> Array:
    """The shares of the training classes for every node, so the commonest one is always the likeliest."""
    sizes = np.bincount(labels[labels >= 0])
    return np.tile(sizes / sizes.sum(), (len(labels), 1))


@regressor(family="baseline")
def mean(values: Array, metric: str = "r2") -> Array:
    """The mean of the training values for every node, or their median where MAE ranks."""
    return np.full(len(values), (np.nanmedian if metric == "mae" else np.nanmean)(values))


@embedding(family="baseline")
def degree(graph: Graph) -> Array:
    """The logarithm of a node's degree, and nothing else."""
    return np.log1p(graph.degrees)[:, None]


@partition(name="degree", family="baseline")
def degree_bands(graph: Graph, k: int | None = None) -> Array:
    """Bands of about equal size, from the lowest degrees to the highest."""
    degrees = graph.degrees
    counts = np.bincount(degrees)
    mean_ranks = np.cumsum(counts) - counts / 2
    return (mean_ranks[degrees] * (k or GROUPS) / graph.n_nodes).astype(np.int64)
