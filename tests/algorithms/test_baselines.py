import numpy as np
import pytest
from scipy import stats

from graphduel.algorithms import baselines
from graphduel.datasets.graph import Graph

# Degrees 3, 2, 2, 1, 0, 0.
GRAPH = Graph.from_edges([(0, 1), (0, 2), (0, 3), (1, 2)], 6)


def test_majority_counts_only_known_labels():
    assert baselines.majority(np.array([-1, -1, -1, 0, 1, 1])).tolist() == [[1 / 3, 2 / 3]] * 6


def test_degree_by_hand():
    assert np.expm1(baselines.degree(GRAPH)).ravel() == pytest.approx([3, 2, 2, 1, 0, 0])
    assert baselines.degree_bands(GRAPH, 2).tolist() == [1, 1, 1, 0, 0, 0]


def test_random_scores_are_uniform_around_any_node_and_ignore_orientation():
    score = baselines.random_scores(Graph.from_edges([], 2000), 0)
    pairs = np.column_stack([np.zeros(1999, int), np.arange(1, 2000)])
    assert stats.kstest(score(pairs), "uniform").pvalue > 0.01
    assert (score(pairs) == score(pairs[:, ::-1])).all()


def test_random_classes_are_equally_likely():
    classes = baselines.random_classes(Graph.from_edges([], 3000), 0, 3).argmax(axis=1)
    assert np.bincount(classes) == pytest.approx([1000] * 3, rel=0.1)
