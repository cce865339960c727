import networkx as nx
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given, settings, strategies as st
from scipy import sparse
from torch_geometric.nn.models import CorrectAndSmooth

from graphduel.algorithms.classical import correct_and_smooth as steps
from graphduel.algorithms.classical.boosted import boosted_graph, boosted_graph_regression, boosted_trees
from graphduel.algorithms.ops.kernels.aggregates import neighbour_aggregates
from graphduel.algorithms.ops.kernels.pairs import triangles
from graphduel.algorithms.ops.node_columns import Known, strongest_columns
from graphduel.algorithms.ops.propagation import normalised_adjacency, one_hot
from graphduel.core.errors import Skip
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


@settings(max_examples=25, deadline=None, derandomize=True)
@given(data=st.data())
def test_aggregates_and_triangles_equal_pandas_and_networkx(graphs, data):
    graph = data.draw(graphs)
    columns, (rows, others) = (
        np.random.default_rng(0).normal(size=(graph.n_nodes, 3)),
        graph.adjacency.nonzero(),
    )
    groups = pd.DataFrame(columns[others]).groupby(rows)
    expected = [groups.agg(name).reindex(range(graph.n_nodes)) for name in ("mean", "min", "max")]
    np.testing.assert_allclose(neighbour_aggregates(graph, columns), expected, atol=1e-6)
    assert triangles(graph).tolist() == list(
        nx.triangles(nx.from_scipy_sparse_array(graph.adjacency)).values()
    )


def test_the_mean_is_weighted():
    graph = Graph.from_edges([(0, 1), (0, 2)], 3, np.array([3.0, 1.0]))
    assert neighbour_aggregates(graph, np.array([[0], [4], [8]]))[:, 0, 0].tolist() == [5, 4, 8]


def halves(truth, unknown):
    part = np.arange(len(truth)) % 4
    return np.where(part < 2, truth, unknown), np.where(part == 2, truth, unknown), part == 3


def test_two_columns_that_matter_are_found_among_thousands_by_training_labels_alone():
    rng = np.random.default_rng(0)
    flags = rng.random((800, 2)) < 0.5
    noise = sparse.random_array((800, 5000), density=0.01, rng=rng)
    features = sparse.hstack([noise, sparse.csr_array(flags)], format="csr", dtype=np.float32)
    labels, validation, test = halves(truth := flags.all(axis=1) * 1, -1)
    assert sorted(strongest_columns(features, Known(labels, 2), 2).T.tolist()) == sorted(
        (flags.T * 1.0).tolist()
    )
    found = boosted_trees(
        features=features, labels=labels, k=2, validation=validation, seed=0, record=Record()
    )
    assert np.mean(found.argmax(axis=1)[test] == truth[test]) > 0.98


def test_only_the_graph_form_learns_the_greatest_value_among_the_neighbours():
    rng = np.random.default_rng(0)
    graph, features = (
        Graph.from_edges(rng.integers(1200, size=(4000, 2)), 1200),
        rng.random((1200, 2), np.float32),
    )
    greatest = (graph.unweighted().adjacency * features[:, 0]).max(axis=1).toarray()
    labels, validation, test = halves(truth := (greatest > np.median(greatest)) * 1, -1)
    shared = {"features": features, "seed": 0, "record": Record()}
    with_graph = boosted_graph(graph=graph, labels=labels, k=2, validation=validation, **shared)
    without = boosted_trees(labels=labels, k=2, validation=validation, **shared)
    assert np.mean(with_graph.argmax(axis=1)[test] == truth[test]) > 0.97
    assert np.mean(without.argmax(axis=1)[test] == truth[test]) < 0.6
    values, validation, test = halves(1e6 * greatest, np.nan)
    found = boosted_graph_regression(graph=graph, values=values, validation=validation, **shared)
    assert np.corrcoef(found[test], greatest[test])[0, 1] > 0.95


def test_too_many_classes_are_skipped():
    with pytest.raises(Skip, match="not 101"):
        boosted_trees(features=np.eye(101), labels=np.arange(101), k=101, seed=0, record=Record())


def test_correct_and_smooth_equal_pygs(load, reveal):
    data = load("karate-4")
    graph, labels = data.graph.unweighted(), reveal(data.labels, 2)
    base = np.random.default_rng(0).dirichlet(np.ones(4), graph.n_nodes)
    operator, known = normalised_adjacency(graph), one_hot(labels, 4)
    peer = CorrectAndSmooth(20, 0.9, 20, 0.8, autoscale=True)
    handed = torch.tensor(labels[labels >= 0]), torch.tensor(labels >= 0), graph.to_pyg().edge_index
    corrected = steps.correct(operator, base, known, 0.9, 20)
    np.testing.assert_allclose(corrected, peer.correct(torch.tensor(base).float(), *handed), atol=1e-4)
    smoothed = peer.smooth(torch.tensor(base).float(), *handed).numpy()
    expected = smoothed / smoothed.sum(axis=1, keepdims=True)
    np.testing.assert_allclose(steps.smoothen(operator, base, known, 0.8, 20), expected, atol=1e-4)
