import pickle

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse

from graphduel import Dataset, Graph, UsageError


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 7)), max_size=30))
def test_a_graph_is_the_simple_graph_of_its_rows(rows):
    expected = nx.empty_graph(9)
    expected.add_edges_from((u, v) for u, v in rows if u != v)
    graph = Graph.from_edges(rows, 9)
    assert nx.utils.graphs_equal(graph.to_networkx(), expected)
    assert graph.to_igraph().degree() == list(graph.degrees) == [degree for _, degree in expected.degree]
    assert graph.fingerprint == Graph.from_edges([(v, u) for u, v in reversed(rows)], 9).fingerprint


def test_weights_reach_every_library():
    graph = Graph.from_edges([(2, 0), (0, 1), (1, 0)], 4, [5, 1, 2])
    assert graph.to_networkx().edges[0, 1]["weight"] == 3
    assert graph.to_igraph().es["weight"] == [3, 5]
    data = graph.to_pyg()
    assert (data.num_nodes, data.edge_index.tolist()) == (4, [[0, 0, 1, 2], [1, 2, 0, 0]])
    assert data.edge_weight.tolist() == [3, 5, 3, 5]
    assert not graph.unweighted().is_weighted


def test_the_adjacency_is_read_only_after_a_trip_to_a_worker():
    graph = pickle.loads(pickle.dumps(Graph.from_edges([(0, 1)], 2)))
    with pytest.raises(ValueError, match="read-only"):
        graph.adjacency.data[0] = 7


def test_features_are_dense_or_sparse_by_their_content_and_not_by_their_form():
    graph = Graph.from_edges([(0, 1)], 20)
    incomes = np.column_stack([np.arange(20) * 1e4, np.full(20, 0.1)])
    dense = Dataset(graph, features=sparse.csr_array(incomes)).features
    np.testing.assert_allclose([dense.mean(axis=0), dense.std(axis=0)], [[0, 0], [1, 0]], atol=1e-6)
    words = Dataset(graph, features=3 * np.eye(20)).features
    assert sparse.issparse(words)
    assert set(words.data) == {1}


def test_classes_are_numbered_without_gaps():
    dataset = Dataset(Graph.from_edges([(0, 1)], 4), [7, -1, 2, 7])
    assert (list(dataset.labels), dataset.n_classes, dataset.n_labelled) == ([1, -1, 0, 1], 2, 3)


@pytest.mark.parametrize("wrong", [{"labels": [0, 1]}, {"labels": [-1] * 3}, {"features": [[np.nan]] * 3}])
def test_labels_and_features_must_fit_the_graph(wrong):
    with pytest.raises(UsageError):
        Dataset(Graph.from_edges([(0, 1)], 3), **wrong)
