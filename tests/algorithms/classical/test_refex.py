import networkx as nx
import numpy as np

from graphduel.algorithms.classical.refex import refex


def test_the_first_columns_describe_the_egonet(load):
    graph = load("les-miserables").graph
    network = graph.to_networkx()
    egonets = [nx.ego_graph(network, node) for node in network]
    expected = [(len(ego) - 1, ego.number_of_edges(), nx.cut_size(network, ego)) for ego in egonets]
    np.testing.assert_allclose(np.expm1(refex(graph, rounds=0)), expected)
    means = nx.average_neighbor_degree(network)
    np.testing.assert_allclose(np.expm1(refex(graph, rounds=1, correlation=1)[:, 3]), list(means.values()))


def test_added_columns_do_not_repeat_earlier_ones(load):
    points = refex(load("les-miserables").graph, rounds=3, correlation=0.9)
    assert points.shape[1] > 3
    assert np.abs(np.tril(np.corrcoef(points.T), -1)[3:]).max() < 0.9


def test_exact_roles_get_equal_rows(load):
    planted = load("planted-roles:noise=0")
    assert len(np.unique(refex(planted.graph).round(9), axis=0)) == planted.n_classes
