"""GNN and GG: one network, started from noise or from GEE, and trained on modularity or on labels."""

import numpy as np

from graphduel.algorithms.classical.gee import cluster, encode
from graphduel.algorithms.classical.gee_hops import hop_scores
from graphduel.algorithms.classical.lda import FitOn, fitted_labels, predict_lda
from graphduel.algorithms.classical.spectral import spectral_vectors
from graphduel.algorithms.declare import classifier, partition
from graphduel.algorithms.neural import sources
from graphduel.algorithms.neural.settings import (
    Classifying,
    Grouping,
    WarmClassifying,
    WarmGrouping,
    with_settings,
)
from graphduel.core.arrays import Array, standardise, unit_rows
from graphduel.core.record import Record
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

SPACE = {"lr": (1e-3, 1e-1, "log"), "layers": (1, 4)}
OPTIONS = {"family": "neural", "weighted": True, "source": sources.GG}
CLASSIFIER_SPACE = SPACE | {"weight_decay": (1e-6, 1e-2, "log"), "keep": ["last", "best"]}


@partition(name="gnn", space=SPACE, **OPTIONS)
@with_settings(Grouping())
def gnn_partition(
    graph: Graph, k: int, seeds: list[int], record: Record, device: str = "cpu", *, settings: Grouping
) -> list[Array]:
    """A small GCN on a trainable random input, trained on modularity until the loss levels off."""
    return _groups(graph, k, None, seeds, device, record, settings)


@partition(name="gg", space=SPACE, **OPTIONS)
@with_settings(WarmGrouping())
def gg_partition(
    graph: Graph, k: int, seeds: list[int], record: Record, device: str = "cpu", *, settings: WarmGrouping
) -> list[Array]:
    """The network of `gnn`, started from the unsupervised encoder embedding."""
    return _groups(graph, k, None, seeds, device, record, settings)


@partition(space=SPACE, **OPTIONS)
@with_settings(Grouping(patience=800))
def gnn_oracle(
    graph: Graph,
    k: int,
    truth: Array,
    seeds: list[int],
    record: Record,
    device: str = "cpu",
    *,
    settings: Grouping,
) -> list[Array]:
    """`gnn` at the epoch that best matches the true labels, as in the published figures."""
    return _groups(graph, k, truth, seeds, device, record, settings)


@partition(space=SPACE, **OPTIONS)
@with_settings(WarmGrouping(patience=800))
def gg_oracle(
    graph: Graph,
    k: int,
    truth: Array,
    seeds: list[int],
    record: Record,
    device: str = "cpu",
    *,
    settings: WarmGrouping,
) -> list[Array]:
    """`gg` at the epoch that best matches the true labels, as in the published figures."""
    return _groups(graph, k, truth, seeds, device, record, settings)


@classifier(space=CLASSIFIER_SPACE, **OPTIONS)
@with_settings(Classifying())
def gnn(
    graph: Graph,
    labels: Array,
    k: int,
    seeds: list[int],
    record: Record,
    validation: Array | None = None,
    device: str = "cpu",
    *,
    settings: Classifying,
) -> list[Array]:
    """A small GCN on a trainable random input, trained on the labels."""
    return list(_refined(graph, labels, validation, k, seeds, device, record, settings).argmax(axis=2))


@classifier(space=CLASSIFIER_SPACE, **OPTIONS)
@with_settings(WarmClassifying())
def gg(
    graph: Graph,
    labels: Array,
    k: int,
    seeds: list[int],
    record: Record,
    validation: Array | None = None,
    device: str = "cpu",
    *,
    settings: WarmClassifying,
) -> list[Array]:
    """The network of `gnn`, started from the encoder embedding of the training labels."""
    return list(_refined(graph, labels, validation, k, seeds, device, record, settings).argmax(axis=2))


@classifier(space=CLASSIFIER_SPACE, **OPTIONS)
@with_settings(WarmClassifying())
def gg_c(
    graph: Graph,
    labels: Array,
    k: int,
    seeds: list[int],
    record: Record,
    validation: Array | None = None,
    device: str = "cpu",
    *,
    settings: WarmClassifying,
    fit_on: FitOn = "train",
) -> list[Array]:
    """Linear discriminant analysis on GG's output and the encoder embedding, side by side."""
    outputs = _refined(graph, labels, validation, k, seeds, device, record, settings)
    fitted = fitted_labels(labels, validation, fit_on, record)
    return [
        predict_lda(standardise(np.hstack([output, encode(graph, training, k)])), known, k)
        for output, training, known in zip(outputs, labels, fitted, strict=True)
    ]


def _groups(
    graph: Graph,
    k: int,
    truth: Array | None,
    seeds: list[int],
    device: str,
    record: Record,
    settings: Grouping,
) -> list[Array]:
    from graphduel.algorithms.networks.refinement import refine_groups

    starts = None
    if isinstance(settings, WarmGrouping):
        starts = np.stack([_start(settings.start, graph, None, k, seed) for seed in seeds])
    return refine_groups(graph, k, starts, truth, seeds, device, record, settings)


@shared
def _refined(
    graph: Graph,
    labels: Array,
    validation: Array | None,
    k: int,
    seeds: list[int],
    device: str,
    record: Record,
    settings: Classifying,
) -> Array:
    from graphduel.algorithms.networks.refinement import refine_classes

    starts = None
    if isinstance(settings, WarmClassifying):
        starts = np.stack(
            [_start(settings.start, graph, own, k, seed) for own, seed in zip(labels, seeds, strict=True)]
        )
    return refine_classes(graph, k, starts, labels, validation, seeds, device, record, settings)


def _start(kind: str, graph: Graph, labels: Array | None, k: int, seed: int) -> Array:
    if kind == "spectral":
        return unit_rows(spectral_vectors(graph, k, seed))
    if labels is None:
        return cluster(graph, k, seed)[1]
    if kind == "hops":
        return unit_rows(hop_scores(graph, labels, k, seed))
    return encode(graph, labels, k)
