"""Labels and features in any form that a user may give, as values keyed by node id."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from graphduel.core.errors import UsageError
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.columns import tamed
from graphduel.datasets.io.array_files import ARRAY_FORMATS, read_arrays
from graphduel.datasets.io.column_types import TypedColumn, declared_categories, typed_column
from graphduel.datasets.io.graphs import FEATURE_ARRAYS, LABEL_ARRAYS, first_of
from graphduel.datasets.io.names import as_integers, numbered, tidy
from graphduel.datasets.io.node_tables import NodeTable, frame_node_table, of_one_kind, read_node_table
from graphduel.datasets.io.numbers import LARGEST, decimal_marks
from graphduel.datasets.io.objects import from_tensor
from graphduel.datasets.io.opening import format_of
from graphduel.datasets.io.raw_graph import RawGraph
from graphduel.datasets.io.table import Column, Table, column_of, joined, listed, quoted, table_of, word

_GIVE_IDS = "Give the values by id: in a table, a dict or a Series."


@dataclass(frozen=True)
class NodeData:
    origin: str
    ids: Column
    values: Any
    """A row for each id: a column of labels or of a split's parts, or a matrix or DataFrame of features."""
    heading: str = ""
    """The name of a single column or attribute, as a `word`."""
    remarks: dict[str, str] = field(default_factory=dict)
    """By the name of a column of features, the cells that could not be read."""
    left_out: dict[str, str] = field(default_factory=dict)
    """By the name of a column that is no feature, the reason."""


@dataclass(frozen=True)
class _Arrays:
    """Lists or arrays with a row for each id, each with the words that name it in a message."""

    origin: str
    ids: Column
    parts: list[tuple[str, Any]]
    attributes: tuple[str, ...] = ()
    """Their names, if they are attributes of the graph."""


def column_data(what: str, given: Any, network: RawGraph) -> NodeData:
    """One value for each node: `what` is `labels` or `split`."""
    found = _locate(what, given, network, LABEL_ARRAYS if what == "labels" else (what,))
    if isinstance(found, NodeTable):
        table, column = found.table, found.only_column(what)
        return NodeData(
            table.origin, found.ids, table.columns[column], word(table.names[column]) if table.names else ""
        )
    if len(found.parts) > 1:
        raise UsageError(f"--{what} takes one attribute, not {quoted(given)}.")
    values = found.parts[0][1]
    if getattr(values, "ndim", 1) > 1:
        values = _class_of_each_row(found.origin, values)
    return NodeData(found.origin, found.ids, column_of(values), "".join(map(word, found.attributes)))


def feature_data(given: Any, network: RawGraph, answers: dict[str, NodeData], exclude: str) -> NodeData:
    """`answers` holds the labels and the split, whose columns must not become features."""
    found = _locate("features", given, network, FEATURE_ARRAYS)
    if isinstance(found, NodeTable):
        return _table_features(found, answers, exclude)
    blocks = [_matrix(name, found.ids, values) for name, values in found.parts]
    if any(map(sparse.issparse, blocks)):
        require(not exclude, f"--exclude names columns of a table, and {found.origin} is a sparse matrix.")
        stacked = sparse.hstack(
            [sparse.csr_array(_sparse(found.origin, found.ids, block)) for block in blocks], "csr"
        )
        return NodeData(found.origin, found.ids, stacked)
    is_named = bool(found.attributes) and any(block.shape[1] == 1 for block in blocks)
    if not (is_named or exclude) and all(map(_is_plain, blocks)):
        return NodeData(found.origin, found.ids, tamed(np.hstack(blocks)))
    names = [name for name, block in zip(found.attributes, blocks, strict=False) for _ in block.T]
    table = table_of(found.origin, [column for block in blocks for column in block.T], names or None)
    return _table_features(
        NodeTable(table, found.ids, list(range(len(table.columns))), is_chosen=True), answers, exclude
    )


