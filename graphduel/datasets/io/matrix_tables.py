"""A matrix that was saved as a text table, told apart from a list of edges."""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.names import distinct_ids, positions, tidy
from graphduel.datasets.io.numbers import NUMBER, are_numbers, read_numbers
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.raw_graph import RawGraph, matrix_network, two_kinds
from graphduel.datasets.io.table import Column, Table, joined

_FLAGS = pa.array(["", "0", "1", "0.0", "1.0"])


def matrix_in(table: Table, options: ReadOptions, edge_headings: str) -> RawGraph | None:
    """None if the table is no matrix. `edge_headings` matches what only an edge list calls a column."""
    columns = options.source, options.target, options.weight, options.time
    if len(table.columns) < 3 or len(table) < 2 or any(name and not means_none(name) for name in columns):
        return None
    if table.names is None and options.header is not False and not re.match(NUMBER, table.row(0)[0]):
        table = table.under_header()
    if table.names is None:
        is_matrix = (len(table) > 2 and _are_flags(table.columns)) or _is_symmetric(table)
        return matrix_network(table.origin, _values(table, 0), options) if is_matrix else None
    corner, names = table.names[0], tidy(pa.array(table.names[1:]))
    if len(names) == len(table) and not options.bipartite:
        ids = tidy(joined([table.columns[0]]).combine_chunks())
        if sorted(order := positions(ids, names)) == list(range(len(ids))):
            return _adjacency(table, _values(table, 1)[:, order], ids, options)
    if table.named(edge_headings):
        return None
    if len(table) == len(table.columns) and (_are_flags(table.columns) or _is_symmetric(table)):
        return _adjacency(table, _values(table, 0), pa.array(table.names), options)
    has_row_names = not corner and not are_numbers(table.columns[0])
    is_incidence = (len(table) > 2 and _are_flags(table.columns[1:])) or (
        has_row_names and are_numbers(_cells(table, 1))
    )
    return _incidence(table, names, options) if is_incidence else None


def _adjacency(table: Table, values: Array, ids: Column, options: ReadOptions) -> RawGraph:
    network = matrix_network(table.origin, values, replace(options, bipartite=None))
    return replace(network, ids=distinct_ids(table.origin, ids.to_pylist()), is_matrix=False)


def _incidence(table: Table, names: Column, options: ReadOptions) -> RawGraph:
    if not options.bipartite:
        raise UsageError(
            f"{table.origin} looks like a matrix whose rows and columns have different names, so it is no adjacency "
            "matrix. If they are two kinds of node, pass --bipartite. If it lists edges, pass --source and --target."
        )
    network = matrix_network(table.origin, _values(table, 1), options)
    first, second = (distinct_ids(table.origin, ids.to_pylist()) for ids in (table.columns[0], names))
    return replace(network, ids=two_kinds(table.origin, first, second, network.pairs).ids, is_matrix=False)


def _cells(table: Table, first: int) -> Column:
    cells = pc.utf8_trim_whitespace(joined(table.columns[first:]))
    return pc.if_else(pc.equal(cells, ""), "0", cells)


def _values(table: Table, first: int) -> Array:
    def where(cell: int) -> str:
        return f"{table.where(cell % len(table))}, column {table.heading(first + cell // len(table))}"

    return read_numbers(_cells(table, first), where).reshape(-1, len(table)).T


def _are_flags(columns: list[Column]) -> bool:
    return all(
        pc.all(pc.is_in(pc.utf8_trim_whitespace(cells), value_set=_FLAGS)).as_py()
        for column in columns
        for cells in (column[:100], column)
    )


def _is_symmetric(table: Table) -> bool:
    if len(table) != len(table.columns) or not are_numbers(_cells(table, 0)):
        return False
    values = _values(table, 0)
    return np.array_equal(values, values.T)
