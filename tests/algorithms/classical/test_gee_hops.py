import numpy as np
import pytest
from sklearn.linear_model import Ridge

from graphduel.algorithms.classical.gee import gee
from graphduel.algorithms.classical.gee_hops import gee_hops, gee_hops_features
from graphduel.algorithms.ops.hop_evidence import hop_scores
from graphduel.algorithms.ops.ridge_votes import class_votes
from graphduel.core.record import Record


def accuracy(classes, dataset, shown):
    return (classes.argmax(axis=1) == dataset.labels)[shown < 0].mean()


def test_sees_further_than_gee(load, reveal):
    blocks = load("sbm:n=900,k=3,r=0.01,degree=5,balanced=true")
    shown = reveal(blocks.labels, 10)
    assert accuracy(gee(blocks.graph, shown, 3, Record()), blocks, shown) < 0.55
    assert accuracy(gee_hops(blocks.graph, shown, 3, 0, Record()), blocks, shown) > 0.8


def test_learns_that_neighbours_differ(load, reveal):
    blocks = load("sbm:n=600,k=3,p=0.002,r=0.03,balanced=true")
    shown = reveal(blocks.labels, 50)
    assert accuracy(gee_hops(blocks.graph, shown, 3, 0, Record()), blocks, shown) > 0.85


@pytest.mark.parametrize("k", [2, 12])
def test_a_training_node_does_not_see_its_own_label(load, k):
    graph = load("sbm:n=1200,degree=4").graph
    noise = np.random.default_rng(0).integers(k, size=1200)
    scores = hop_scores(graph, noise, k, 0)
    np.testing.assert_allclose(scores.sum(axis=1), 1)
    assert (scores.argmax(axis=1) == noise).mean() < 1 / k + 0.1


def test_a_class_without_labels_is_never_predicted(load, reveal):
    karate = load("karate")
    assert hop_scores(karate.graph, reveal(karate.labels, 2), 3, 0)[:, 2].max() < 1e-6


def test_features_help_where_the_graph_says_nothing(load, reveal):
    blocks = load("csbm:p=0.01,r=0.01,signal=3")
    shown = reveal(blocks.labels, 20)
    assert accuracy(gee_hops(blocks.graph, shown, 3, 0, Record()), blocks, shown) < 0.45
    assert (
        accuracy(gee_hops_features(blocks.graph, blocks.features, shown, 3, 0, Record()), blocks, shown)
        > 0.85
    )


def test_a_training_row_is_voted_on_by_the_fit_without_it():
    points, labels = np.random.default_rng(0).normal(size=(12, 4)), np.array([0, 1] * 5 + [-1, -1])
    centred = points - points.mean(axis=0)
    without_first = Ridge(2.0, fit_intercept=False).fit(centred[1:10], np.eye(2)[labels[1:10]] - 0.5)
    np.testing.assert_allclose(
        class_votes(points, labels, 2, 2.0)[0], without_first.predict(centred)[0], atol=1e-6
    )
