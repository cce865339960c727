"""Floors: what a board gives away to a method that learns nothing, or knows only degrees."""

import numpy as np
from scipy import sparse

from graphduel.algorithms.declare import classifier, embedding, link_scorer, partition, recommender, regressor
from graphduel.algorithms.ops.edge_folds import hidden_folds
from graphduel.algorithms.ops.link_context import activity
from graphduel.core.arrays import Array, Recommender, Scorer
from graphduel.datasets.edge_table import Events
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links
from graphduel.tasks.scoring.metrics import auc

GROUPS = 4
"""How many groups a baseline makes where `k` is not known."""
MAX_POSITIVES = 10_000
HALF_LIVES = (0.01, 0.03, 0.1, 0.3, 1.0)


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
def degrees_only(graph: Graph, seed: int, links: Links | None = None) -> Scorer:
    """Boosted trees that see the degrees of a pair's two ends, and nothing else."""
    from sklearn.ensemble import HistGradientBoostingClassifier

    def describe(known: Links, pairs: Array) -> Array:
        degrees = (
            known.graph.degrees[pairs] if known.is_ordered else np.sort(known.graph.degrees[pairs], axis=1)
        )
        ways = [] if known.arcs is None else [(known.arcs != 0).sum(axis=axis)[pairs] for axis in (0, 1)]
        return np.column_stack([degrees, degrees.prod(axis=1), *ways])

    links = links or Links(graph)
    folds = list(hidden_folds(links, np.random.default_rng(seed), MAX_POSITIVES))
    linked = np.concatenate([describe(fold.rest, fold.positives) for fold in folds])
    apart = np.concatenate([describe(fold.rest, fold.negatives) for fold in folds])
    model = HistGradientBoostingClassifier(
        learning_rate=0.2, max_iter=30, max_depth=3, early_stopping=False, random_state=seed
    ).fit(np.concatenate([linked, apart]), np.repeat([True, False], [len(linked), len(apart)]))
    return lambda pairs: model.decision_function(describe(links, pairs))


@link_scorer(family="baseline")
def recency(graph: Graph, events: Events, seed: int, links: Links | None = None) -> Scorer:
    """Popularity that fades with time: the product of the two ends' recent numbers of rows."""

    def by_activity(past: Events, half_life: float) -> Scorer:
        recent = np.add(*activity(past, past, half_life, graph.n_nodes))
        return lambda pairs: recent[pairs].prod(axis=1)

    fold = next(
        hidden_folds(links or Links(graph, events=events), np.random.default_rng(seed), MAX_POSITIVES)
    )
    past = fold.rest.events or events
    # The latest training period chooses how fast it fades.
    best = max(
        HALF_LIVES, key=lambda life: auc(*map(by_activity(past, life), (fold.positives, fold.negatives)))
    )
    return by_activity(events, best)


@recommender(family="baseline")
def popularity(interactions: sparse.csr_array) -> Recommender:
    """The items with most users, for everyone."""
    counts = (interactions != 0).sum(axis=0).astype(np.float32)
    return lambda users: np.broadcast_to(counts, (len(users), len(counts)))


@recommender(name="random", family="baseline")
def random_items(interactions: sparse.csr_array, seed: int) -> Recommender:
    """Chance: a score drawn for each user and item."""
    rng = np.random.default_rng(seed)
    return lambda users: rng.random((len(users), interactions.shape[1]), dtype=np.float32)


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
