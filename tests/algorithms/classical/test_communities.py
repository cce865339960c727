import networkx as nx
import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.classical import communities
from graphduel.datasets.graph import Graph
from graphduel.tasks.scoring.metrics import modularity

SEEDED = [
    communities.louvain,
    communities.leiden,
    communities.label_propagation,
    communities.infomap,
    communities.python_louvain,
]


@pytest.mark.parametrize("method", SEEDED)
def test_weights_decide_where_edges_do_not(method):
    truth, pairs = np.arange(12) % 2, np.column_stack(np.triu_indices(12, 1))
    clique = Graph.from_edges(pairs, 12, np.where(truth[pairs[:, 0]] == truth[pairs[:, 1]], 50, 1))
    assert adjusted_rand_score(truth, method(clique, 0)) == 1


@pytest.mark.parametrize("method", SEEDED)
def test_the_seed_decides_the_answer(load, method):
    graph = load("sbm:n=200,degree=3").graph
    assert method(graph, 1).tolist() == method(graph, 1).tolist() != method(graph, 2).tolist()


def test_girvan_newman_keeps_components_apart():
    graph = Graph.from_edges([*nx.barbell_graph(4, 0).edges, (8, 9)], 11)
    assert adjusted_rand_score([0] * 4 + [1] * 4 + [2, 2, 3], communities.girvan_newman(graph)) == 1


def test_girvan_newman_gives_the_published_karate_figures(load):
    karate = load("karate-4")
    groups = communities.girvan_newman(karate.graph)
    figures = len(set(groups)), modularity(karate.graph, groups), adjusted_rand_score(karate.labels, groups)
    assert figures == pytest.approx((5, 0.4013, 0.8077), abs=5e-5)


def test_the_published_cora_figures(mirror, load):
    cora, subset = load("cora"), load("cora-subset").graph
    groups = communities.girvan_newman(subset)
    assert (len(set(groups)), modularity(subset, groups)) == pytest.approx((11, 0.6391), abs=5e-5)
    assert adjusted_rand_score(cora.labels, communities.networkx_lpa(cora.graph)) == pytest.approx(
        0.0761, abs=5e-5
    )
    assert modularity(cora.graph, communities.louvain(cora.graph, 0)) > 0.8


@pytest.mark.parametrize("resolution", [0.25, 0.5, 2])
def test_python_louvain_is_as_good_as_ours_at_any_resolution(resolution):
    graph = Graph.from_edges(list(nx.random_geometric_graph(1000, 0.05, seed=0).edges), 1000)
    ours, theirs = (
        graph.to_igraph().modularity(method(graph, 0, resolution=resolution), resolution=resolution)
        for method in (communities.python_louvain, communities.louvain)
    )
    assert ours > theirs - 0.015
