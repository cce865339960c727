"""The classical kernels beside their peers. Each test first checks that both give the same answer."""

import random

import networkit
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score
from sklearn.preprocessing import normalize

from graphduel.algorithms.classical import gee
from graphduel.algorithms.classical.communities import label_propagation, leiden, louvain
from graphduel.algorithms.ops.graphlets import orbits
from graphduel.algorithms.ops.kernels.aggregates import neighbour_aggregates
from graphduel.algorithms.ops.kernels.pairs import heuristics
from graphduel.tasks.pairs import sample_non_edges
from graphduel.tasks.scoring.metrics import modularity
from graphduel.tasks.scoring.top_items import top_items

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


@pytest.mark.parametrize("name", ["pubmed", "github", "gowalla"])
@pytest.mark.parametrize(
    ("method", "peer_name"), [(leiden, "ParallelLeiden"), (louvain, "PLM")], ids=["leiden", "louvain"]
)
def test_modularity_methods(duel, name, dataset, method, peer_name):
    """The peer is handed its own graph, ready made."""
    graph = dataset.graph.unweighted()
    networkit.setNumberOfThreads(1)
    networkit.setSeed(0, False)
    network = networkit.GraphFromCoo(tuple(graph.edges().T.astype(np.uint64, order="C")), n=graph.n_nodes)

    def peer():
        return getattr(networkit.community, peer_name)(network).run()

    theirs = np.mean([modularity(graph, np.array(peer().getPartition().getVector())) for _ in range(5)])
    assert np.mean([modularity(graph, method(graph, seed)) for seed in range(5)]) > theirs - 0.002
    duel(method.name, name, lambda: method(graph, 0), peer, f"NetworKit's {peer_name}", 2)


@pytest.mark.parametrize("name", ["cora", "facebook", "lastfm"])
def test_label_propagation(duel, name, dataset):
    graph, network = dataset.graph, dataset.graph.to_igraph()
    random.seed(0)
    ours = [label_propagation(graph, seed) for seed in range(10)]
    theirs = [network.community_label_propagation().membership for _ in range(10)]
    our_nmi, their_nmi = (
        np.mean([normalized_mutual_info_score(dataset.labels, groups) for groups in side])
        for side in (ours, theirs)
    )
    assert our_nmi > their_nmi - 0.02
    duel(
        "label-propagation",
        name,
        lambda: label_propagation(graph, 0),
        network.community_label_propagation,
        "igraph",
        5,
    )


@pytest.mark.parametrize("name", ["minesweeper", "tolokers"])
@pytest.mark.parametrize("peer_name", ["pandas", "SciPy and NumPy"])
def test_neighbour_aggregates(duel, name, dataset, peer_name):
    graph, columns = dataset.graph, dataset.features
    rows = graph.adjacency

    def with_pandas():
        groups = pd.DataFrame(columns[rows.indices]).groupby(rows.tocoo().row)
        return [groups.mean(), groups.min(), groups.max()]

    def with_scipy():
        gathered, starts = columns[rows.indices], rows.indptr[:-1]
        extremes = [extreme.reduceat(gathered, starts) for extreme in (np.minimum, np.maximum)]
        return [rows @ columns / graph.degrees[:, None], *extremes]

    peer = with_pandas if peer_name == "pandas" else with_scipy
    np.testing.assert_allclose(neighbour_aggregates(graph, columns), peer(), atol=1e-4)
    duel(
        "Neighbours' mean, least and greatest",
        name,
        lambda: neighbour_aggregates(graph, columns),
        peer,
        peer_name,
        2,
    )


@pytest.mark.parametrize("name", ["gowalla"])
def test_top_items_for_all_users(duel, name, dataset):
    """For a model of 64 factors. Both sides compute the scores, and leave out each user's own items."""
    rng, n_users = np.random.default_rng(0), dataset.edges.n_first
    known, users = dataset.graph.adjacency[:n_users, n_users:], np.arange(n_users)
    of_users, of_items = np.split(rng.standard_normal((dataset.graph.n_nodes, 64), np.float32), [n_users])

    def scores(rows):
        return of_users[rows] @ of_items.T

    def peer(users=users):
        lists = []
        for rows in np.array_split(users, len(users) // 200):
            block = scores(rows)
            block[known[rows].nonzero()] = -np.inf
            lists.append(np.argsort(-block, axis=1)[:, :20].copy())
        return np.concatenate(lists)

    assert np.mean(top_items(scores, users[:400], known, 20)[0] == peer(users[:400])) > 0.999
    duel(
        "The best 20 items of every user",
        name,
        lambda: top_items(scores, users, known, 20),
        peer,
        "A full sort",
        5,
    )
