import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import normalize

from graphduel.algorithms.ops.scaling import scaled_features
from graphduel.datasets.features import prepared_features


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def test_each_kind_of_column_by_hand():
    quantity, flag, rare, constant = [1, 1, 3, 3], [0, 5, 5, 5], [0, 0, 1e30, 7e30], [2] * 4
    prepared = prepared_features(np.c_[quantity, flag, rare, constant, np.zeros(4)], 4)
    expected = np.c_[[-1, -1, 1, 1], [0, 1, 1, 1], [0, 0, 0.2, 1.4], np.zeros((4, 2))]
    np.testing.assert_allclose(prepared, expected, atol=1e-6)


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(0, 999), st.integers(0, 200), st.integers(-200, 200))
def test_a_column_depends_on_neither_its_unit_nor_the_other_columns(seed, dummies, exponent):
    rng = np.random.default_rng(seed)
    columns = rng.normal(size=(30, 5)) * (rng.random((30, 5)) < rng.random(5))
    wide = sparse.csr_array(np.c_[columns * 10.0**exponent, rng.random((30, dummies)) < 0.02])
    np.testing.assert_allclose(
        dense(prepared_features(wide, 30))[:, :5], dense(prepared_features(columns, 30)), atol=1e-5
    )


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_bag_of_words_is_scaled_as_by_scikit_learn(form):
    words = (np.random.default_rng(0).random((20, 150)) < 0.1).astype(np.float32)
    expected = {
        True: TfidfTransformer().fit_transform(words).toarray(),
        "length": normalize(words),
        False: words,
    }
    for scaling, rows in expected.items():
        np.testing.assert_allclose(dense(scaled_features(form(words), scaling)), rows, atol=1e-6)