def _table_features(found: NodeTable, answers: dict[str, NodeData], exclude: str) -> NodeData:
    table, columns, remarks, left_out = found.table, {}, {}, {}
    limits.FEATURE_CELLS.check(len(table) * len(found.others), table.origin)
    reasons = {table.find(name.strip()): "excluded" for name in exclude.split(",") if name.strip()}
    for what, answer in answers.items():
        reasons |= {at: f"it holds the {what}" for at in found.others if _repeats(found, at, answer)}
    marks = decimal_marks(table.columns[at] for at in found.others if at not in reasons)

    def where(column: int, row: int) -> str:
        return f"{table.where(row)}, column {table.heading(column)}, node {quoted(found.ids[row])}"

    for at, name in zip(found.others, _distinct_names(table, found.others), strict=True):
        if at in reasons:
            typed = TypedColumn(None, reasons[at])
        elif name in table.categorical:
            typed = declared_categories(table.columns[at])
        else:
            typed = typed_column(name, table.columns[at], partial(where, at), marks, found.is_chosen)
        if typed.values is None:
            left_out[name] = typed.remark
        else:
            columns[name], remarks[name] = typed.values, typed.remark
    if not columns:
        why = "".join(f" Left out {name}: {reason}." for name, reason in list(left_out.items())[:5])
        raise UsageError(f"{table.origin} has no features beside the nodes' ids and labels.{why}")
    return NodeData(table.origin, found.ids, pd.DataFrame(columns), remarks=remarks, left_out=left_out)


def _distinct_names(table: Table, positions: list[int]) -> Iterator[str]:
    uses: Counter[str] = Counter()
    for position in positions:
        name = (table.names[position] if table.names else "") or str(position + 1)
        uses[name] += 1
        yield name if uses[name] == 1 else f"{name} ({uses[name]})"


def _repeats(found: NodeTable, column: int, answer: NodeData) -> bool:
    """A table of nodes often holds both. As a feature, the label would give away every answer."""
    table = found.table
    heading = word(table.names[column]) if table.names else ""
    if heading and not heading.isdecimal() and heading == answer.heading:
        return True
    cells, others = (joined([one]) for one in (table.columns[column], answer.values))
    return table.origin == answer.origin and bool(cells.equals(others))


def _locate(what: str, given: Any, network: RawGraph, array_names: tuple[str, ...]) -> NodeTable | _Arrays:
    origin = f"The argument '{what}'"
    if given is getattr(network, what, None) and not isinstance(given, Path):
        return _in_node_order(network, network.origin, [(f"{network.origin}, {what}", given)])
    if isinstance(given, str) and (names := _attribute_names(given, network)):
        parts = [(f"{network.origin}, attribute '{name}'", network.attributes[name]) for name in names]
        return replace(_in_node_order(network, network.origin, parts), attributes=tuple(names))
    if isinstance(given, str | Path):
        return _from_file(what, str(given), network, array_names)
    if isinstance(given, pd.DataFrame):
        return frame_node_table(origin, given, network)
    if isinstance(given, Mapping | pd.Series):
        items = list(given.items())
        heading = word(str(given.index.name or "")) if isinstance(given, pd.Series) else ""
        ids = of_one_kind(origin, tidy(column_of([node for node, _ in items])), heading, network)
        return _Arrays(origin, ids, [(origin, [value for _, value in items])])
    _check_order_is_plain(origin, network)
    return _in_node_order(network, origin, [(origin, given)])


def _attribute_names(given: str, network: RawGraph) -> list[str]:
    names = [given] if given in network.attributes else [name.strip() for name in given.split(",")]
    return names if all(name in network.attributes for name in names) else []


def _from_file(what: str, given: str, network: RawGraph, array_names: tuple[str, ...]) -> NodeTable | _Arrays:
    # Both a path and a column's name may hold a colon.
    files = [given[:at] for at in range(1, len(given) + 1) if given[at : at + 1] in ("", ":")]
    file = next((file for file in files if Path(file).exists()), "")
    listed_columns = given[len(file) + 1 :]
    if not file:
        attributes = listed([f"'{name}'" for name in network.attributes])
        choices = f" {network.origin} has the attributes {attributes}." if attributes else ""
        raise UsageError(
            f"Cannot read the {what} '{given}': there is no such file or node attribute.{choices}"
        )
    path, columns = Path(file), [name.strip() for name in listed_columns.split(",") if name]
    if format_of(path) not in ARRAY_FORMATS:
        return read_node_table(path, network).chosen(columns)
    arrays = read_arrays(path, limits.FEATURE_CELLS)
    array = arrays.get(listed_columns) if columns else first_of(arrays, (*array_names, "matrix", "arr_0"))
    if array is None:
        raise UsageError(f"{path} has the arrays {listed(list(arrays))}. Name one: --{what} FILE:ARRAY.")
    _check_order_is_plain(file, network)
    return _in_node_order(network, file, [(file, array)])


