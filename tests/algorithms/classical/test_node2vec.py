import numpy as np
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.classical.node2vec import node2vec
from graphduel.datasets.graph import Graph
from graphduel.tasks.heads import cluster


def test_blocks_lie_apart(load):
    blocks = load("sbm:n=240,k=3,p=0.15,r=0.005,balanced=true")
    assert adjusted_rand_score(blocks.labels, cluster(node2vec(blocks.graph, 0, q=0.5), 3, 0)) > 0.95


def test_a_seed_repeats_and_an_isolated_node_stays_at_zero():
    graph = Graph.from_edges([(0, 1), (1, 2)], 4)
    first, again, other = (node2vec(graph, seed, length=5) for seed in (0, 0, 1))
    np.testing.assert_array_equal(first, again)
    assert (first != other).any(axis=1).tolist() == [True, True, True, False]
