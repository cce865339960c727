import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.classical.gee import gee
from graphduel.algorithms.ops.encoder_embedding import cluster, cluster_spread, encode
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

GRAPH = Graph.from_edges([(0, 1), (0, 2), (0, 3), (3, 4)], 6, [1, 5, 4, 2])
LABELS = np.array([-1, 0, 0, 1, -1, -1])


def test_the_embedding_by_hand():
    assert encode(GRAPH, LABELS, 3, normalize=False).tolist() == [
        [3, 4, 0],
        *[[0, 0, 0]] * 3,
        [0, 2, 0],
        [0, 0, 0],
    ]
    np.testing.assert_allclose(encode(GRAPH, LABELS, 3)[[0, 1, 4]], [[0.6, 0.8, 0], [0, 0, 0], [0, 1, 0]])
    assert encode(GRAPH, LABELS, 3, normalize=False, laplacian=True)[4, 1] == pytest.approx(
        2 / np.sqrt(2 * 6)
    )


def test_looseness_by_hand():
    # Each group: squared distances 1 + 1 inside and 81 + 121 outside, and half the nodes are outside.
    points = np.array([[-1.0], [1.0], [9.0], [11.0]])
    assert cluster_spread(np.array([0, 0, 1, 1]), points) == pytest.approx(np.sqrt(2 / 202) / 2)


@pytest.mark.parametrize("spec", ["sbm:n=300,k=3,p=0.3,r=0.03", "sbm:n=300,k=3,p=0.03,r=0.3"])
def test_classifies_blocks_that_seek_or_avoid_themselves(load, reveal, spec):
    blocks = load(spec)
    assert (
        gee(blocks.graph, reveal(blocks.labels, 25), 3, Record()).argmax(axis=1) == blocks.labels
    ).mean() > 0.95


def test_validation_labels_stay_out_of_the_embedding():
    record = Record(np.arange(6))
    gee(GRAPH, LABELS, 2, record, np.array([1, -1, -1, -1, 0, -1]))
    np.testing.assert_allclose(record.embeddings[None], encode(GRAPH, LABELS, 2), rtol=1e-6)


def test_clusters_without_labels(load):
    blocks = load("sbm:n=300,k=3,p=0.3,r=0.03")
    groups, points = cluster(blocks.graph, 3, 0)
    assert adjusted_rand_score(blocks.labels, groups) > 0.98
    assert points.shape == (300, 3)
