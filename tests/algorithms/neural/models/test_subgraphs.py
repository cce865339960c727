import numpy as np
import pytest
import torch
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.neural.deep_gnn import deep_gnn, deep_regression
from graphduel.algorithms.neural.embeddings import ns4gc
from graphduel.algorithms.neural.link_scorers import pair_gnn
from graphduel.algorithms.neural.models import pair_structure, subgraphs
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.targets import Classes
from graphduel.algorithms.ops.propagation import with_loops
from graphduel.core.record import Record
from graphduel.core.settings import Spec
from graphduel.datasets.graph import Graph
from graphduel.tasks.link import link


@pytest.fixture
def small_batches(monkeypatch):
    for name, value in {"MAX_WHOLE_NODES": 200, "BATCH_NODES": 250, "NODES_FOR_RESOLUTION": 100}.items():
        monkeypatch.setattr(subgraphs, name, value)


def test_batches_hold_each_node_once_and_more_edges_than_chance(load, small_batches):
    graph = load("lfr:n=1000").graph
    batches = subgraphs.node_batches(graph, np.random.default_rng(0))
    assert sorted(np.concatenate(batches)) == list(range(1000))
    assert list(map(len, batches)) == [250] * 4
    assert sum(graph.adjacency[nodes][:, nodes].nnz for nodes in batches) > 0.4 * graph.adjacency.nnz


def test_a_restricted_operator_keeps_the_sum_of_each_row():
    operator = with_loops(Graph.from_edges([(0, 1), (0, 2), (3, 4)], 5).adjacency)
    found = subgraphs.restricted(operator, np.array([0, 1, 3])).toarray()
    np.testing.assert_allclose(found, [[1 / 3, 2 / 6**0.5, 0], [1 / 6**0.5, 1 / 2, 0], [0, 0, 1]], rtol=1e-6)


def test_the_loss_of_a_batch_is_that_of_its_known_nodes():
    labels, nodes = np.array([0, -1, 1, 1, -1, 0]), np.array([1, 2, 5])
    outputs, part = torch.randn(1, 2, 3), Classes(labels[None], SeedBatch([0], "cpu")).among(nodes)
    expected = torch.nn.functional.cross_entropy(outputs[0].T, torch.tensor(labels[nodes]), ignore_index=-1)
    torch.testing.assert_close(part.loss(part.pick(outputs))[0], expected)


@pytest.mark.parametrize("has_features", [True, False])
def test_networks_learn_from_batches(load, small_batches, has_features):
    data = load("csbm:n=900,p=0.04,r=0.004")
    given = {
        "graph": data.graph,
        "features": data.features if has_features else None,
        "seed": 0,
        "record": Record(),
    }
    known, test = np.arange(900) % 4 == 0, np.arange(900) % 4 > 0
    classes = deep_gnn(**given, labels=np.where(known, data.labels, -1), k=3, epochs=150).argmax(axis=1)
    values = deep_regression(**given, values=np.where(known, data.labels, np.nan), epochs=150)
    groups = KMeans(3, n_init=5, random_state=0).fit_predict(ns4gc(**given))
    assert np.mean(classes[test] == data.labels[test]) > 0.95
    assert np.corrcoef(values[test], data.labels[test])[0, 1] > 0.9
    assert adjusted_rand_score(data.labels, groups) > 0.9


@pytest.mark.parametrize("name", ["csbm:n=900,p=0.04,r=0.002,signal=0.7", "tastes"])
def test_vectors_for_links_are_learned_from_batches(load, small_batches, monkeypatch, name):
    monkeypatch.setattr(pair_structure, "VECTOR_SHARES", (1.0,))
    problem = link.pose(load(name), link.resolve(Spec("link")), 0)
    given = {name: problem.inputs[name] for name in ("graph", "features", "validation", "links")}
    given["features"] = given["features"] if isinstance(given["features"], np.ndarray) else None
    trained, untrained = (
        problem.score(
            problem.heads["link_scorer"](pair_gnn(**given, seed=0, record=Record(), epochs=epochs), 0)
        )
        for epochs in (100, 0)
    )
    assert trained.metrics["auc"] > max(0.68, untrained.metrics["auc"])
