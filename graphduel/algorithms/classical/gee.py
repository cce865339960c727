"""The one-hot graph encoder embedding: Z = A W, where W is the one-hot labels divided by the class sizes."""

import numpy as np

from graphduel.algorithms.classical.lda import FitOn, fitted_labels, predict_lda
from graphduel.algorithms.classical.propagation import normalised_adjacency
from graphduel.algorithms.declare import classifier, partition
from graphduel.algorithms.kernels.encoder import class_means
from graphduel.algorithms.kernels.kmeans import kmeans
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

SOURCE = "Shen, Wang and Priebe, One-hot graph encoder embedding, 2023"
SPACE = {"normalize": [True, False], "laplacian": [False, True]}
KMEANS_STEPS = 70


@classifier(weighted=True, source=SOURCE, space=SPACE)
def gee(
    graph: Graph,
    labels: Array,
    k: int,
    record: Record,
    validation: Array | None = None,
    *,
    normalize: bool = True,
    laplacian: bool = False,
    fit_on: FitOn = "train",
) -> Array:
    """Each node's share of neighbours in each class, then linear discriminant analysis."""
    points = encode(graph, labels, k, normalize=normalize, laplacian=laplacian)
    record.embedding(points)
    return predict_lda(points, fitted_labels(labels, validation, fit_on, record), k)


@partition(name="gee", weighted=True, source=SOURCE, space=SPACE)
def gee_partition(
    graph: Graph,
    k: int,
    seed: int,
    record: Record,
    *,
    restarts: int = 4,
    rounds: int = 70,
    normalize: bool = True,
    laplacian: bool = False,
) -> Array:
    """From random groups, the encoder embedding and k-means in turn."""
    require(restarts >= 1 and rounds >= 1, "gee needs restarts and rounds of at least 1.")
    groups, points = cluster(
        graph, k, seed, restarts=restarts, rounds=rounds, normalize=normalize, laplacian=laplacian
    )
    record.embedding(points)
    return groups


def encode(graph: Graph, labels: Array, k: int, *, normalize: bool = True, laplacian: bool = False) -> Array:
    """The n × k embedding. `normalize` scales rows to unit length; `laplacian` uses D^-1/2 A D^-1/2 for A."""
    return class_means(normalised_adjacency(graph) if laplacian else graph.adjacency, labels, k, normalize)


@shared
def cluster(
    graph: Graph,
    k: int,
    seed: int,
    *,
    restarts: int = 4,
    rounds: int = 70,
    normalize: bool = True,
    laplacian: bool = False,
) -> tuple[Array, Array]:
    """Unsupervised GEE: the groups of the tightest restart, and the embedding that they were cut from."""
    rng = np.random.default_rng(seed)
    adjacency = normalised_adjacency(graph) if laplacian else graph.adjacency

    def restart() -> tuple[Array, Array]:
        groups = rng.integers(k, size=graph.n_nodes)
        for _ in range(rounds):
            points = class_means(adjacency, groups, k, normalize)
            previous, groups = groups, kmeans(points, k, rng, steps=KMEANS_STEPS)
            if _same_partition(previous, groups, k):
                break
        return groups, points

    return min((restart() for _ in range(restarts)), key=lambda result: looseness(*result))


def looseness(groups: Array, points: Array) -> float:
    """How far members lie from their centre compared with other nodes: mean plus two deviations over groups."""
    n, used = len(groups), np.unique(groups)
    if len(used) == 1:
        return np.inf
    ratios = []
    for group in used:
        inside = groups == group
        offsets = points - points[inside].mean(axis=0)
        distances = np.einsum("ij,ij->i", offsets, offsets)
        ratios.append(np.sqrt(distances[inside].sum() / distances[~inside].sum()) * (n - inside.sum()) / n)
    return float(np.mean(ratios) + 2 * np.std(ratios))


def _same_partition(first: Array, second: Array, k: int) -> bool:
    meets = np.bincount(first * k + second, minlength=k * k).reshape(k, k) > 0
    return bool(meets.sum(axis=0).max() == meets.sum(axis=1).max() == 1)
