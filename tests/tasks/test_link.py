from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from hypothesis import assume, given, settings, strategies as st

from graphduel import Dataset, Graph, Skip
from graphduel.datasets.dataset import FixedLinks
from graphduel.datasets.edge_table import EdgeTable
from graphduel.tasks.heads import link_scorer
from graphduel.tasks.known_links import Links
from graphduel.tasks.link import link
from graphduel.tasks.pairs import is_edge, partners, sample_non_edges
from graphduel.tasks.splits.edges import split_edges, with_own_negatives


def ring(n):
    return Graph.from_edges([pair for i in range(n) for pair in ((i, (i + 1) % n), ((i + 1) % n, i))], n)


def unordered(pairs):
    return {frozenset(pair) for pair in np.reshape(pairs, (-1, 2)).tolist() if pair[0] >= 0}


def scored(problem, scorer):
    return problem.score(problem.heads["link_scorer"](scorer, 0))


def test_a_ring_listed_both_ways_splits_by_edge():
    parts = split_edges(Links(ring(10), scores_unseen=True), 0.2, 0.2, np.random.default_rng(0))
    assert (parts.train.graph.n_edges, len(parts.validation.positives), len(parts.test.positives)) == (
        6,
        2,
        2,
    )
    held = np.concatenate([parts.validation.positives, parts.test.positives])
    assert not is_edge(parts.train.graph, np.concatenate([held, held[:, ::-1]])).any()


@pytest.mark.parametrize("count", [5, 50])
def test_a_ring_of_five_has_exactly_five_negatives(count):
    negatives = sample_non_edges(ring(5), count, np.random.default_rng(0))
    assert sorted(negatives.tolist()) == [[0, 2], [0, 3], [1, 3], [1, 4], [2, 4]]


def test_non_edges_are_uniform():
    rng = np.random.default_rng(0)
    drawn = np.concatenate([sample_non_edges(ring(10), 3, rng) for _ in range(3500)])
    counts = np.unique(drawn, axis=0, return_counts=True)[1]
    assert len(counts) == 35
    assert 240 < counts.min() <= counts.max() < 360


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(5, 30), st.floats(0.1, 0.9), st.integers(0, 99), st.booleans())
def test_the_parts_are_disjoint_and_negatives_are_true_non_edges(n, density, seed, hard):
    network, rng = nx.gnp_random_graph(n, density, seed), np.random.default_rng(seed)
    assume(2 < network.number_of_edges() < n * (n - 1) / 2 - 1)
    graph = Graph.from_edges(list(network.edges), n)
    parts = split_edges(Links(graph, scores_unseen=True), 0.2, 0.1, rng)
    blocked = Links(graph).non_links(parts.train.among).without(parts.validation.negatives)
    test = with_own_negatives(parts.test, blocked, parts.train.graph if hard else None, rng)
    positives = [
        unordered(pairs) for pairs in (parts.train.graph.edges(), parts.validation.positives, test.positives)
    ]
    assert set.union(*positives) == unordered(graph.edges())
    assert sum(map(len, positives)) == graph.n_edges
    test_negatives = unordered(test.negatives) | unordered(test.own)
    assert not test_negatives & unordered(parts.validation.negatives)
    assert not (test_negatives | unordered(parts.validation.negatives)) & unordered(graph.edges())
    for positive, own in zip(test.positives, test.own, strict=True):
        # These graphs are so small that each positive meets every negative that it can have.
        possible = {
            frozenset((end, other))
            for end in positive
            for other in nx.non_neighbors(blocked.taken.to_networkx(), end)
        }
        assert unordered(own) == possible
        assert (own[:, 0] >= 0).sum() == len(possible)


def test_hard_negatives_are_the_best_by_resource_allocation():
    network = nx.gnm_random_graph(200, 1200, seed=1)
    graph = Graph.from_edges(list(network.edges), 200)
    for node, row in enumerate(partners(graph, np.arange(20), 10, np.random.default_rng(0), near=graph)):
        pairs = [(node, other) for other in nx.non_neighbors(network, node)]
        index = {other: value for _, other, value in nx.resource_allocation_index(network, pairs)}
        assert [index[other] for other in row] == pytest.approx(sorted(index.values(), reverse=True)[:10])


def test_an_oracle_is_perfect_and_a_constant_is_chance(pose, blocks):
    problem = pose(link, blocks)
    perfect = scored(problem, lambda pairs: is_edge(blocks.graph, pairs) * 1.0).metrics
    assert perfect == {"auc": 1, "ap": 1, "mrr": 1, "hits@10": 1, "hits@50": 1}
    constant = scored(problem, lambda pairs: np.zeros(len(pairs)))
    assert constant.metrics == pytest.approx(
        {"auc": 0.5, "ap": 0.5, "mrr": 1 / 51, "hits@10": 0, "hits@50": 0}
    )
    assert (constant.facts.negatives, constant.facts.tied_share) == (100, 1)


