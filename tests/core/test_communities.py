import random

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.sparse.csgraph import connected_components

from graphduel.core.communities import propagate_labels, raise_modularity
from graphduel.datasets.graph import Graph

seeded = settings(max_examples=60, deadline=None, derandomize=True)


@st.composite
def graphs(draw):
    """From no edge to dense, with and without weights."""
    n, rng = draw(st.integers(1, 60)), np.random.default_rng(draw(st.integers(0, 999)))
    edges = rng.integers(n, size=(draw(st.integers(0, 4 * n)), 2))
    return Graph.from_edges(edges, n, rng.lognormal(0, 2, len(edges)) if draw(st.booleans()) else None)


@seeded
@given(graphs(), st.sampled_from([0.3, 1.0, 3.0]), st.integers(1, 3))
def test_leidens_groups_are_connected(graph, resolution, iterations):
    groups = raise_modularity(graph.adjacency, np.random.default_rng(0), resolution, iterations)
    edges = graph.edges()
    inside = Graph.from_edges(edges[groups[edges[:, 0]] == groups[edges[:, 1]]], graph.n_nodes)
    assert connected_components(inside.adjacency)[0] == groups.max() + 1 == len(set(groups))


@seeded
@given(graphs(), st.booleans())
def test_no_two_groups_gain_by_merging(graph, refine):
    members = np.eye(graph.n_nodes)[
        raise_modularity(graph.adjacency, np.random.default_rng(0), refine=refine)
    ]
    between = members.T @ graph.adjacency @ members / (graph.adjacency.sum() or 1)
    gains = between - np.outer(between.sum(axis=0), between.sum(axis=0))
    assert np.triu(gains, 1).max() < 1e-6


@seeded
@given(graphs())
def test_every_node_ends_with_a_heaviest_label(graph):
    labels = propagate_labels(graph.adjacency, np.random.default_rng(0))
    weights = graph.adjacency @ np.eye(graph.n_nodes)[labels]
    np.testing.assert_allclose(weights[np.arange(graph.n_nodes), labels], weights.max(axis=1))


def test_the_best_partition_of_the_karate_club_is_found():
    """Brandes and others proved that 0.4198 is its greatest modularity."""
    graph = Graph.from_edges(list(nx.karate_club_graph().edges), 34)
    found = [raise_modularity(graph.adjacency, np.random.default_rng(seed)) for seed in range(10)]
    assert max(map(graph.to_igraph().modularity, found)) == pytest.approx(0.4198, abs=5e-5)


@pytest.mark.parametrize("resolution", [0.5, 1, 2])
@pytest.mark.parametrize("unit", [1e-9, 1e9])
@pytest.mark.parametrize(
    "make",
    [
        lambda: nx.random_geometric_graph(3000, 0.03, seed=0),
        lambda: nx.powerlaw_cluster_graph(3000, 3, 0.5, seed=0),
    ],
)
def test_modularity_is_as_high_as_igraphs_in_any_unit(make, unit, resolution):
    edges, rng = list(make().edges), np.random.default_rng(0)
    graph = Graph.from_edges(edges, 3000, unit * rng.uniform(1, 3, len(edges)))
    network = graph.to_igraph()
    random.seed(0)
    peers = {
        False: network.community_multilevel("weight", resolution=resolution),
        True: network.community_leiden("modularity", "weight", resolution=resolution),
    }
    for refine, peer in peers.items():
        found = raise_modularity(graph.adjacency, rng, resolution, refine=refine), peer.membership
        ours, theirs = (network.modularity(groups, "weight", resolution) for groups in found)
        assert ours > theirs - 0.005
