"""The one-hot graph encoder embedding: Z = A W, where W is the one-hot labels divided by the class sizes."""

from graphduel.algorithms.declare import classifier, partition
from graphduel.algorithms.ops.encoder_embedding import cluster, encode
from graphduel.algorithms.ops.lda import FitOn, fitted_labels, predict_lda
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

SOURCE = "Shen, Wang and Priebe, One-hot graph encoder embedding, 2023"
SPACE = {"normalize": [True, False], "laplacian": [False, True]}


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
