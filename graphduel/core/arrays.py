"""Names for the array types in signatures, and the row scaling that many methods share."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Array | sparse.csr_array
"""Node features: dense or sparse, a row for each node."""
Scorer: TypeAlias = Callable[[Array], Array]
"""From an (m, 2) array of pairs to m scores."""
Recommender: TypeAlias = Callable[[Array], Array]
"""From the numbers of some users to a row of scores for each, with a column for every item."""


def row_lengths(points: Array) -> Array:
    """To divide by: a zero row has the length one."""
    lengths = np.sqrt(np.einsum("ij,ij->i", points, points))
    return np.where(lengths > 0, lengths, 1)


def unit_rows(points: Array) -> Array:
    """Rows scaled to length one. Zero rows stay zero."""
    return points / row_lengths(points)[:, None]


def standardise(points: Array) -> Array:
    """Columns with mean zero and deviation one. Columns that differ only by rounding become zero."""
    mean = points.mean(axis=0, dtype=np.float64)
    spread = points.std(axis=0, dtype=np.float64)
    varies = spread > 1e-12 * np.abs(mean)
    return (points - mean) / np.where(varies, spread, np.inf)
