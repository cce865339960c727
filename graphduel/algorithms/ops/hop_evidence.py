"""What the training labels within reach of a node say of its class, or of its quantity."""

import numpy as np

from graphduel.algorithms.ops.propagation import normalised_adjacency, one_hot, powers
from graphduel.algorithms.ops.softmax import fit_probabilities
from graphduel.core.arrays import Array, standardise
from graphduel.core.settings import require
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

HOPS, DISCOUNT, FOLDS = 20, 0.95, 10
NEAR_HOPS = 3
HOP_WEIGHTS = (0.0, 1.0, 1.0, 5.0)
"""What each near hop and the discounted sum are expected to be worth, before any label is seen."""
COVARIATE_SCALES = (1.0, 0.25)
"""A node's own degree is trusted sooner than the mean of its neighbours'."""
PRIOR_WEIGHT = 0.1
"""What the overall mean weighs in a mean of values, as a share of what reaches the mean node."""
MAX_COLUMNS = 80
"""Folds are propagated side by side, up to this width."""


def hop_scores(
    graph: Graph, labels: Array, k: int, seed: int, *, hops: int = HOPS, discount: float = DISCOUNT
) -> Array:
    """n × k class probabilities."""
    rng = np.random.default_rng(seed)
    evidence = hop_evidence(graph, labels, k, rng, hops, discount)
    return fit_probabilities(evidence, np.array(HOP_WEIGHTS), degree_covariates(graph), labels, rng)


def hop_evidence(
    graph: Graph, labels: Array, k: int, rng: np.random.Generator, hops: int, discount: float
) -> Array:
    """Each class's share of what arrives at each near hop, and over all hops: 4 × n × k, centred."""
    train = rng.permutation(np.flatnonzero(labels >= 0))
    train = train[np.argsort(labels[train], kind="stable")]
    # Halfway between GEE, where each class has the same say, and label spreading, where each label has.
    sources = one_hot(labels, k) / np.sqrt(np.bincount(labels[train], minlength=k).clip(1))
    arrived = _arrivals(graph, sources.astype(np.float32), train, hops, discount)
    totals = arrived.sum(axis=2, keepdims=True)
    arrived -= totals / k
    arrived /= np.where(totals > 0, totals, 1)
    return arrived


def hop_means(graph: Graph, values: Array, rng: np.random.Generator, hops: int, discount: float) -> Array:
    """The mean of the standardised training values that arrive at each near hop, and over all hops: n × 4."""
    is_known = np.isfinite(values)
    deviations = np.where(is_known, values - np.nanmean(values), 0) / (np.nanstd(values) or 1)
    sources = np.column_stack([deviations, is_known]).astype(np.float32)
    totals, weights = _arrivals(graph, sources, rng.permutation(np.flatnonzero(is_known)), hops, discount).T
    return totals / (weights + PRIOR_WEIGHT * weights.mean(axis=0) + 1e-30)


@shared
def _arrivals(graph: Graph, sources: Array, train: Array, hops: int, discount: float) -> Array:
    """What arrives of the training nodes' rows at each near hop, and over all hops.

    They are dealt into folds in their order. A node gets nothing from its own fold, so its label never comes back.
    """
    require(
        hops >= NEAR_HOPS and 0 < discount <= 1,
        f"gee-hops needs at least {NEAR_HOPS} hops, and a discount above 0 and up to 1.",
    )
    (n, k), operator = sources.shape, (discount * normalised_adjacency(graph)).astype(np.float32)
    fold_of = np.full(n, -1)
    fold_of[train] = np.arange(len(train)) % FOLDS
    arrived = np.zeros((NEAR_HOPS + 1, n, k), np.float32)
    for folds in np.array_split(np.arange(FOLDS), min(FOLDS * k // MAX_COLUMNS + 1, FOLDS)):
        inside = fold_of[:, None] == folds
        outside = (~inside).astype(np.float32)[:, None]
        start = (inside[:, :, None] * sources[:, None]).reshape(n, -1)
        total = np.zeros_like(start)
        for hop, values in enumerate(powers(operator, start, hops)):
            total += values
            if hop < NEAR_HOPS:
                arrived[hop] += (outside @ values.reshape(n, -1, k))[:, 0]
        arrived[-1] += (outside @ total.reshape(n, -1, k))[:, 0]
    return arrived


def degree_covariates(graph: Graph) -> Array:
    degrees = graph.degrees
    of_neighbours = graph.unweighted().adjacency @ degrees / np.maximum(degrees, 1)
    return standardise(np.log1p(np.column_stack([degrees, of_neighbours]))) * COVARIATE_SCALES
