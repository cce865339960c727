"""What the tasks whose prediction is a group for each node have in common."""

from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset
from graphduel.tasks.declare import Scores
from graphduel.tasks.metrics import agreement, largest_share, modularity


def check_k(k: int | str | None, **_: Any) -> None:
    require(not isinstance(k, int) or k >= 2, f"k must be at least 2, not {k}.")


def labelled_nodes(dataset: Dataset) -> Array:
    """The nodes that can be scored: none, unless the labels tell at least two classes apart."""
    if dataset.labels is None or dataset.n_classes < 2:
        return np.empty(0, dtype=np.int64)
    return np.flatnonzero(dataset.labels >= 0)


def scored_facts(dataset: Dataset, scored: Array) -> dict[str, Any]:
    if dataset.labels is None or not len(scored):
        return {}
    return {"test_items": len(scored), "majority_share": largest_share(dataset.labels[scored])}


def label_agreement(dataset: Dataset, scored: Array, groups: Array) -> dict[str, float]:
    return (
        agreement(dataset.labels[scored], groups[scored])
        if dataset.labels is not None and len(scored)
        else {}
    )


def score_groups(dataset: Dataset, scored: Array, answer: Array) -> Scores:
    """Agreement with the labels on the scored nodes, and modularity over the whole graph."""
    names, groups = np.unique(answer, return_inverse=True)
    structure = {"modularity": modularity(dataset.graph, groups), "communities": len(names)}
    return Scores(
        label_agreement(dataset, scored, groups) | structure, {"largest_share": largest_share(groups)}
    )


def assignment(groups: Array, sample: Array) -> dict[str, Array]:
    return {"assignment": groups[sample]}


def group_table(column: str, groups: Array) -> dict[str, Array]:
    return {"node": np.arange(len(groups)), column: groups}
