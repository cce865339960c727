"""Tables with a row for each node: which row is the header, and which column holds the ids."""

import re
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.names import positions, refuse_rounded_ids, tidy
from graphduel.datasets.io.numbers import NUMBER, are_numbers
from graphduel.datasets.io.raw_graph import SECOND, RawGraph
from graphduel.datasets.io.table import Column, Table, column_of, frame_table, quoted, word
from graphduel.datasets.io.table_files import read_table

_ID = "(node|vertex)(id|name|key)?|id|name"
_NAMES = {
    "labels": "(node|class|true|modularity)?(labels?|class|category|community|group|cluster)(id|name)?|target|y|gt",
    "split": "split|part|partition|set|subset|fold",
}
_SHEET = "nodes?|nodelist|vertices|labels|features|attributes"
_SUMMARY = "(grand)?totals?|sum|mean|average"


@dataclass(frozen=True)
class NodeTable:
    table: Table
    ids: Column
    others: list[int]
    """The columns that hold values."""
    is_chosen: bool = False
    """Whether the user named them."""

    def chosen(self, wanted: list[str]) -> "NodeTable":
        return (
            replace(self, others=[self.table.find(name) for name in wanted], is_chosen=True)
            if wanted
            else self
        )

    def only_column(self, what: str) -> int:
        named = [position for position in self.table.named(_NAMES[what]) if position in self.others]
        named = [position for position in named if not _are_names(self.table.columns[position])]
        for candidates in (self.others, named):
            if len(candidates) == 1:
                return candidates[0]
        raise UsageError(
            f"{self.table.origin} has the columns {self.table.headings()}. "
            f"Name the one with the {what}: --{what} FILE:COLUMN."
        )


def _are_names(column: Column) -> bool:
    """Gephi's `Label` is what a node is called."""
    return len(pc.unique(tidy(column))) == len(column) > 2 and not are_numbers(column)


def read_node_table(path: Path, network: RawGraph) -> NodeTable:
    table = read_table(path, partial(_names_the_ids, network), limits.NODES, network.encoding, _SHEET)
    if len(table.columns) < 2:
        raise UsageError(f"{path} has one column. It needs the node's id, and beside it the node's values.")
    if table.is_text and table.names is None and len(table) and _starts_with_header(table, network):
        table = table.under_header()
    return _keyed(table, network)


def frame_node_table(origin: str, frame: Any, network: RawGraph) -> NodeTable:
    """Ids are in a column if it looks like one of ids and the index is no better, and else in the index."""
    table = frame_table(origin, frame)
    index = tidy(column_of(list(frame.index)))
    key = _id_column(table, network)
    column, is_named = table.columns[key], key in table.named(_ID)
    is_as_good = _known_ids(column, network) >= _known_ids(index, network)
    if frame.index.name is None and frame.index.equals(pd.RangeIndex(len(frame))):
        is_distinct = len(pc.unique(column)) == len(table)
        in_column = is_named or (table.names is not None and is_distinct and is_as_good)
    else:
        in_column = is_named and is_as_good
    if in_column and len(table.columns) > 1:
        return _keyed(table, network)
    index = of_one_kind(origin, index, word(str(frame.index.name or "")), network)
    return NodeTable(table, index, list(range(len(table.columns))))


def of_one_kind(origin: str, ids: Column, heading: str, network: RawGraph) -> Column:
    """Where two kinds of node share ids, the heading of the ids says which kind is meant."""
    if network.is_second is None or not network.ids[-1].as_py().startswith(SECOND):
        return ids
    first, second = (own or usual for own, usual in zip(network.headings, ("source", "target"), strict=True))
    if heading not in (first, second):
        raise UsageError(
            f"The two kinds of node in {network.origin} share ids, so {origin} must say which kind it is about. "
            f"Head its column of ids '{first}' or '{second}'."
        )
    return ids if heading == first else pc.binary_join_element_wise(SECOND, ids, "")


def _is_node(name: str, network: RawGraph) -> bool:
    return bool(positions(tidy(column_of([name])), network.ids)[0] >= 0)


def _names_the_ids(network: RawGraph, cells: list[str]) -> bool:
    return any(re.fullmatch(_ID, word(cell)) for cell in cells) and not _is_node(cells[0], network)


def _starts_with_header(table: Table, network: RawGraph) -> bool:
    """A first row that is about no node of the graph is a header, unless its values look like those below."""
    node, *values = table.row(0)
    if _is_node(node, network):
        return False
    if not node:
        return True
    if not all(re.match(NUMBER, value.replace(",", ".")) for value in values):
        return pc.index(pc.utf8_trim_whitespace(table.columns[1][1:]), values[0]).as_py() < 0
    other_ids = table.columns[0][1:]
    if re.match(NUMBER, node) or len(values) == 1:
        return False
    if are_numbers(other_ids) or values == [str(position) for position in range(len(values))]:
        return True
    if _known_ids(other_ids, network) == len(other_ids):
        raise UsageError(
            f"{table.where(0)}: cannot tell whether {quoted(node)} is a node or a column's name. "
            "Begin the file with a header whose first name is 'node'."
        )
    return False


def _known_ids(column: Column, network: RawGraph) -> int:
    return int(np.count_nonzero(positions(tidy(pc.unique(column)), network.ids) >= 0))


def _id_column(table: Table, network: RawGraph) -> int:
    """Of the columns that may hold ids, by their name or their place, the one that names the most nodes."""
    candidates = [*table.named(_ID), *table.named(".+id")]
    if not table.named(_ID):
        candidates.append(0)
        last = len(table.columns) - 1
        if (
            table.names
            and not _known_ids(table.columns[0], network)
            and len(pc.unique(table.columns[last])) == len(table)
        ):
            candidates.append(last)
    return max(candidates, key=lambda position: _known_ids(table.columns[position], network))


def _keyed(table: Table, network: RawGraph) -> NodeTable:
    if not len(table):
        raise UsageError(f"{table.origin} has no rows below its header.")
    of_kinds = [position for heading in network.headings if heading for position in table.named(heading)]
    key = of_kinds[0] if of_kinds and network.is_second is not None else _id_column(table, network)
    refuse_rounded_ids(table, key)
    ids = tidy(table.columns[key])
    if (row := pc.index(ids, "").as_py()) >= 0:
        raise UsageError(f"{table.where(row)}: the node's id, in column {table.heading(key)}, is empty.")
    if re.fullmatch(_SUMMARY, word(ids[-1].as_py())) and not _is_node(ids[-1].as_py(), network):
        raise UsageError(
            f"{table.where(len(table) - 1)}: {quoted(ids[-1])} sums up the table. Delete that row."
        )
    ids = of_one_kind(table.origin, ids, word(table.names[key]) if table.names else "", network)
    # Pandas and R write their row numbers as a first column without a name.
    row_numbers = [position for position in table.named("|unnamed0") if position == 0]
    return NodeTable(
        table,
        ids,
        [position for position in range(len(table.columns)) if position not in (key, *row_numbers)],
    )
