"""Node classification: predict the classes of nodes from those of a few others."""

from dataclasses import replace
from typing import Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.results.records import Facts
from graphduel.tasks.answers import BadAnswer
from graphduel.tasks.declare import Head, Problem, Scores, task
from graphduel.tasks.heads import classify
from graphduel.tasks.scoring.groups import group_scores, group_table
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.metrics import macro_f1
from graphduel.tasks.splits.labels import (
    check_label_split,
    export_split,
    handed_labels,
    split_labels,
    training_classes,
    tuning_split,
)


@task(kinds=("classifier", "embedding"), metrics={"accuracy": 1, "macro_f1": 1}, check=check_label_split)
def classification(
    dataset: Dataset,
    rng: np.random.Generator,
    *,
    labelled: float = 0.2,
    validation: float = 0.5,
    per_class: int | None = None,
    split: Literal["random", "public"] = "random",
) -> Problem:
    """Predict the classes of nodes from those of a few others."""
    parts = split_labels(dataset, rng, labelled, validation, per_class, split)
    labels = np.asarray(dataset.labels)
    return replace(
        _problem(dataset, labels, parts, is_fixed=split == "public"),
        for_tuning=lambda _, sees_validation: _problem(
            dataset, labels, tuning_split(parts, sees_validation, rng)
        ),
        for_export=lambda _, sees_validation: _problem(
            dataset, labels, export_split(labels, sees_validation, rng)
        ),
    )


def _problem(dataset: Dataset, labels: Array, parts: LabelSplit, is_fixed: bool = False) -> Problem:
    taught, truth = training_classes(labels, parts)
    k, classes = len(taught), np.append(taught, -1)  # the last entry maps -1 to itself
    handed = handed_labels(truth, parts)

    def from_classifier(predicted: Array, seed: int) -> Array:
        strays = predicted[(predicted < -1) | (predicted >= k)]
        if len(strays):
            raise BadAnswer(f"Classes are 0..{k - 1} (or -1 for no answer), not {strays[0]}.")
        return classes[predicted]

    def from_embedding(vectors: Array, seed: int) -> Array:
        return classes[classify(vectors, np.asarray(handed["labels"]), handed["validation"])]

    def score(predicted: Array) -> Scores:
        expected, answered = labels[parts.test], predicted[parts.test]
        metrics = {"accuracy": float(np.mean(expected == answered)), "macro_f1": macro_f1(expected, answered)}
        scores = group_scores(metrics, predicted, expected, Facts(classes_left_out=dataset.n_classes - k))
        if not is_fixed:
            return scores
        return replace(
            scores,
            jackknife=jackknife(
                lambda kept: {"accuracy": np.mean(expected[kept] == answered[kept])}, len(expected)
            ),
        )

    return Problem(
        {"graph": dataset.graph, "features": dataset.features, "k": k, "truth": truth, **handed},
        score,
        heads={"classifier": from_classifier, "embedding": Head(from_embedding, uses=("labels",))},
        tabulate=lambda predicted: group_table("class", predicted) | {"label": labels},
    )
