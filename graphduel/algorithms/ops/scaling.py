"""The setting `normalize`, which means the same for classical methods and for networks."""

from typing import Literal

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Matrix

Scaling = Literal[True, "length", False]
SCALINGS: list[Scaling] = [True, "length", False]
MIN_VOCABULARY = 100
INVERSE_PENALTIES = (10.0, 1.0, 100.0)
"""What suits a logistic regression on rows of this length. Without validation labels, the first is taken."""


def scaled_features(features: Matrix, normalize: Scaling = True) -> Matrix:
    """Rows with a mean squared length of one, unless `normalize` is false.

    Many columns without negative values are a bag of words. Each node's words get the same length, after they
    are weighed by inverse document frequency unless `normalize` is "length". Other columns keep their proportions.
    """
    if not normalize:
        return features
    is_word = ~signed_columns(features)
    if is_word.sum() >= MIN_VOCABULARY:
        features = _with_even_words(features, is_word, weigh=normalize is True)
    return features / np.float32(np.sqrt(_mean_square(features)) or 1)


def signed_columns(features: Matrix) -> Array:
    """A mask of the columns with a negative value, as every standardised one has."""
    return (features < 0).sum(axis=0) > 0


def _with_even_words(features: Matrix, is_word: Array, weigh: bool) -> Matrix:
    """The words together keep their mean squared length, and so their weight beside the other columns."""
    rows = sparse.csr_array(features, dtype=np.float32, copy=True)
    n_nodes, entries = rows.shape[0], is_word[rows.indices]
    nodes, columns = np.arange(n_nodes).repeat(np.diff(rows.indptr))[entries], rows.indices[entries]
    words = rows.data[entries].astype(np.float64)
    length = np.sqrt(words @ words / n_nodes)
    if weigh:
        words *= np.log((1 + n_nodes) / (1 + np.bincount(columns)))[columns] + 1
    rows.data[entries] = words * length / np.sqrt(np.bincount(nodes, words**2))[nodes]
    return rows.toarray() if isinstance(features, np.ndarray) else rows


def _mean_square(rows: Matrix) -> float:
    values = rows.ravel() if isinstance(rows, np.ndarray) else rows.data
    return float(np.einsum("i,i->", values, values, dtype=np.float64)) / rows.shape[0]
