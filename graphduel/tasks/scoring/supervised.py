"""Metrics of predicted classes and quantities. Methods use them too, to stop and to choose on validation data."""

from typing import Literal, get_args

import numpy as np

from graphduel.core.arrays import Array
from graphduel.tasks.scoring.metrics import macro_f1

ClassMetric = Literal["accuracy", "macro_f1", "balanced_accuracy", "auc", "ap"]
QuantityMetric = Literal["r2", "mae", "spearman"]
CLASS_METRICS, QUANTITY_METRICS = get_args(ClassMetric), get_args(QuantityMetric)


def class_metric(
    metric: str, truth: Array, classes: Array, probabilities: Array, rare: int | None = None
) -> float:
    """AUC and AP are those of the class `rare` if there are two, and otherwise the mean over the classes in `truth`."""
    if metric == "accuracy":
        return float(np.mean(truth == classes))
    if metric == "macro_f1":
        return float(macro_f1(truth, classes))
    from sklearn.metrics import average_precision_score, recall_score, roc_auc_score

    present, sizes = np.unique(truth, return_counts=True)
    if metric == "balanced_accuracy":
        return float(recall_score(truth, classes, labels=present, average="macro"))
    if len(present) < 2:
        return float("nan")
    if probabilities.shape[1] == 2:
        present = present[[int(sizes[1] <= sizes[0]) if rare is None else rare]]
    measure = roc_auc_score if metric == "auc" else average_precision_score
    return float(np.mean([measure(truth == label, probabilities[:, label]) for label in present]))


def quantity_metric(metric: str, truth: Array, predicted: Array) -> float:
    """A constant answer has a Spearman correlation of zero."""
    from scipy.stats import spearmanr
    from sklearn.metrics import mean_absolute_error, r2_score

    if metric == "mae":
        return float(mean_absolute_error(truth, predicted))
    if not np.ptp(truth):
        return float("nan")
    if metric == "r2":
        return float(r2_score(truth, predicted))
    return float(spearmanr(truth, predicted).statistic) if np.ptp(predicted) else 0.0


def validation_score(metric: str, validation: Array, answer: Array) -> float:
    """Higher is better. `validation` is the input of that name, and `answer` has probabilities or quantities."""
    if metric in QUANTITY_METRICS:
        held = np.isfinite(validation)
        score = quantity_metric(metric, validation[held], answer[held]) * (-1 if metric == "mae" else 1)
    else:
        held = validation >= 0
        score = class_metric(metric, validation[held], answer[held].argmax(axis=1), answer[held])
    return float(np.nan_to_num(score))


def class_weights(labels: Array, metric: str) -> Array:
    """What a node of each class weighs in training. Every metric but accuracy gives all classes the same say."""
    sizes = np.bincount(labels[labels >= 0])
    return np.ones(len(sizes)) if metric == "accuracy" else sizes.mean() / sizes.clip(min=1)


def unweighted(probabilities: Array, weights: Array) -> Array:
    """The probabilities of a model that was trained with these class weights, as if it had been without."""
    rows = probabilities / weights
    return rows / rows.sum(axis=1, keepdims=True)
