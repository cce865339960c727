"""A sparse matrix times a dense one that does not fit in the processor's cache."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel

CACHED_BYTES, CACHE_LINE = 2**23, 64
ROWS_AHEAD = 16


def product(matrix: sparse.csr_array, values: Array) -> Array:
    """`matrix @ values`. SciPy would wait for each row of a large array to come from memory."""
    if values.nbytes <= CACHED_BYTES or values.ndim != 2:
        return matrix @ values
    kind = np.result_type(matrix.dtype, values.dtype)
    weights, rows = matrix.data.astype(kind, copy=False), np.ascontiguousarray(values, kind)
    return _product(matrix.indptr, matrix.indices, weights, rows)


@kernel(fastmath={"contract"})
def _product(indptr: Array, indices: Array, weights: Array, values: Array) -> Array:
    totals = np.zeros((len(indptr) - 1, values.shape[1]), values.dtype)
    for node in range(len(totals)):
        total = totals[node]
        for entry in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            fetch_ahead(values, indices, entry)
            row, weight = values[np.uint32(indices[entry])], weights[entry]
            for column in range(len(row)):
                total[column] += weight * row[column]
    return totals


@kernel(inline="always")
def fetch_ahead(values: Array, indices: Array, entry: int) -> None:
    """Ask for the row that a later entry will read."""
    width, step = values.shape[1], CACHE_LINE // values.itemsize
    start = np.int64(indices[np.uint32(min(entry + ROWS_AHEAD, len(indices) - 1))]) * width
    for cell in range(start, start + width + step - 1, step):
        _prefetch(values, cell)


@intrinsic
def _prefetch(typing: object, array: Any, cell: object) -> Any:
    """LLVM's hint that this cell of a contiguous array will be read soon. A cell past the end is harmless."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address, word = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t), ir.IntType(32)
        form = ir.FunctionType(ir.VoidType(), [address.type, word, word, word])
        to_read, in_all_caches, as_data = word(0), word(3), word(1)
        hint = builder.module.declare_intrinsic("llvm.prefetch", [address.type], form)
        builder.call(hint, [address, to_read, in_all_caches, as_data])

    return types.void(array, types.intp), emit
