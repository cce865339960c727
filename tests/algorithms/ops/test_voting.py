import networkx as nx
import numpy as np
from sklearn.metrics import adjusted_rand_score

from graphduel.algorithms.ops.voting import memberships, merge_down, refine_by_ari
from graphduel.datasets.graph import Graph


def test_memberships_give_the_share_of_the_vote_for_each_pair():
    votes = memberships([np.array([0, 0, 1]), np.array([0, 1, 1])], np.array([3.0, 1.0])).toarray()
    np.testing.assert_allclose(votes @ votes.T, [[1, 0.75, 0], [0.75, 1, 0.25], [0, 0.25, 1]])


def test_settling_rejoins_a_large_group_that_was_split():
    truth = np.repeat([0, 1, 2], [60, 5, 5])
    split = np.where(np.arange(70) < 20, 3, truth)
    settled = refine_by_ari(
        memberships([truth, split], np.array([9.0, 1.0])), split, 4, np.random.default_rng(0)
    )
    assert adjusted_rand_score(truth, settled) == 1


def test_merging_single_nodes_is_greedy_modularity(load):
    edges = load("les-miserables").graph.edges()
    graph = Graph.from_edges(edges, 77, np.random.default_rng(0).uniform(1, 2, len(edges)))
    theirs = nx.community.greedy_modularity_communities(graph.to_networkx(), "weight", cutoff=6, best_n=6)
    ours = merge_down(graph, np.arange(graph.n_nodes), 6)
    assert {frozenset(np.flatnonzero(ours == group)) for group in range(6)} == set(theirs)


def test_fragments_past_the_limit_still_get_one_of_the_groups():
    scattered = Graph.from_edges([(0, 1), (2, 3)], 500)
    groups = merge_down(scattered, np.r_[0, 0, 1, 1, 2:498], 2)
    assert set(groups) == {0, 1} and groups[0] == groups[1] != groups[2] == groups[3]
