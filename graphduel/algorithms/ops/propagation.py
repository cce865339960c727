"""Spreading node values along edges, which many methods here begin with."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from graphduel.algorithms.ops.kernels.products import product
from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph


def normalised_adjacency(graph: Graph, *, regulariser: float = 0.0) -> sparse.csr_array:
    """D^-1/2 A D^-1/2, with `regulariser` times the mean degree added to every degree."""
    rows = graph.adjacency
    degrees = rows.sum(axis=1)
    degrees = degrees + regulariser * degrees.mean()
    scale = 1 / np.sqrt(np.where(degrees > 0, degrees, 1))
    values = rows.data * np.repeat(scale, graph.degrees) * scale[rows.indices]
    return sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


def one_hot(labels: Array, k: int) -> Array:
    """n × k. Rows without a label are zero."""
    return (labels[:, None] == np.arange(k)).astype(np.float64)


def with_loops(adjacency: sparse.csr_array) -> sparse.csr_array:
    """A GCN's operator D^-1/2 (A + I) D^-1/2, in float32."""
    # A loop weighs as much as a mean edge, so that the unit of the weights does not matter.
    loop = adjacency.data.mean() if adjacency.nnz else 1.0
    looped = adjacency + loop * sparse.eye_array(adjacency.shape[0], format="csr")
    scale = looped.sum(axis=1) ** -0.5
    looped.data *= np.repeat(scale, np.diff(looped.indptr)) * scale.take(looped.indices)
    return looped.astype(np.float32)


def powers(operator: sparse.csr_array, values: Array, hops: int) -> Iterator[Array]:
    """The values after 1, 2, ... `hops` steps."""
    for _ in range(hops):
        values = product(operator, values)
        yield values