@pytest.mark.parametrize(
    "cheat",
    [lambda pairs: -np.arange(len(pairs)), lambda pairs: (pairs[:, 0] < pairs[:, 1]) * 1.0],
    ids=["place", "side"],
)
def test_the_order_of_pairs_gives_nothing_away(pose, blocks, cheat):
    results = [scored(pose(link, blocks, seed=seed), cheat).metrics for seed in range(10)]
    assert np.mean([result["auc"] for result in results]) == pytest.approx(0.5, abs=0.05)
    assert np.mean([result["hits@10"] for result in results]) < 0.15


def test_the_studys_protocol_ranks_ties_last_in_one_pool(pose, blocks):
    problem = pose(link, blocks, "test=0.15,validation=0.1,negatives=shared,ties=last")
    pool = int(0.15 * blocks.graph.n_edges)
    assert scored(problem, lambda pairs: np.zeros(len(pairs))).metrics["mrr"] == pytest.approx(1 / (pool + 1))


def test_a_fixed_split_is_used_as_it_is(pose):
    pairs = np.array([[[0, 1]], [[1, 2]], [[2, 3]], [[0, 2]], [[0, 3]]])
    links = FixedLinks(*pairs, test_hard=np.array([[[2, 0], [3, 1]]]), validation_hard=pairs[3:4])
    problem = pose(link, Dataset(ring(5), fixed_links=lambda: links), "split=heart,negatives=hard")
    assert problem.inputs["graph"].edges().tolist() == [[0, 1]]
    # The positive (2, 3) scores -5; its hard negatives -2 and -4.
    assert scored(problem, lambda pairs: -pairs.sum(axis=1)).metrics["mrr"] == pytest.approx(1 / 3)


def test_graphs_that_cannot_be_split_are_skipped(pose, blocks):
    clique = Graph.from_edges(list(nx.complete_graph(6).edges), 6)
    for dataset in (
        Dataset(clique),
        Dataset(Graph.from_edges([(0, 1)], 9)),
        replace(blocks, edges_from_features=True),
    ):
        with pytest.raises(Skip):
            pose(link, dataset)


def test_telling_two_kinds_of_node_apart_earns_nothing(pose):
    network = nx.bipartite.random_graph(60, 60, 0.5, seed=0)
    problem = pose(link, Dataset.from_table(EdgeTable(np.array(network.edges), 120, n_first=60)))
    side = np.where(np.arange(120) < 60, 1.0, -1.0)[:, None]
    assert problem.score(problem.heads["embedding"](side, 0)).metrics["auc"] == 0.5


@pytest.mark.parametrize("sees_validation", [False, True])
def test_trials_are_scored_on_validation_edges_that_they_were_not_handed(pose, blocks, sees_validation):
    problem = pose(link, blocks)
    trial = problem.for_tuning("link_scorer", sees_validation)
    handed = unordered(trial.inputs["validation"][0]) if sees_validation else set()
    unseen = unordered(problem.inputs["validation"][0]) - handed
    assert unseen
    assert (
        scored(trial, lambda pairs: [frozenset(pair) in unseen for pair in pairs.tolist()]).metrics["mrr"]
        == 1
    )


@pytest.mark.parametrize("negatives", ["random", "hard", "shared", "matched"])
def test_both_ends_of_every_scored_pair_have_a_training_edge(pose, negatives):
    sparse = Dataset(Graph.from_edges(list(nx.gnm_random_graph(300, 300, seed=0).edges), 300))

    def least_degree(problem):
        asked = problem.heads["link_scorer"](lambda pairs: pairs, 0)
        return problem.inputs["graph"].degrees[np.concatenate([asked, *problem.inputs["validation"]])].min()

    problem = pose(link, sparse, f"negatives={negatives},validation=0.2")
    assert least_degree(problem) == least_degree(problem.for_tuning("link_scorer", True)) == 1
    facts = scored(problem, lambda pairs: pairs[:, 0]).facts
    assert facts.test_items + facts.links_left_out == 30 > facts.test_items
    assert least_degree(pose(link, sparse, f"negatives={negatives},unseen=keep")) == 0


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(30, 80), st.integers(2, 5), st.integers(0, 99))
def test_matched_negatives_are_distinct_non_edges_with_the_positives_ends(n, links, seed):
    graph = Graph.from_edges(list(nx.barabasi_albert_graph(n, links, seed).edges), n)
    parts = split_edges(Links(graph), 0.3, 0.2, np.random.default_rng(seed), matched=True)
    for part in (parts.validation, parts.test):
        assert sorted(part.negatives.ravel()) == sorted(part.positives.ravel())
        assert is_edge(graph, part.positives).all()
    negatives = np.concatenate([parts.validation.negatives, parts.test.negatives])
    assert not is_edge(graph, negatives).any()
    assert {len(pair) for pair in unordered(negatives)} == {2}
    assert len(unordered(negatives)) == len(negatives)


def test_the_head_learns_nothing_from_validation_pairs(blocks):
    # These validation links join different blocks, which no training edge suggests.
    vectors = np.eye(3)[blocks.labels]
    across, within = np.c_[np.arange(40), np.arange(40, 80)], np.c_[np.arange(20), np.arange(20, 40)]
    scorer = link_scorer(vectors, Links(blocks.graph), (across, within), 0)
    assert scorer(across).max() < scorer(within).min()
