"""GEE over many hops. With few labels most nodes have no labelled neighbour, but nearly all have one in reach."""

import numpy as np

from graphduel.algorithms.classical.features import reduced_features, smooth
from graphduel.algorithms.classical.propagation import normalised_adjacency, one_hot, powers
from graphduel.algorithms.classical.softmax import fit_probabilities
from graphduel.algorithms.declare import classifier
from graphduel.algorithms.scaling import SCALINGS, Scaling
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

HOPS, DISCOUNT, FOLDS = 20, 0.95, 10
NEAR_HOPS = 3
HOP_WEIGHTS = (0.0, 1.0, 1.0, 5.0)
"""What each near hop and the discounted sum are expected to be worth, before any label is seen."""
FEATURE_WEIGHTS = (0.0, 1.0, 1.0, 2.0, 1.0, 3.0)
"""The same four, then a node's own features and its smoothed ones."""
TRAIT_SCALES = (1.0, 0.25)
"""A node's own degree is trusted sooner than the mean of its neighbours'."""
MAX_COLUMNS = 80
"""Folds are propagated side by side, up to this width."""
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
    return scores.argmax(axis=1)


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
    votes = [_ridge_votes(points, labels, k, ridge) for points in (own, smooth(graph, own, smoothing))]
    evidence = np.concatenate([_hop_evidence(graph, labels, k, rng, hops, discount), votes], dtype=np.float32)
    scores = fit_probabilities(evidence, np.array(FEATURE_WEIGHTS), _degree_traits(graph), labels, rng)
    record.embedding(scores)
    return scores.argmax(axis=1)


def hop_scores(
    graph: Graph,
    labels: Array,
    k: int,
    seed: int,
    *,
    hops: int = HOPS,
    discount: float = DISCOUNT,
) -> Array:
    """n × k class probabilities."""
    rng = np.random.default_rng(seed)
    evidence = _hop_evidence(graph, labels, k, rng, hops, discount)
    return fit_probabilities(evidence, np.array(HOP_WEIGHTS), _degree_traits(graph), labels, rng)


def _hop_evidence(
    graph: Graph, labels: Array, k: int, rng: np.random.Generator, hops: int, discount: float
) -> Array:
    """Each class's share of what arrives at each near hop, and over all hops: 4 × n × k, centred.

    A training node gets nothing from its own fold, so its label never comes back to it.
    """
    require(
        hops >= NEAR_HOPS and 0 < discount <= 1,
        f"gee-hops needs at least {NEAR_HOPS} hops, and a discount above 0 and up to 1.",
    )
    n, operator = graph.n_nodes, (discount * normalised_adjacency(graph)).astype(np.float32)
    train = rng.permutation(np.flatnonzero(labels >= 0))
    train = train[np.argsort(labels[train], kind="stable")]
    fold_of = np.full(n, -1)
    fold_of[train] = np.arange(len(train)) % FOLDS
    # Halfway between GEE, where each class has the same say, and label spreading, where each label has.
    sources = (one_hot(labels, k) / np.sqrt(np.bincount(labels[train], minlength=k).clip(1))).astype(
        np.float32
    )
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
    totals = arrived.sum(axis=2, keepdims=True)
    arrived -= totals / k
    arrived /= np.where(totals > 0, totals, 1)
    return arrived


def _degree_traits(graph: Graph) -> Array:
    degrees = graph.degrees
    of_neighbours = graph.unweighted().adjacency @ degrees / np.maximum(degrees, 1)
    return standardise(np.log1p(np.column_stack([degrees, of_neighbours]))) * TRAIT_SCALES


def _ridge_votes(points: Array, labels: Array, k: int, ridge: float) -> Array:
    """Ridge regression on the one-hot labels. A training row gets the prediction of the fit that leaves it out."""
    train = np.flatnonzero(labels >= 0)
    centred = points - points.mean(axis=0)
    known, targets = centred[train].astype(np.float64), one_hot(labels[train], k) - 1 / k
    solved = np.linalg.solve(known.T @ known + ridge * np.eye(known.shape[1]), known.T)
    votes = centred @ (solved @ targets).astype(np.float32)
    leverage = np.einsum("ij,ji->i", known, solved)[:, None]
    votes[train] = (votes[train] - leverage * targets) / (1 - leverage)
    return votes
