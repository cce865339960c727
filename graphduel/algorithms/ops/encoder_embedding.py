"""The one-hot graph encoder embedding: Z = A W, where W is the one-hot labels divided by the class sizes."""

import numpy as np

from graphduel.algorithms.ops.kernels.encoder import class_means
from graphduel.algorithms.ops.kernels.kmeans import kmeans
from graphduel.algorithms.ops.propagation import normalised_adjacency
from graphduel.core.arrays import Array
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

KMEANS_STEPS = 70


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

    return min((restart() for _ in range(restarts)), key=lambda result: cluster_spread(*result))


def cluster_spread(groups: Array, points: Array) -> float:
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
