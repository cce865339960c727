import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from graphduel.algorithms.classical import heuristics
from graphduel.algorithms.ops.kernels.pairs import common_neighbour_matrix
from graphduel.datasets.graph import Graph
from graphduel.tasks.scoring.metrics import ranks

NETWORKX = {
    heuristics.common_neighbors: lambda g, pairs: [
        (u, v, len(nx.common_neighbors(g, u, v))) for u, v in pairs
    ],
    heuristics.jaccard: nx.jaccard_coefficient,
    heuristics.adamic_adar: nx.adamic_adar_index,
    heuristics.resource_allocation: nx.resource_allocation_index,
    heuristics.preferential_attachment: nx.preferential_attachment,
}


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.data())
def test_every_pair_agrees_with_networkx(graphs, data):
    graph = data.draw(graphs)
    pairs = np.random.default_rng(0).permutation(np.argwhere(~np.eye(graph.n_nodes, dtype=bool)))
    for ours, theirs in NETWORKX.items():
        expected = [score for _, _, score in theirs(graph.to_networkx(), pairs.tolist())]
        np.testing.assert_allclose(ours(graph)(pairs), expected)
    dense = graph.adjacency.toarray()
    np.testing.assert_array_equal(common_neighbour_matrix(graph, pairs).toarray(), dense[pairs].prod(axis=1))


def test_weights_are_ignored():
    graph = Graph.from_edges([(0, 1), (1, 2), (1, 3)], 4, [5, 7, 9])
    assert heuristics.resource_allocation(graph)(np.array([[0, 2]])) == pytest.approx([1 / 3])


@pytest.mark.parametrize("node", [-1, 3])
def test_a_node_outside_the_graph_is_refused(node):
    with pytest.raises(IndexError, match="nodes 0 to 2"):
        heuristics.jaccard(Graph.from_edges([(0, 1)], 3))(np.array([[0, node]]))


@pytest.mark.parametrize(
    ("method", "mrr"),
    [
        (heuristics.common_neighbors, 0.0842),
        (heuristics.adamic_adar, 0.1082),
        (heuristics.resource_allocation, 0.1084),
    ],
)
def test_mrr_on_the_hard_citeseer_split(mirror, load, method, mrr):
    citeseer = load("citeseer")
    links = citeseer.fixed_links()
    score = method(Graph.from_edges(links.train, citeseer.graph.n_nodes))
    rivals = score(links.test_hard.reshape(-1, 2)).reshape(len(links.test), -1)
    assert np.mean(1 / ranks(score(links.test), rivals)) == pytest.approx(mrr, abs=5e-5)
