import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st

from graphduel.algorithms.ops import centralities as module
from graphduel.algorithms.ops.centralities import centralities
from graphduel.algorithms.ops.kernels.paths import path_sums
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

EIGENVECTOR = 3
NETWORKX = {
    0: nx.degree_centrality,
    1: nx.closeness_centrality,
    2: nx.betweenness_centrality,
    4: lambda network: nx.pagerank(network, tol=1e-10, max_iter=1000),
    5: nx.clustering,
}


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.data())
def test_agrees_with_networkx_on_any_number_of_components(graphs, data):
    graph, record = data.draw(graphs), Record()
    ours = centralities(graph, 0, record)
    for column, measure in NETWORKX.items():
        np.testing.assert_allclose(ours[:, column], list(measure(graph.to_networkx()).values()), atol=1e-7)
    assert not record.sampled_measures


def test_each_component_gets_its_own_eigenvector(load):
    karate = load("karate").graph.unweighted()
    expected = np.array(list(nx.eigenvector_centrality_numpy(karate.to_networkx()).values()))
    np.testing.assert_allclose(centralities(karate, 0, Record())[:, EIGENVECTOR], expected, atol=1e-7)
    with_star = Graph.from_edges([*karate.edges(), (34, 35), (34, 36), (34, 37), (34, 38)], 40)
    ours = centralities(with_star, 0, Record())[:, EIGENVECTOR]
    np.testing.assert_allclose(ours[:34], expected * np.sqrt(34 / 40), atol=1e-7)
    assert ours[34] == pytest.approx(2 * ours[35])
    assert ours[39] == 0 < ours[34] < ours[0]


def test_sampling_is_stated_close_and_exact_on_small_components(load, monkeypatch):
    edges = load("lfr:n=800,degree=8").graph.edges()
    graph, record = Graph.from_edges([*edges, (800, 801), (801, 802)], 803), Record()
    exact = centralities(graph, 0, Record())
    monkeypatch.setattr(module, "MAX_EXACT_WORK", 0)
    sampled = centralities.__wrapped__(graph, 0, record)
    assert record.sampled_measures == ["closeness and betweenness from 256 sources"]
    np.testing.assert_allclose(sampled[800:], exact[800:])
    np.testing.assert_allclose(sampled[:, 1], exact[:, 1], rtol=0.06)
    assert sampled[:, 2].sum() == pytest.approx(exact[:, 2].sum(), rel=0.03)
    assert np.corrcoef(sampled[:, 2], exact[:, 2])[0, 1] > 0.95


def test_path_counts_do_not_overflow():
    # A chain of 1,100 squares has 2^1100 shortest paths from end to end.
    square = np.array([(0, 1), (0, 2), (1, 3), (2, 3)])
    chain = Graph.from_edges(square + 3 * np.arange(1100)[:, None, None], 3301)
    assert path_sums(chain, np.array([0]))[1][3] == pytest.approx(3297)
