import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.classical.spectral import spectral, spectral_embedding
from graphduel.algorithms.ops.propagation import normalised_adjacency
from graphduel.algorithms.ops.spectral import spectral_vectors
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


def test_vectors_rebuild_the_leading_part_of_the_dense_matrix(load):
    graph = load("les-miserables").graph
    dense = graph.adjacency.toarray()
    scale = (dense.sum(axis=1) + dense.sum(axis=1).mean()) ** -0.5
    values, vectors = np.linalg.eigh(dense * np.outer(scale, scale))
    points = spectral_vectors(graph, 5, 0)
    np.testing.assert_allclose(
        points @ points.T, vectors[:, -5:] * values[-5:] @ vectors[:, -5:].T, atol=1e-6
    )
    np.testing.assert_allclose((points**2).sum(axis=0), values[:-6:-1])


def test_finds_blocks_among_hubs(load):
    blocks = load("dcsbm:n=600,k=3,r=0.02,degree=15,exponent=2.3,balanced=true")
    assert adjusted_rand_score(blocks.labels, spectral(blocks.graph, 3, 0, Record())) > 0.9


def test_nodes_that_no_vector_reaches_stay_at_zero(load):
    graph = Graph.from_edges([*load("karate").graph.edges(), (34, 35)], 37)
    assert not spectral_embedding(graph, 0, dimensions=2)[34:].any()


def test_repeated_eigenvalues_repeat_under_a_seed():
    triangles = Graph.from_edges(list(nx.caveman_graph(40, 3).edges), 120)
    np.testing.assert_array_equal(*(spectral_vectors.__wrapped__(triangles, 8, 0) for _ in range(2)))


def test_more_dimensions_than_nodes_are_zero():
    points = spectral_vectors(Graph.from_edges([(0, 1), (1, 2)], 3), 5, 0)
    assert points.any(axis=0).tolist() == [True, False, False, False, False]


@pytest.mark.parametrize("joined", [False, True])
@pytest.mark.parametrize("count", [3, 8, 12])
def test_no_copy_of_a_repeated_eigenvalue_is_missed(count, joined):
    network = nx.disjoint_union_all([nx.gnm_random_graph(100, 400, seed=1)] * 8)
    network.add_edges_from((800, node) for node in range(0, 800 * joined, 100))
    graph = Graph.from_edges(list(network.edges), len(network))
    expected = np.linalg.eigvalsh(normalised_adjacency(graph, regulariser=1.0).toarray())[::-1][:count]
    np.testing.assert_allclose((spectral_vectors(graph, count, 0) ** 2).sum(axis=0), expected, atol=1e-6)
