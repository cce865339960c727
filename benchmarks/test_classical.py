"""The classical kernels beside their peers. Each test first checks that both give the same answer."""

import networkx as nx
import numpy as np
import pytest
from community import best_partition
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from graphduel.algorithms.classical import gee
from graphduel.algorithms.classical.communities import louvain
from graphduel.algorithms.ops.graphlets import orbits
from graphduel.algorithms.ops.kernels.pairs import heuristics
from graphduel.tasks.pairs import sample_non_edges
from graphduel.tasks.scoring.metrics import modularity

PAIRS = 100_000


@pytest.fixture
def pairs(dataset):
    """As on the link board: a tenth of the edges among non-edges, shuffled."""
    rng, graph = np.random.default_rng(0), dataset.graph
    edges = rng.permutation(graph.edges())[: graph.n_edges // 10]
    return rng.permutation(np.concatenate([edges, sample_non_edges(graph, PAIRS - len(edges), rng)]))


@pytest.mark.parametrize("name", ["cora", "twitch-de"])
def test_heuristics_against_networkx(duel, name, dataset, pairs):
    network, listed = dataset.graph.to_networkx(), pairs.tolist()
    indices = (
        nx.jaccard_coefficient,
        nx.adamic_adar_index,
        nx.resource_allocation_index,
        nx.preferential_attachment,
    )

    def peer():
        common = [len(nx.common_neighbors(network, u, v)) for u, v in listed]
        return [common, *([score for _, _, score in index(network, listed)] for index in indices)]

    np.testing.assert_allclose(heuristics(dataset.graph, pairs).T, peer())
    duel("Five link heuristics", name, lambda: heuristics(dataset.graph, pairs), peer, "NetworkX", 25)


@pytest.mark.parametrize("name", ["cora", "twitch-de"])
def test_heuristics_against_scipy(duel, name, dataset, pairs):
    adjacency, (u, v) = dataset.graph.unweighted().adjacency, pairs.T

    def peer():
        degrees = np.diff(adjacency.indptr).astype(float)
        shared = adjacency[u].multiply(adjacency[v])
        common, at_least_two = shared.sum(axis=1), np.maximum(degrees, 2)
        return [
            common,
            common / np.maximum(degrees[u] + degrees[v] - common, 1),
            shared @ (1 / np.log(at_least_two)),
            shared @ (1 / at_least_two),
            degrees[u] * degrees[v],
        ]

    np.testing.assert_allclose(heuristics(dataset.graph, pairs).T, peer())
    duel("Five link heuristics", name, lambda: heuristics(dataset.graph, pairs), peer, "SciPy rows", 10)


@pytest.mark.parametrize("name", ["cora", "twitch-de"])
def test_orbits(duel, name, dataset):
    orca = pytest.importorskip("orbit_count")
    network = dataset.graph.to_networkx()

    def peer():
        return orca.node_orbit_counts(network, graphlet_size=4)

    # The peer counts some orbits in 32 bits, which the stars around Twitch-DE's largest hub overflow.
    np.testing.assert_array_equal(orbits(dataset.graph).astype(np.int32), peer().astype(np.int32))
    duel("15 orbits", name, lambda: orbits(dataset.graph), peer, "ORCA", 2)


def scipy_encoder(adjacency, groups, k):
    weights = sparse.csr_array(
        (1 / np.bincount(groups)[groups], (np.arange(len(groups)), groups)), (len(groups), k)
    )
    return normalize(adjacency @ weights.toarray())


def scipy_gee(graph, k, seed):
    rng, results = np.random.default_rng(seed), []
    for _ in range(4):
        groups = rng.integers(k, size=graph.n_nodes)
        for _ in range(70):
            points = scipy_encoder(graph.adjacency, groups, k)
            means = KMeans(k, max_iter=gee.KMEANS_STEPS, random_state=rng.integers(2**31))
            previous, groups = groups, means.fit_predict(points)
            if adjusted_rand_score(previous, groups) == 1:
                break
        results.append((groups, points))
    return min(results, key=lambda result: gee.cluster_spread(*result))[0]


@pytest.mark.parametrize("name", ["cora", "lastfm"])
def test_unsupervised_gee(duel, name, dataset):
    graph, labels, k = dataset.graph, dataset.labels, dataset.n_classes
    np.testing.assert_allclose(gee.encode(graph, labels, k), scipy_encoder(graph.adjacency, labels, k))
    # The two draw different random starts, so their partitions agree in quality and not node by node.
    ours, theirs = gee.cluster(graph, k, 0)[0], scipy_gee(graph, k, 0)
    assert modularity(graph, ours) == pytest.approx(modularity(graph, theirs), abs=0.1)
    duel(
        "Unsupervised GEE",
        name,
        lambda: gee.cluster(graph, k, 0),
        lambda: scipy_gee(graph, k, 0),
        "SciPy and KMeans",
        3,
    )


@pytest.mark.parametrize("name", ["cora", "twitch-de"])
def test_louvain(duel, name, dataset):
    graph = dataset.graph

    def peer():
        return best_partition(graph.to_networkx(), random_state=0)

    theirs = np.array(list(peer().values()))
    assert modularity(graph, louvain(graph, 0)) == pytest.approx(modularity(graph, theirs), abs=0.01)
    duel("Louvain, with conversion", name, lambda: louvain(graph, 0), peer, "python-louvain", 10)
