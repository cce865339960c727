import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score
from sklearn.metrics.pairwise import cosine_similarity

from graphduel.algorithms.classical.feature_models import (
    feature_cosine,
    logistic_features,
    smoothed_features,
    smoothed_kmeans,
)
from graphduel.algorithms.ops.features import reduced_features, smooth
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

WORDS = (np.random.default_rng(0).random((9, 120)) < 0.2).astype(np.float32) * (np.arange(9) > 0)[:, None]


def test_cosines_agree_with_scikit_learn():
    pairs, counts = np.argwhere(np.ones((9, 9))), sparse.csr_array(WORDS)
    weighed = cosine_similarity(TfidfTransformer().fit_transform(WORDS)).ravel()
    np.testing.assert_allclose(feature_cosine(counts)(pairs), weighed, atol=1e-6)
    for scorer in (feature_cosine(WORDS, normalize="length"), feature_cosine(counts, normalize=False)):
        np.testing.assert_allclose(scorer(pairs), cosine_similarity(WORDS).ravel(), atol=1e-6)


def test_reducing_to_the_rank_keeps_all_dot_products():
    points = reduced_features(sparse.csr_array(WORDS), 9, 0, normalize=False)
    np.testing.assert_allclose(points @ points.T, WORDS @ WORDS.T, atol=1e-4)


def test_smoothing_by_hand():
    # With loops, the two linked nodes each keep a half, and the isolated one keeps all.
    expected = np.array([[1.0], [1.0], [4.0]])
    smoothed = smooth(Graph.from_edges([(0, 1)], 3), np.array([[2.0], [0.0], [4.0]]), 1)
    np.testing.assert_allclose(smoothed, expected / expected.std(), rtol=1e-6)


def test_smoothing_helps_where_neighbours_are_alike(load, reveal):
    blocks = load("csbm:p=0.04,r=0.003,signal=1")
    shown = reveal(blocks.labels, 20)
    assert 0.45 < (logistic_features(blocks.features, shown).argmax(axis=1) == blocks.labels).mean() < 0.7
    assert (
        smoothed_features(blocks.graph, blocks.features, shown, 0).argmax(axis=1) == blocks.labels
    ).mean() > 0.9
    assert (
        adjusted_rand_score(blocks.labels, smoothed_kmeans(blocks.graph, blocks.features, 3, 0, Record()))
        > 0.8
    )


def test_validation_brings_back_own_features_where_the_graph_is_noise(load, reveal):
    blocks = load("csbm:p=0.05,r=0.05,signal=4")
    shown = reveal(blocks.labels, 20)
    validation = np.where(shown < 0, reveal(blocks.labels, 40), -1)
    answer = smoothed_features(blocks.graph, blocks.features, shown, 0, validation).argmax(axis=1)
    assert (answer == blocks.labels).mean() == pytest.approx(1, abs=0.05)
