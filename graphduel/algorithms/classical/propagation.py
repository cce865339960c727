"""Spreading node values along edges, which many methods here begin with."""

import numpy as np
from scipy import sparse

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


def known_labels(labels: Array, validation: Array | None) -> Array:
    """Training and validation labels together."""
    return labels if validation is None else np.maximum(labels, validation)
