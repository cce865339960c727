import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from sklearn import metrics as sk

from graphduel import Graph
from graphduel.tasks.scoring import metrics
from graphduel.tasks.scoring.silhouette import silhouettes

quick = settings(derandomize=True, deadline=None, max_examples=60)
coarse_scores = st.lists(st.integers(0, 5), min_size=1, max_size=20).map(lambda row: np.array(row, float))


@pytest.mark.parametrize(
    ("positive", "negative", "auc", "ap", "mrr"),
    [([0], [0, 0, 0, 0], 0.5, 0.2, 1 / 3), ([0.9, 0.4], [0.6, 0.1], 0.75, 5 / 6, 0.75)],
)
def test_link_metrics_worked_by_hand(positive, negative, auc, ap, mrr):
    positive, negative = np.array(positive, float), np.array(negative, float)
    assert metrics.auc(positive, negative) == pytest.approx(auc)
    assert metrics.average_precision(positive, negative) == pytest.approx(ap)
    assert np.mean(1 / metrics.ranks(positive, negative)) == pytest.approx(mrr)


def test_ties_and_gaps_in_a_positives_own_negatives():
    own = np.array([[2, 1, 1, 0], [0, np.nan, np.nan, np.nan]])
    assert list(metrics.ranks(np.ones(2), own)) == [3, 1]
    assert list(metrics.ranks(np.ones(2), own, "last")) == [4, 1]


@quick
@given(coarse_scores, coarse_scores)
def test_auc_and_ranks_count_the_negatives_above_a_positive(positive, negative):
    positive[positive == 0], negative[negative == 0] = -np.inf, -np.inf
    above = (negative > positive[:, None]).sum(axis=1) + (negative == positive[:, None]).sum(axis=1) / 2
    assert metrics.auc(positive, negative) == pytest.approx(1 - above.mean() / len(negative))
    rows = np.tile(np.r_[negative, np.nan], (len(positive), 1))
    assert list(metrics.ranks(positive, negative)) == list(metrics.ranks(positive, rows)) == list(1 + above)


def test_no_answer_is_a_miss_and_no_class_in_macro_f1():
    assert metrics.macro_f1(np.array([0, 0, 1]), np.array([0, -1, 1])) == pytest.approx((2 / 3 + 1) / 2)


def test_modularity_of_two_triangles():
    graph = Graph.from_edges([(0, 1), (1, 2), (0, 2), (3, 4), (4, 5), (3, 5), (0, 3)], 6)
    assert metrics.modularity(graph, np.array([0, 0, 0, 1, 1, 1])) == pytest.approx(5 / 14)


@pytest.mark.parametrize("seed", range(3))
def test_weighted_modularity_agrees_with_networkx(seed):
    rng = np.random.default_rng(seed)
    graph, groups = (
        Graph.from_edges(rng.integers(25, size=(60, 2)), 30, rng.random(60)),
        rng.integers(4, size=30),
    )
    sets = [set(np.flatnonzero(groups == group)) for group in range(4)]
    assert metrics.modularity(graph, groups) == pytest.approx(
        nx.community.modularity(graph.to_networkx(), sets)
    )


def test_silhouette_worked_by_hand():
    two, one = silhouettes(np.array([[0.0], [1], [4], [5]]), [np.array([0, 0, 1, 1]), np.zeros(4, int)])
    assert two == pytest.approx(47 / 63)
    assert np.isnan(one)


def test_silhouettes_agree_with_scikit_learn_across_blocks():
    rng = np.random.default_rng(0)
    points = np.repeat(rng.normal(size=(300, 5)), 2, axis=0) + 100
    partitions = [np.append(rng.integers(k, size=599), k + 3) for k in range(2, 7)]
    expected = [sk.silhouette_score(points, groups) for groups in partitions]
    assert silhouettes(points, partitions) == pytest.approx(expected, abs=1e-6)


@quick
@given(coarse_scores, coarse_scores)
def test_the_quick_auc_equals_scikit_learns_with_ties(positive, negative):
    assert metrics.validation_auc(positive, negative) == pytest.approx(metrics.auc(positive, negative))
