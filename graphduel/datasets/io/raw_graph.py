"""A graph as its source gives it, before labels are joined and edges are cleaned."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow.compute as pc
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.edge_values import EdgeColumns, read_edge_values
from graphduel.datasets.io.names import numbered
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.table import Column, column_of, joined

SECOND = "\N{INVISIBLE SEPARATOR}"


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
    times: Array | None = None
    directed: bool = False
    """Whether the source says so."""
    is_second: Array | None = None
    """With two kinds of node, which `ids` are of the second. If the kinds share names, those begin with `SECOND`."""
    headings: tuple[str, str] = ("", "")
    """Of the two ends, as `word`s."""
    notes: tuple[str, ...] = ()
    low_weights: int = 0
    encoding: str | None = None
    """Of the files of labels and features that are joined to it."""


def with_edge_columns(network: RawGraph, columns: EdgeColumns, options: ReadOptions) -> RawGraph:
    values = read_edge_values(columns, options)
    return replace(
        network,
        pairs=network.pairs[values.kept],
        weights=values.weights,
        times=values.times,
        notes=network.notes + values.notes,
        low_weights=len(network.pairs) - len(network.pairs[values.kept]),
    )


def two_kinds(origin: str, first: Column, second: Column, pairs: Array) -> RawGraph:
    """From each kind's own ids, and pairs of positions among those."""
    if pc.any(pc.is_in(second, value_set=joined([first]))).as_py():
        second = pc.binary_join_element_wise(SECOND, second, "")
    ids = joined([first, second]).combine_chunks()
    return RawGraph(
        origin, ids, pairs + np.array([0, len(first)]), is_second=np.arange(len(ids)) >= len(first)
    )


def check_count(origin: str, stated: str | None, found: int, what: str) -> None:
    if stated is not None and stated.strip() != str(found):
        raise UsageError(
            f"{origin} says that it has {stated} {what}, but it lists {found:,}. It may be cut short. "
            "If you changed it on purpose, correct the count."
        )


def points_both_ways(pairs: Array) -> bool:
    """Whether a matrix or an edge index has directions. One triangle alone is a way to list undirected edges."""
    return bool((pairs[:, 0] < pairs[:, 1]).any() and (pairs[:, 0] > pairs[:, 1]).any())


def matrix_network(origin: str, matrix: Any, options: ReadOptions, first_id: int = 0) -> RawGraph:
    """From an adjacency matrix, dense or sparse; or from one with a row for each user and a column for each item."""
    is_square = matrix.ndim == 2 and matrix.shape[0] == matrix.shape[1]
    if matrix.ndim != 2 or not (is_square or options.bipartite) or matrix.dtype.kind not in "iufb":
        raise UsageError(
            f"{origin} must be a square matrix of real numbers, not {matrix.dtype} {matrix.shape}. "
            "If its rows and columns are two kinds of node, pass --bipartite."
        )
    limits.NODES.check(sum(matrix.shape) if options.bipartite else matrix.shape[0], origin)
    limits.EDGES.check((matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)) / 2, origin)
    entries = sparse.coo_array(matrix, dtype=np.float64)
    stored = entries.data != 0
    pairs, values = np.column_stack(entries.coords)[stored], entries.data[stored]

    def where(entry: int) -> str:
        return "{}, row {}, column {}".format(origin, *(pairs[entry] + first_id))

    rows, columns = (numbered(size, first_id) for size in matrix.shape)
    if options.bipartite:
        network = two_kinds(origin, rows, columns, pairs)
    else:
        network = RawGraph(origin, rows, pairs, directed=points_both_ways(pairs))
    weights = EdgeColumns(origin, {} if (values == 1).all() else {"weight": column_of(values)}, where)
    options = options if options.ignores_weights else replace(options, weight=None)
    return with_edge_columns(replace(network, lists_nodes=True, is_matrix=True), weights, options)
