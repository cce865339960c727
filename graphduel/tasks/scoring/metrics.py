"""Metrics of partitions, classes and link scores. All but modularity are scikit-learn's and SciPy's.

Those two are imported where they are used, since the command that plans a run needs neither.
"""

from typing import Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

Ties = Literal["mean", "last"]


def modularity(graph: Graph, groups: Array) -> float:
    """The share of edge weight inside groups, less what the degrees alone would put there."""
    adjacency = graph.adjacency
    total = adjacency.data.sum()
    if not total:
        return float("nan")
    inside = adjacency.data[np.repeat(groups, graph.degrees) == groups[adjacency.indices]].sum()
    volumes = np.bincount(groups, weights=adjacency.sum(axis=1))
    return float(inside / total - np.square(volumes / total).sum())


def ari(truth: Array, groups: Array) -> float:
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(truth, groups)


def agreement(truth: Array, groups: Array) -> dict[str, float]:
    from sklearn.metrics import fowlkes_mallows_score, normalized_mutual_info_score

    nmi, fmi = normalized_mutual_info_score(truth, groups), fowlkes_mallows_score(truth, groups)
    return {"ari": ari(truth, groups), "nmi": nmi, "fmi": fmi}


def largest_share(groups: Array) -> float:
    return float(np.unique(groups, return_counts=True)[1].max() / len(groups))


def macro_f1(truth: Array, predicted: Array) -> float:
    """The mean F1 of the classes that are true or predicted. A prediction of -1 is no class, and a miss."""
    from sklearn.metrics import f1_score

    return f1_score(truth, predicted, labels=np.union1d(truth, predicted[predicted >= 0]), average="macro")


def ranks(positive: Array, negative: Array, ties: Ties = "mean") -> Array:
    """Each positive's rank among its negatives, from 1.

    `negative` is one pool for all, or a row for each positive with NaN where it has fewer.
    """
    from scipy.stats import rankdata

    method = "average" if ties == "mean" else "max"
    if negative.ndim == 2:
        rows = np.nan_to_num(-_finite(np.column_stack([positive, negative])), nan=np.inf)
        return rankdata(rows, method, axis=1)[:, 0]
    return (
        rankdata(-np.concatenate([positive, negative]), method)[: len(positive)]
        - rankdata(-positive, method)
        + 1
    )


def validation_auc(positive: Array, negative: Array) -> float:
    """The same as `auc`, for training loops: on a few pairs, scikit-learn's checks take longer than an epoch."""
    ordered = np.sort(negative)
    beaten = sum(np.searchsorted(ordered, positive, side).sum() for side in ("left", "right"))
    return float(beaten / (2 * len(positive) * len(negative)))


def auc(positive: Array, negative: Array) -> float:
    from sklearn.metrics import roc_auc_score

    return roc_auc_score(*_labelled(positive, negative))


def average_precision(positive: Array, negative: Array) -> float:
    from sklearn.metrics import average_precision_score

    return average_precision_score(*_labelled(positive, negative))


def _labelled(positive: Array, negative: Array) -> tuple[Array, Array]:
    scores = np.concatenate([positive, negative])
    return np.arange(len(scores)) < len(positive), _finite(scores)


def _finite(scores: Array) -> Array:
    """A scorer may use an infinite score for "surely" and "never"."""
    return np.clip(scores.astype(np.float64), -1e300, 1e300)
