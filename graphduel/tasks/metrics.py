"""Metrics of partitions, classes and link scores. Algorithms may use them too."""

from typing import Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph


def modularity(graph: Graph, groups: Array) -> float:
    """The share of edge weight inside groups, less what the degrees alone would put there."""
    adjacency = graph.adjacency
    total = adjacency.data.sum()
    if not total:
        return float("nan")
    inside = adjacency.data[np.repeat(groups, graph.degrees) == groups[adjacency.indices]].sum()
    volumes = np.bincount(groups, weights=adjacency.sum(axis=1))
    return float(inside / total - np.square(volumes / total).sum())


def agreement(truth: Array, groups: Array) -> dict[str, float]:
    """ARI, NMI and Fowlkes-Mallows, from one table of counts."""
    width = int(groups.max()) + 1
    cells = np.unique(truth * width + groups, return_counts=True)[1]
    classes, clusters = np.bincount(truth), np.bincount(groups)
    both, in_class, in_cluster, possible = map(
        _pairs_within, (cells, classes, clusters, np.array([len(truth)]))
    )
    expected = in_class * in_cluster / possible if possible else 0.0
    room = (in_class + in_cluster) / 2 - expected
    entropies = _entropy(classes) + _entropy(clusters)
    return {
        "ari": (both - expected) / room if room else 1.0,
        "nmi": max(0.0, 2 * (1 - _entropy(cells) / entropies)) if entropies else 1.0,
        "fmi": both / float(np.sqrt(in_class * in_cluster)) if both else 0.0,
    }


def _pairs_within(sizes: Array) -> float:
    return float((sizes * (sizes - 1) // 2).sum())


def _entropy(sizes: Array) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def largest_share(groups: Array) -> float:
    return float(np.unique(groups, return_counts=True)[1].max() / len(groups))


def macro_f1(truth: Array, predicted: Array) -> float:
    """The mean F1 of the classes that are true or predicted. A prediction of -1 is no class, and a miss."""
    k = int(max(truth.max(), predicted.max())) + 1
    hits = np.bincount(truth[truth == predicted], minlength=k)
    sizes = np.bincount(truth, minlength=k) + np.bincount(predicted[predicted >= 0], minlength=k)
    return float(np.mean(2 * hits[sizes > 0] / sizes[sizes > 0]))


def rivals(positive: Array, negative: Array) -> tuple[Array, Array]:
    """For each positive, how many negatives score higher, and how many the same.

    `negative` is one pool for all, or a row for each positive with NaN where it has fewer.
    """
    if negative.ndim == 2:
        return (negative > positive[:, None]).sum(axis=1), (negative == positive[:, None]).sum(axis=1)
    pool = np.sort(negative)
    not_higher = np.searchsorted(pool, positive, side="right")
    return len(pool) - not_higher, not_higher - np.searchsorted(pool, positive, side="left")


def ranks(positive: Array, negative: Array, ties: Literal["mean", "last"] = "mean") -> Array:
    """Each positive's rank among its negatives, from 1."""
    higher, tied = rivals(positive, negative)
    return 1 + higher + tied * (0.5 if ties == "mean" else 1.0)


def auc(positive: Array, negative: Array) -> float:
    """The chance that a positive outscores a negative, a tie counting half."""
    return float(1 - (ranks(positive, negative).mean() - 1) / len(negative))


def average_precision(positive: Array, negative: Array) -> float:
    """The mean, over the positives, of the precision among all that score at least as high."""
    true = np.add(*rivals(positive, positive))
    false = np.add(*rivals(positive, negative))
    return float(np.mean(true / (true + false)))
