"""Summaries of each node's neighbours, column by column, in one pass over the edges."""

import numpy as np

from graphduel.algorithms.ops.kernels.products import fetch_ahead, product
from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel
from graphduel.datasets.graph import Graph


def neighbour_aggregates(graph: Graph, columns: Array) -> Array:
    """3 × n × columns: the weighted mean, the least and the greatest. A node without neighbours has NaN."""
    rows = graph.adjacency
    values = np.ascontiguousarray(columns, np.float32)
    return _aggregate(rows.indptr, rows.indices, rows.data.astype(np.float32), values)


def neighbour_means(graph: Graph, columns: Array) -> Array:
    """The first of the aggregates alone."""
    totals = graph.adjacency.sum(axis=1).astype(np.float32)
    sums = product(graph.adjacency.astype(np.float32), columns.astype(np.float32, copy=False))
    return np.divide(sums, np.where(totals > 0, totals, np.nan)[:, None], out=sums)


@kernel(fastmath={"reassoc", "contract", "nsz"})
def _aggregate(indptr: Array, indices: Array, weights: Array, values: Array) -> Array:
    found = np.empty((3, *values.shape), np.float32)
    for node in range(len(values)):
        start, end = indptr[node], indptr[node + 1]
        if start == end:
            found[:, node] = np.nan
            continue
        total, least, greatest = found[0, node], found[1, node], found[2, node]
        total[:], least[:], greatest[:] = 0, np.inf, -np.inf
        scale = 1 / weights[start:end].sum()
        for entry in range(start, end):
            fetch_ahead(values, indices, entry)
            row, share = values[np.uint32(indices[entry])], np.float32(weights[entry] * scale)
            for column in range(len(row)):
                total[column] += share * row[column]
                least[column] = min(least[column], row[column])
                greatest[column] = max(greatest[column], row[column])
    return found
