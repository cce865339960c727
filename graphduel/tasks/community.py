"""Community detection: groups of any number, scored on nodes whose labels no method has seen."""

from dataclasses import replace
from functools import partial
from typing import Any, Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.results.records import Facts
from graphduel.tasks.answers import PROBABILISTIC_CLASSIFIER, likeliest
from graphduel.tasks.declare import Head, Problem, task
from graphduel.tasks.group_count import estimate_group_count
from graphduel.tasks.heads import cluster
from graphduel.tasks.inputs import LABELLED_INPUTS, Estimated, Missing, node_data
from graphduel.tasks.scoring.groups import check_k, group_table, labelled_nodes, score_partition, scored_table
from graphduel.tasks.splits.labels import (
    check_label_split,
    export_split,
    handed_labels,
    split_labels,
    training_classes,
    tuning_split,
)


def _check(**settings: Any) -> None:
    check_label_split(**settings)
    check_k(**settings)


@task(
    kinds=("partition", PROBABILISTIC_CLASSIFIER, "embedding"),
    metrics={"ari": 1, "nmi": 1, "fmi": 1, "modularity": 1, "communities": 0},
    inputs=LABELLED_INPUTS,
    check=_check,
    recommend_without=("labels",),
)
def community(
    dataset: Dataset,
    rng: np.random.Generator,
    seed: int = 0,
    *,
    labelled: float = 0.2,
    validation: float = 0.5,
    per_class: int | None = None,
    split: Literal["random", "public"] = "random",
    score_on: Literal["others", "all"] = "others",
    k: int | Literal["known"] | None = None,
) -> Problem:
    """Find the groups of a graph, without being told how many."""
    nobody = np.empty(0, dtype=np.int64)
    if k == "known" and dataset.n_classes < 2:
        raise Skip("the graph has no classes to count for k=known")
    lacking = {}
    try:
        parts = split_labels(dataset, rng, labelled, validation, per_class, split, seed)
    except Skip as reason:
        if split == "public" and dataset.labels is not None:
            raise
        parts = LabelSplit(nobody, nobody, nobody)
        lacking = dict.fromkeys(("labels", "validation"), Missing(str(reason)))
    known, handed = labelled_nodes(dataset), np.concatenate([parts.train, parts.validation])
    scored = known if score_on == "all" else np.setdiff1d(known, handed)
    problem = _problem(dataset, k, parts, scored, is_fixed=split == "public")

    def for_tuning(kind: str, sees_validation: bool) -> Problem:
        if kind != "classifier":
            return _problem(dataset, k, parts, nobody)
        trial = tuning_split(parts, sees_validation, rng)
        return _problem(dataset, k, trial, trial.test)

    def for_export(kind: str, sees_validation: bool) -> Problem:
        everything = parts if dataset.labels is None else export_split(dataset.labels, sees_validation, rng)
        return replace(_problem(dataset, k, everything, nobody), tabulate=partial(group_table, "community"))

    return replace(problem, inputs=problem.inputs | lacking, for_tuning=for_tuning, for_export=for_export)


def _problem(
    dataset: Dataset, k: int | str | None, parts: LabelSplit, scored: Array, is_fixed: bool = False
) -> Problem:
    inputs: dict[str, Any] = {
        "graph": dataset.graph,
        **node_data(dataset),
        "truth": dataset.labels,
        "metric": "accuracy",
    }
    n_taught = None
    if dataset.labels is not None and len(parts.train):
        classes, numbered = training_classes(dataset.labels, parts)
        inputs |= handed_labels(numbered, parts)
        n_taught = len(classes)
    handed = np.concatenate([parts.train, parts.validation])
    facts = Facts(scored_on_training=np.isin(scored, handed).sum() / max(len(scored), 1))
    told = dataset.n_classes if k == "known" else k
    estimate = partial(estimate_group_count, dataset.graph)
    inputs["k"] = told or Estimated(estimate, with_labels=n_taught)

    def from_embedding(vectors: Array, seed: int) -> Array:
        return cluster(vectors, int(told or estimate()), seed)

    return Problem(
        inputs,
        partial(score_partition, dataset, scored, facts, is_fixed=is_fixed),
        heads={
            "classifier": lambda answer, seed: likeliest(answer),
            "embedding": Head(from_embedding, uses=("k",) if told else ()),
        },
        ranked_by=("ari",) if len(scored) else ("modularity",),
        tabulate=partial(scored_table, "community", dataset, scored),
    )
