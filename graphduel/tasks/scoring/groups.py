"""What the tasks whose prediction is a group for each node have in common."""

from dataclasses import replace

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.results.records import AnswerArrays, Facts
from graphduel.tasks.declare import Scores
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.metrics import agreement, ari, largest_share, modularity


def check_k(k: int | str | None, **_: object) -> None:
    require(not isinstance(k, int) or k >= 2, f"k must be at least 2, not {k}.")


def labelled_nodes(dataset: Dataset) -> Array:
    """The nodes that can be scored: none, unless the labels tell at least two classes apart."""
    if dataset.labels is None or dataset.n_classes < 2:
        return np.empty(0, dtype=np.int64)
    return np.flatnonzero(dataset.labels >= 0)


def group_scores(metrics: dict[str, float], groups: Array, truth: Array, facts: Facts) -> Scores:
    """`truth` holds the labels of the scored nodes."""
    majority = largest_share(truth) if len(truth) else 0.0
    known = Facts(test_items=len(truth), majority_share=majority, largest_share=largest_share(groups))
    return Scores(metrics, known | facts, arrays=lambda sample: AnswerArrays(groups[sample]))


def labels_of(dataset: Dataset, scored: Array) -> Array:
    return scored if dataset.labels is None else dataset.labels[scored]


def score_partition(
    dataset: Dataset, scored: Array, facts: Facts, answer: Array, is_fixed: bool = False
) -> Scores:
    """Agreement with the labels on the scored nodes, and modularity over the whole graph."""
    (names, groups), truth = np.unique(answer, return_inverse=True), labels_of(dataset, scored)
    metrics = agreement(truth, groups[scored]) if len(scored) else {}
    metrics |= {"modularity": modularity(dataset.graph, groups), "communities": len(names)}
    scores, found = group_scores(metrics, groups, truth, facts), groups[scored]
    if not is_fixed:
        return scores
    return replace(
        scores, jackknife=jackknife(lambda kept: {"ari": ari(truth[kept], found[kept])}, len(scored))
    )


def group_table(column: str, groups: Array) -> dict[str, Array]:
    return {"node": np.arange(len(groups)), column: groups}


def scored_table(column: str, dataset: Dataset, scored: Array, groups: Array) -> dict[str, Array]:
    """The nodes that agreement is measured on, with their labels. All nodes, where there are none."""
    if not len(scored):
        return group_table(column, groups)
    return {"node": scored, column: groups[scored], "label": labels_of(dataset, scored)}
