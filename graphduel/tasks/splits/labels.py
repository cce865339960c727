"""The split of labelled nodes that community detection, classification and regression share."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.core.settings import require
from graphduel.datasets.dataset import Dataset, LabelSplit

MIN_TRAIN = 2
EXPORT_VALIDATION = 0.1


def check_label_split(labelled: float, validation: float, per_class: int | None = None, **_: object) -> None:
    require(0 < labelled < 1, f"labelled is a share of the nodes, above 0 and below 1, not {labelled}.")
    require(
        0 <= validation < 1,
        f"validation is a share of the labelled nodes, from 0 to below 1, not {validation}.",
    )
    require(per_class is None or per_class >= 1, f"per_class must be at least 1, not {per_class}.")


def required_classes(dataset: Dataset, settings: object = None) -> Array:
    if dataset.labels is None:
        raise Skip(
            "the labels are a quantity, and not classes" if dataset.target else "the graph has no labels"
        )
    return dataset.labels


def split_labels(
    dataset: Dataset,
    rng: np.random.Generator,
    labelled: float,
    validation: float,
    per_class: int | None,
    split: str,
    seed: int = 0,
) -> LabelSplit:
    labels = required_classes(dataset)
    if split == "public":
        return published_split(dataset, labels >= 0, validation, seed)
    return stratified_split(labels, rng, labelled, validation, per_class)


def published_split(dataset: Dataset, is_labelled: Array, validation: float, seed: int) -> LabelSplit:
    """Seed i gets the i-th, and starts again after the last."""
    if dataset.public_split is None:
        raise Skip("the graph has no public split")
    splits = (dataset.public_split, *dataset.more_splits)
    train, held, test = (
        nodes[is_labelled[nodes]]
        for nodes in (np.asarray(part, np.int64) for part in vars(splits[seed % len(splits)]).values())
    )
    return LabelSplit(train, held if validation else held[:0], test)


def stratified_split(
    labels: Array, rng: np.random.Generator, labelled: float, validation: float, per_class: int | None = None
) -> LabelSplit:
    """A class that cannot fill the smallest split and keep a node to test is in no part."""
    least_train, least_validation = per_class or MIN_TRAIN, int(validation > 0)
    parts = []
    for members in _shuffled_classes(labels, rng):
        room = len(members) - 1
        if room < least_train + least_validation:
            continue
        pool = per_class / (1 - validation) if per_class else labelled * len(members)
        train = min(max(least_train, round((1 - validation) * pool)), room - least_validation)
        held = min(max(least_validation, round(validation * pool)), room - train)
        parts.append(np.split(members, [train, train + held]))
    if len(parts) < 2:
        needed = least_train + least_validation + 1
        raise Skip(f"too few labels to split: it takes two classes of at least {needed} nodes")
    return LabelSplit(*(np.sort(np.concatenate(part)) for part in zip(*parts, strict=True)))


def tuning_split(split: LabelSplit, sees_validation: bool, rng: np.random.Generator) -> LabelSplit:
    """Validation nodes take the place of test nodes. A method that could fit them is scored on an unseen half."""
    if len(split.validation) < 2:
        raise Skip("there are too few validation labels")
    cut = len(split.validation) // 2 if sees_validation else 0
    handed, scored = np.split(rng.permutation(split.validation), [cut])
    return LabelSplit(split.train, np.sort(handed), np.sort(scored))


def export_split(labels: Array, sees_validation: bool, rng: np.random.Generator) -> LabelSplit:
    """Every label is handed over, some as validation to a method that takes it."""
    share = EXPORT_VALIDATION if sees_validation else 0
    classes = _shuffled_classes(labels, rng)
    held = np.concatenate(
        [nodes[: min(int(np.ceil(share * len(nodes))), len(nodes) // 2)] for nodes in classes]
    )
    return LabelSplit(np.setdiff1d(np.flatnonzero(labels >= 0), held), np.sort(held), held[:0])


def training_classes(labels: Array, split: LabelSplit) -> tuple[Array, Array]:
    """The classes that have training nodes, and each node's place among them, or -1. Methods see those places."""
    classes = np.unique(labels[split.train])
    return classes, np.where(np.isin(labels, classes), np.searchsorted(classes, labels), -1)


def handed_labels(labels: Array, split: LabelSplit) -> dict[str, Array | None]:
    """The inputs `labels` and `validation`."""

    def only(nodes: Array) -> Array | None:
        shown = np.full(len(labels), -1, dtype=np.int64)
        shown[nodes] = labels[nodes]
        return shown if len(nodes) else None

    return {"labels": only(split.train), "validation": only(split.validation)}


def _shuffled_classes(labels: Array, rng: np.random.Generator) -> list[Array]:
    nodes = rng.permutation(np.flatnonzero(labels >= 0))
    nodes = nodes[np.argsort(labels[nodes], kind="stable")]
    return np.split(nodes, np.cumsum(np.bincount(labels[nodes]))[:-1])
