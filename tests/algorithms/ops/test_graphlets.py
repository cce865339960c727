from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import comb
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from graphduel.algorithms.classical.structural import graphlet_roles
from graphduel.algorithms.ops.graphlets import orbits, study_counts
from graphduel.core.arrays import standardise
from graphduel.datasets.graph import Graph

# A connected graph of up to four nodes is known by its degrees, and a node's orbit by its own.
ORBITS = {
    (1, 1): {1: 0},
    (1, 1, 2): {1: 1, 2: 2},
    (2, 2, 2): {2: 3},
    (1, 1, 2, 2): {1: 4, 2: 5},
    (1, 1, 1, 3): {1: 6, 3: 7},
    (2, 2, 2, 2): {2: 8},
    (1, 2, 2, 3): {1: 9, 2: 10, 3: 11},
    (2, 2, 3, 3): {2: 12, 3: 13},
    (3, 3, 3, 3): {3: 14},
}


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.data())
def test_orbits_agree_with_brute_force(graphs, data):
    graph = data.draw(graphs)
    dense, expected = graph.adjacency.toarray().astype(int), np.zeros((graph.n_nodes, 15), int)
    for size in (2, 3, 4):
        for nodes in combinations(range(graph.n_nodes), size):
            degrees = dense[np.ix_(nodes, nodes)].sum(axis=1)
            if orbit_of := ORBITS.get(tuple(sorted(degrees))):
                expected[nodes, [orbit_of[degree] for degree in degrees]] += 1
    np.testing.assert_array_equal(orbits(graph), expected)


def test_a_clique_wider_than_one_word_of_bits():
    expected = np.zeros(15)
    expected[[0, 3, 14]] = comb(139, [1, 2, 3])
    assert (orbits(Graph.from_edges(list(combinations(range(140), 2)), 140)) == expected).all()


def test_a_hub_does_not_overflow():
    leaves = 100_000
    star = Graph.from_edges([(0, leaf + 1) for leaf in range(leaves)], leaves + 1)
    assert orbits(star)[0, 7] == comb(leaves, 3, exact=True)


def test_the_study_counts_are_triangles_open_wedges_and_all_four_cycles(load):
    graph = load("karate").graph
    network = graph.to_networkx()
    triangles = np.array(list(nx.triangles(network).values()))
    cycles = np.bincount(np.ravel([cycle for cycle in nx.simple_cycles(network, 4) if len(cycle) == 4]))
    np.testing.assert_array_equal(
        study_counts(graph).T, [triangles, comb(graph.degrees, 2) - triangles, cycles]
    )


def test_the_published_cora_silhouette_comes_from_isolating_outliers(mirror, load):
    points = standardise(graphlet_roles(load("cora").graph, counts="study", log=False))
    roles = KMeans(3, random_state=42).fit_predict(points)
    assert sorted(np.bincount(roles)) == [1, 13, 2694]
    assert silhouette_score(points, roles) == pytest.approx(0.9372, abs=5e-5)
