"""Node features on one scale. Each column is prepared by its own values, whatever stands beside it."""

from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.core.errors import UsageError

# Just above a tenth, where PubMed's word weights lie: held dense, they would be ten times larger.
SPARSE_BELOW = 1 / 8
BLOCK_CELLS = 2**24


def prepared_features(features: Any, n_nodes: int) -> Matrix:
    """float32, and sparse if most cells are zero.

    A quantity, which is a column that most nodes have and that is not a flag, is standardised. Any other
    column keeps its zeros, and its other values get a mean square of one.
    """
    matrix = sparse.csc_array(features) if sparse.issparse(features) else np.asarray(features)
    if matrix.ndim != 2 or matrix.shape[0] != n_nodes or not matrix.shape[1]:
        raise UsageError(
            f"Features must have a row for each of the {n_nodes} nodes, not shape {matrix.shape}."
        )
    values = matrix.data if sparse.issparse(matrix) else matrix
    if not np.isfinite(values).all():
        raise UsageError("Features must be finite numbers.")
    if np.count_nonzero(values) < SPARSE_BELOW * n_nodes * matrix.shape[1]:
        rows = sparse.csr_array(_scaled_columns(matrix))
        rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
        return rows
    dense, width = np.empty(matrix.shape, dtype=np.float32), max(BLOCK_CELLS // n_nodes, 1)
    for start in range(0, matrix.shape[1], width):
        dense[:, start : start + width] = _scaled_columns(matrix[:, start : start + width]).toarray()
    return dense


def _scaled_columns(matrix: Matrix) -> sparse.csc_array:
    columns = sparse.csc_array(matrix, dtype=np.float64, copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    n_nodes, sizes = columns.shape[0], np.diff(columns.indptr)
    starts, counts = columns.indptr[:-1][sizes > 0], sizes[sizes > 0]

    def each_column(reduce: np.ufunc, values: Array) -> Array:
        return reduce.reduceat(values, starts)

    # First to at most one, so that no square overflows.
    columns.data /= each_column(np.maximum, np.abs(columns.data)).repeat(counts)
    is_flag = (each_column(np.minimum, columns.data) == each_column(np.maximum, columns.data)) & (
        counts < n_nodes
    )
    columns.data /= np.sqrt(each_column(np.add, columns.data**2) / counts).repeat(counts)
    quantities = np.flatnonzero(sizes)[(2 * counts > n_nodes) & ~is_flag]
    if len(quantities):
        others = np.setdiff1d(np.arange(len(sizes)), quantities)
        standard = sparse.csc_array(standardise(columns[:, quantities].toarray()))
        order = np.argsort(np.concatenate([quantities, others]))
        columns = sparse.hstack([standard, columns[:, others]], format="csc")[:, order]
    columns = columns.astype(np.float32)
    columns.eliminate_zeros()
    return columns
