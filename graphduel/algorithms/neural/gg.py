"""GNN and GG: one network, started from noise or from GEE, and trained on modularity or on labels."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from graphduel.algorithms import citations
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.settings import (
    ClassifierSettings,
    ClusterSettings,
    WarmClassifierSettings,
    WarmClusterSettings,
)
from graphduel.algorithms.ops.encoder_embedding import cluster, encode
from graphduel.algorithms.ops.hop_evidence import hop_scores
from graphduel.algorithms.ops.lda import FitOn, fitted_labels, predict_lda
from graphduel.algorithms.ops.spectral import spectral_vectors
from graphduel.core.arrays import Array, standardise, unit_rows
from graphduel.core.record import Record
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

SPACE = {"lr": (1e-3, 1e-1, "log"), "layers": (1, 4)}
CLASSIFIER_SPACE = SPACE | {"weight_decay": (1e-6, 1e-2, "log"), "keep": ["last", "best"]}

ClusterRun = NetworkRun[ClusterSettings]
ClassifierRun = NetworkRun[ClassifierSettings]
_partition = partial(
    neural_method, "partition", batched=True, weighted=True, source=citations.GG, space=SPACE
)
_classifier = partial(
    neural_method, "classifier", batched=True, weighted=True, source=citations.GG, space=CLASSIFIER_SPACE
)


@_partition(ClusterSettings(), name="gnn")
def gnn_partition(run: ClusterRun, graph: Graph, k: int) -> list[Array]:
    """A small GCN on a trainable random input, trained on modularity until the loss levels off."""
    return _groups(run, graph, k, None)


@_partition(WarmClusterSettings(), name="gg")
def gg_partition(run: ClusterRun, graph: Graph, k: int) -> list[Array]:
    """The network of `gnn`, started from the unsupervised encoder embedding."""
    return _groups(run, graph, k, None)


@_partition(ClusterSettings(patience=800))
def gnn_oracle(run: ClusterRun, graph: Graph, k: int, truth: Array) -> list[Array]:
    """`gnn` at the epoch that best matches the true labels, as in the published figures."""
    return _groups(run, graph, k, truth)


@_partition(WarmClusterSettings(patience=800))
def gg_oracle(run: ClusterRun, graph: Graph, k: int, truth: Array) -> list[Array]:
    """`gg` at the epoch that best matches the true labels, as in the published figures."""
    return _groups(run, graph, k, truth)


@_classifier(ClassifierSettings())
def gnn(
    run: ClassifierRun,
    graph: Graph,
    labels: Array,
    k: int,
    validation: Array | None = None,
    metric: str = "accuracy",
) -> list[Array]:
    """A small GCN on a trainable random input, trained on the labels."""
    return _refined(graph, labels, validation, k, metric, **vars(run))[1]


@_classifier(WarmClassifierSettings())
def gg(
    run: ClassifierRun,
    graph: Graph,
    labels: Array,
    k: int,
    validation: Array | None = None,
    metric: str = "accuracy",
) -> list[Array]:
    """The network of `gnn`, started from the encoder embedding of the training labels."""
    return _refined(graph, labels, validation, k, metric, **vars(run))[1]


@_classifier(WarmClassifierSettings())
def gg_c(
    run: ClassifierRun,
    graph: Graph,
    labels: Array,
    k: int,
    validation: Array | None = None,
    metric: str = "accuracy",
    *,
    fit_on: FitOn = "train",
) -> list[Array]:
    """Linear discriminant analysis on GG's output and the encoder embedding, side by side."""
    outputs, fitted = (
        _refined(graph, labels, validation, k, metric, **vars(run))[0],
        fitted_labels(labels, validation, fit_on, run.record),
    )
    return [
        predict_lda(standardise(np.hstack([output, encode(graph, training, k)])), known, k)
        for output, training, known in zip(outputs, labels, fitted, strict=True)
    ]


def _groups(run: ClusterRun, graph: Graph, k: int, truth: Array | None) -> list[Array]:
    from graphduel.algorithms.neural.models.refinement import refine_groups

    return refine_groups(run, graph, k, _starts(run, graph, [None] * len(run.seeds), k), truth)


@shared
def _refined(
    graph: Graph, labels: Array, validation: Array | None, k: int, metric: str, record: Record, **parts: Any
) -> tuple[Array, list[Array]]:
    """It takes the run in `parts`, since a shared step must be handed its record by name."""
    from graphduel.algorithms.neural.models.refinement import refine_classes

    run = NetworkRun(record=record, **parts)
    return refine_classes(run, graph, k, _starts(run, graph, labels, k), labels, validation, metric)


def _starts(
    run: ClusterRun | ClassifierRun, graph: Graph, labels: Iterable[Array | None], k: int
) -> Array | None:
    if not isinstance(run.settings, WarmClusterSettings | WarmClassifierSettings):
        return None
    return np.stack(
        [_start(run.settings.start, graph, own, k, seed) for own, seed in zip(labels, run.seeds, strict=True)]
    )


def _start(kind: str, graph: Graph, labels: Array | None, k: int, seed: int) -> Array:
    if kind == "spectral":
        return unit_rows(spectral_vectors(graph, k, seed))
    if labels is None:
        return cluster(graph, k, seed)[1]
    if kind == "hops":
        return unit_rows(hop_scores(graph, labels, k, seed))
    return encode(graph, labels, k)
