"""A graph as its source gives it, before labels are joined and edges are cleaned."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.names import numbered
from graphduel.datasets.io.numbers import read_numbers
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.table import Column, column_of

_IGNORE_WEIGHTS = "To ignore weights, pass --weight none."


@dataclass(frozen=True)
class RawGraph:
    origin: str
    ids: Column
    """Each node's name, as text."""
    pairs: Array
    """An (m, 2) array of positions in `ids`."""
    weights: Array | None = None
    title: str = ""
    lists_nodes: bool = False
    """Whether `ids` is in the source's own order, as it is not for an edge list."""
    is_matrix: bool = False
    """Whether its nodes are fixed, in number and in order."""
    attributes: dict[str, Any] = field(default_factory=dict)
    """By name, a value or a vector for each node, or the masks of a split."""
    labels: Any = None
    """The source's own labels, for when the user names none."""
    features: Any = None


def read_weights(cells: Column, where: Callable[[int], str]) -> Array:
    weights = read_numbers(cells, lambda row: f"{where(row)}, weight", _IGNORE_WEIGHTS)
    if (weights < 0).any():
        row = int((weights < 0).argmax())
        raise UsageError(f"{where(row)}: the weight {weights[row]:g} is negative. {_IGNORE_WEIGHTS}")
    return weights


def matrix_network(origin: str, matrix: Any, options: ReadOptions, first_id: int = 0) -> RawGraph:
    """From an adjacency matrix, dense or sparse."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "iufb":
        raise UsageError(
            f"{origin} must be a square matrix of real numbers, not {matrix.dtype} {matrix.shape}."
        )
    limits.NODES.check(matrix.shape[0], origin)
    limits.EDGES.check((matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)) / 2, origin)
    entries = sparse.coo_array(matrix, dtype=np.float64)
    stored = entries.data != 0
    pairs = np.column_stack(entries.coords)[stored]

    def where(entry: int) -> str:
        return "{}, row {}, column {}".format(origin, *(pairs[entry] + first_id))

    values = entries.data[stored]
    is_unweighted = options.ignores_weights or (values == 1).all()
    weights = None if is_unweighted else read_weights(column_of(values), where)
    return RawGraph(
        origin, numbered(matrix.shape[0], first_id), pairs, weights, lists_nodes=True, is_matrix=True
    )