def _check_order_is_plain(origin: str, network: RawGraph) -> None:
    numbers = as_integers(network.ids) if network.lists_nodes and not network.is_matrix else None
    if numbers is not None and (np.diff(numbers) < 0).any():
        raise UsageError(
            f"{origin} has no node ids, and the graph lists its numbered nodes out of order, "
            f"so its rows could follow the numbers or the list. {_GIVE_IDS}"
        )


def _in_node_order(network: RawGraph, origin: str, parts: list[tuple[str, Any]]) -> _Arrays:
    """Rows without ids follow the graph's own list of nodes. An edge list has none, so row i is node i."""
    parts = [(name, _as_rows(name, values)) for name, values in parts]
    lengths = [len(values) if isinstance(values, list) else values.shape[0] for _, values in parts]
    n_rows = len(network.ids) if network.lists_nodes else lengths[0]
    for (name, _), length in zip(parts, lengths, strict=True):
        if length != n_rows:
            raise UsageError(f"{name} has {length:,} rows, but the graph has {n_rows:,} nodes.")
    return _Arrays(origin, node_order(parts[0][0], network, n_rows), parts)


def node_order(origin: str, network: RawGraph, n_rows: int) -> Column:
    """The ids of rows that have none."""
    if network.lists_nodes:
        return network.ids
    limits.NODES.check(n_rows, origin)
    numbers = as_integers(network.ids)
    if numbers is None or numbers.min() < 0 or numbers.max() >= n_rows:
        raise UsageError(
            f"{origin} has no node ids, so the graph's nodes must be numbered from 0 to {n_rows - 1}. {_GIVE_IDS}"
        )
    return numbered(n_rows)


def _as_rows(name: str, values: Any) -> Any:
    if isinstance(values, list | tuple):
        return list(values)
    if hasattr(values, "detach"):
        values = from_tensor(values)
    rows = values if sparse.issparse(values) else np.asarray(values)
    if rows.ndim not in (1, 2):
        raise UsageError(f"{name} must have a value or a row for each node, not the shape {rows.shape}.")
    return rows


def _class_of_each_row(origin: str, rows: Any) -> Any:
    """From one column, or from a column for each class."""
    limits.FEATURE_CELLS.check(rows.shape[0] * rows.shape[1], origin)
    dense = rows.toarray() if sparse.issparse(rows) else rows
    if dense.shape[1] == 1:
        return dense[:, 0]
    if dense.dtype.kind not in "iufb" or not np.isin(dense, (0, 1)).all() or (dense.sum(axis=1) > 1).any():
        raise UsageError(
            f"{origin} has {dense.shape[1]} labels for each node. A node can have only one class."
        )
    return np.where(dense.any(axis=1), dense.argmax(axis=1), np.nan)


def _matrix(name: str, ids: Column, values: Any) -> Any:
    """A row for each node, from a value or a vector for each."""
    if sparse.issparse(values):
        limits.SPARSE_COLUMNS.check(values.shape[-1], name)
        limits.FEATURE_CELLS.check(values.nnz, name)
        return _sparse(name, ids, values.reshape(len(ids), -1))
    if isinstance(values, list):
        values = _stacked(name, ids, values)
    limits.FEATURE_CELLS.check(values.size, name)
    if not values.size:
        raise UsageError(f"{name} has no values.")
    return values.reshape(len(ids), -1)


def _is_plain(rows: Any) -> bool:
    return rows.dtype.kind in "iufb" and float(rows.min()) >= -LARGEST and float(rows.max()) <= LARGEST


def _sparse(name: str, ids: Column, rows: Any) -> Any:
    require(rows.dtype.kind in "iufb", f"{name}: only numbers can stand beside a sparse matrix of features.")
    entries = sparse.coo_array(rows, dtype=np.float64)
    if not (usable := np.abs(entries.data) <= LARGEST).all():
        first = usable.argmin()
        node, column = quoted(ids[entries.row[first]]), entries.col[first] + 1
        raise UsageError(f"{name}, column {column}, node {node}: cannot use {entries.data[first]}.")
    return entries


def _stacked(name: str, ids: Column, values: list[Any]) -> Any:
    rows = [np.ravel(from_tensor(value) if hasattr(value, "detach") else value) for value in values]
    width = max(map(len, rows), default=0)
    for index, row in enumerate(rows):
        if len(row) < width:
            count = "no" if values[index] is None else len(row)
            raise UsageError(
                f"{name}: node {quoted(ids[index])} has {count} values, where others have {width}."
            )
    return np.array(rows)
