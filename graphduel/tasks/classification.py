"""Node classification: predict the classes of nodes from those of a few others."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Literal

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.dataset import Dataset, LabelSplit
from graphduel.results.records import AnswerArrays, Facts
from graphduel.tasks.answers import PROBABILISTIC_CLASSIFIER, BadAnswer
from graphduel.tasks.declare import Head, Problem, Scores, task
from graphduel.tasks.heads import classify, decide
from graphduel.tasks.inputs import LABELLED_INPUTS, node_data
from graphduel.tasks.scoring.groups import group_scores
from graphduel.tasks.scoring.jackknife import jackknife
from graphduel.tasks.scoring.single_columns import single_column_scores
from graphduel.tasks.scoring.supervised import CLASS_METRICS, ClassMetric, class_metric
from graphduel.tasks.splits.labels import (
    check_label_split,
    export_split,
    handed_labels,
    required_classes,
    split_labels,
    training_classes,
    tuning_split,
)

DOMINANT_ABOVE = 2 / 3
CURVE_POINTS = 100
MAX_CONFUSED_CLASSES = 100


@dataclass(frozen=True)
class Classification:
    """In the dataset's own classes. A method that gave no probabilities has a one for the class that it named."""

    classes: Array
    probabilities: Array

    def __array__(self, *_: object, **__: object) -> Array:
        return self.classes


@task(
    kinds=(PROBABILISTIC_CLASSIFIER, "embedding"),
    metrics=dict.fromkeys(CLASS_METRICS, 1),
    inputs=LABELLED_INPUTS,
    check=check_label_split,
    requires=required_classes,
)
def classification(
    dataset: Dataset,
    rng: np.random.Generator,
    seed: int = 0,
    *,
    labelled: float = 0.2,
    validation: float = 0.5,
    per_class: int | None = None,
    split: Literal["random", "public"] = "random",
    metric: ClassMetric | None = None,
) -> Problem:
    """Predict the classes of nodes from those of a few others."""
    parts = split_labels(dataset, rng, labelled, validation, per_class, split, seed)
    labels = np.asarray(dataset.labels)
    sizes = np.bincount(labels[labels >= 0])
    for_rare_classes = "ap" if len(sizes) == 2 else "macro_f1"
    pose = partial(
        _problem,
        dataset,
        metric or (for_rare_classes if sizes.max() > DOMINANT_ABOVE * sizes.sum() else "accuracy"),
    )

    def for_export(kind: str, sees_validation: bool) -> Problem:
        everything = pose(export_split(labels, sees_validation, rng))
        return replace(everything, tabulate=partial(_table, dataset, np.arange(len(labels))))

    return replace(
        pose(parts, is_fixed=split == "public"),
        for_tuning=lambda _, sees_validation: pose(tuning_split(parts, sees_validation, rng)),
        for_export=for_export,
    )


def _problem(dataset: Dataset, metric: str, parts: LabelSplit, is_fixed: bool = False) -> Problem:
    labels, test = np.asarray(dataset.labels), parts.test
    taught, truth = training_classes(labels, parts)
    k, handed = len(taught), handed_labels(truth, parts)
    known, held = np.asarray(handed["labels"]), handed["validation"]
    rare = int((labels == 1).sum() <= (labels == 0).sum())

    def from_classifier(answer: Array, seed: int = 0) -> Classification:
        if answer.ndim == 2 and answer.shape[1] != k:
            raise BadAnswer(
                f"Probabilities need a column for each of the {k} classes, not {answer.shape[1]}."
            )
        if answer.ndim == 1 and len(strays := answer[(answer < -1) | (answer >= k)]):
            raise BadAnswer(f"Classes are 0..{k - 1} (or -1 for no answer), not {strays[0]}.")
        probabilities = np.zeros((len(labels), dataset.n_classes))
        probabilities[:, taught] = answer if answer.ndim == 2 else answer[:, None] == np.arange(k)
        chosen = decide(answer, known, held, metric) if answer.ndim == 2 else answer
        return Classification(
            np.append(taught, -1)[chosen], probabilities
        )  # the last entry maps -1 to itself

    def from_embedding(vectors: Array, seed: int) -> Classification:
        return from_classifier(classify(vectors, known, held, metric))

    def measure(name: str, found: Classification, nodes: Array) -> float:
        return class_metric(name, labels[nodes], found.classes[nodes], found.probabilities[nodes], rare)

    def score(found: Classification) -> Scores:
        metrics = {name: measure(name, found, test) for name in CLASS_METRICS}
        scores = group_scores(
            metrics, found.classes, labels[test], Facts(classes_left_out=dataset.n_classes - k)
        )
        left_out = (
            jackknife(lambda kept: {metric: measure(metric, found, test[kept])}, len(test))
            if is_fixed
            else {}
        )
        return replace(scores, arrays=partial(_arrays, found, labels, test), jackknife=left_out)

    def score_answer(answer: Array) -> float:
        return measure(metric, from_classifier(answer), test)

    return Problem(
        {"graph": dataset.graph, **node_data(dataset), "k": k, "truth": truth, "metric": metric, **handed},
        score,
        heads={"classifier": from_classifier, "embedding": Head(from_embedding, uses=("labels",))},
        ranked_by=(metric,),
        tabulate=partial(_table, dataset, test),
        column_scores=cache(partial(single_column_scores, dataset, truth, parts.train, score_answer)),
    )


def _table(dataset: Dataset, nodes: Array, found: Classification) -> dict[str, Array]:
    names = dataset.class_names or range(dataset.n_classes)
    table = {"node": nodes, "class": found.classes[nodes], "label": np.asarray(dataset.labels)[nodes]}
    return table | {
        f"p_{name}": column for name, column in zip(names, found.probabilities[nodes].T, strict=False)
    }


def _arrays(found: Classification, labels: Array, test: Array, sample: Array) -> AnswerArrays:
    from sklearn.metrics import confusion_matrix, precision_recall_curve

    truth, k = labels[test], found.probabilities.shape[1]
    sizes = np.bincount(truth, minlength=k)
    rarest = np.where(sizes, sizes, len(truth) + 1).argmin()
    precision, recall, _ = precision_recall_curve(truth == rarest, found.probabilities[test, rarest])
    # As in AP, each level of recall has the precision of the first threshold that reaches it.
    reached = np.searchsorted(recall[::-1], np.linspace(0, 1, CURVE_POINTS + 1)[1:] - 1e-9)
    confusion = (
        confusion_matrix(truth, found.classes[test], labels=range(k)) if k <= MAX_CONFUSED_CLASSES else None
    )
    return AnswerArrays(
        found.classes[sample], confusion=confusion, precision=precision[::-1][reached], class_sizes=sizes
    )
