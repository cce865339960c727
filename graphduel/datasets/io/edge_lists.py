"""From a table to a network: which row is the header, and which columns are the ends and the weight."""

import re
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.names import encode
from graphduel.datasets.io.numbers import NUMBER, are_numbers
from graphduel.datasets.io.options import ReadOptions
from graphduel.datasets.io.raw_graph import RawGraph, read_weights
from graphduel.datasets.io.table import SPREADSHEET_ERRORS, Table, as_text, joined, mask, quoted, word
from graphduel.datasets.io.table_files import read_table

_END = "(node|vertex)?({})(node|vertex)?(id|name)?"
_SOURCE = _END.format("source|src|from|origin|sender|citing")
_TARGET = _END.format("target|tgt|dst|dest|destination|to|receiver|recipient|cited")
_WEIGHT = "(edge)?weights?"
_COUNTED_END = "(node|vertex|id|nodeid|user|userid|person|gene|protein|item)[12ab]"
_ROW_NUMBER = "|id|index|edge|edgeid|row|no|unnamed0"
_ROWS_TO_JUDGE_BY = 1000


def read_edge_list(path: Path, options: ReadOptions) -> RawGraph:
    table = read_table(path, partial(_names_the_ends, options), limits.EDGES)
    if table.is_text and table.names is None and len(table) and len(table.columns) > 1:
        has_header = _starts_with_header(table, options) if options.header is None else options.header
        table = table.under_header() if has_header else table
    return table_network(table, options)


def table_network(table: Table, options: ReadOptions) -> RawGraph:
    if not len(table):
        raise UsageError(f"{table.origin} has no edges.")
    if len(table.columns) < 2:
        raise UsageError(
            f"{table.origin} has one column, but an edge needs two ends. "
            "Put a comma, a semicolon, a tab or a space between them."
        )
    limits.EDGES.check(len(table), table.origin)
    ends = _end_columns(table, options)
    weight = _weight_column(table, ends, options)
    codes, ids = encode(*(table.columns[end] for end in ends))
    limits.NODES.check(len(ids), table.origin)
    pairs = codes.reshape(2, -1).T
    nameless = mask(pc.is_in(ids, value_set=pa.array(["", *SPREADSHEET_ERRORS])))
    if nameless.any():
        row, end = np.argwhere(nameless[pairs])[0]
        content = ids[pairs[row, end]].as_py() or "empty"
        raise UsageError(
            f"{table.where(row)}: column {table.heading(ends[end])} is {content}, but an edge needs two ends."
        )
    weights = None if weight is None else read_weights(table.columns[weight], table.where)
    return RawGraph(table.origin, ids, pairs, weights)


def _names_the_ends(options: ReadOptions, cells: list[str]) -> bool:
    patterns = (
        re.escape(word(given)) if given and not given.isdecimal() else usual
        for given, usual in ((options.source, _SOURCE), (options.target, _TARGET))
    )
    words = [word(cell) for cell in cells]
    return options.header is not False and all(
        any(re.fullmatch(end, each) for each in words) for end in patterns
    )


def _starts_with_header(table: Table, options: ReadOptions) -> bool:
    first, below = table.row(0), table.under_header()
    chosen = [column for column in (options.source, options.target, options.weight) if column]
    if any(not column.isdecimal() and word(column) in map(word, first) for column in chosen):
        return True
    ends = [
        table.find(given) if given else usual for usual, given in enumerate((options.source, options.target))
    ]
    names = [first[end] for end in ends]
    if all(re.match(NUMBER, name) for name in names):
        return False
    ids = joined([below.columns[end] for end in ends])
    has_row_names = not first[0] and len(first) > 2 and (are_numbers(below.columns[0]) or _is_square(below))
    if has_row_names or set(below.named(_WEIGHT)) - set(ends):
        return True
    if (
        not any(re.match(NUMBER, name) for name in names)
        and are_numbers(ids[:_ROWS_TO_JUDGE_BY])
        and are_numbers(ids)
    ):
        return True
    if any(pc.index(pc.utf8_trim_whitespace(ids), name).as_py() >= 0 for name in names):
        return False
    if below.named(f"{_SOURCE}|{_TARGET}|{_COUNTED_END}") or list(map(word, names)) == ["u", "v"]:
        return True
    raise UsageError(
        f"{table.where(0)}: cannot tell whether {quoted(names[0])} and {quoted(names[1])} name two columns "
        "or two nodes. Pass --header or --no-header."
    )


def _end_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    sources = [table.find(options.source)] if options.source else table.named(_SOURCE)
    targets = [table.find(options.target)] if options.target else table.named(_TARGET)
    if len(sources) == len(targets) == 1:
        if sources == targets:
            raise UsageError(f"{table.origin}: --source and --target are the same column.")
        return sources[0], targets[0]
    weights = (
        [table.find(options.weight)]
        if options.weight and not options.ignores_weights
        else table.named(_WEIGHT)
    )
    unclaimed = [position for position in range(len(table.columns)) if position not in weights]
    if len(unclaimed) > 2 and table.names and not table.names[0]:
        unclaimed = [position for position in unclaimed if position]
    if len(unclaimed) == 2 and {*sources, *targets} <= {*unclaimed}:
        return unclaimed[0], unclaimed[1]
    if len(unclaimed) > 2 and not sources and not targets:
        if _is_square(table):
            raise UsageError(
                f"{table.origin} looks like an adjacency matrix. Give it as a matrix (.mtx or .npz) "
                f"or as a list of edges, whose ends --source and --target can name."
            )
        if len(counted := table.named(_COUNTED_END)) == 2:
            return counted[0], counted[1]
        if table.names is None or _may_be_the_ends(table, *unclaimed[:2]):
            return unclaimed[0], unclaimed[1]
    raise UsageError(
        f"{table.origin} has the columns {table.headings()}. "
        "Name the ends of an edge with --source and --target."
    )


def _is_square(table: Table) -> bool:
    """Whether it has a column for each row, and perhaps one for the rows' names."""
    return (
        len(table.columns) - len(table) in (0, 1)
        and len(table) > 3
        and are_numbers(joined(table.columns[1:]))
    )


def _may_be_the_ends(table: Table, first: int, second: int) -> bool:
    """Whether two columns with unknown names share nodes, and are no row numbers."""
    if first in table.named(_ROW_NUMBER):
        return False
    return bool(
        pc.any(pc.is_in(as_text(table.columns[first]), value_set=as_text(table.columns[second]))).as_py()
    )


def _weight_column(table: Table, ends: tuple[int, int], options: ReadOptions) -> int | None:
    if options.ignores_weights:
        return None
    if options.weight:
        if table.find(options.weight) in ends:
            raise UsageError(f"{table.origin}: --weight {options.weight} is an end of the edges.")
        return table.find(options.weight)
    others = [position for position in range(len(table.columns)) if position not in ends]
    if table.names is not None:
        return next((position for position in table.named(_WEIGHT) if position in others), None)
    for position in others:
        if not pc.all(
            pc.match_substring_regex(as_text(table.columns[position]), r"^\s*1(\.0*)?\s*$")
        ).as_py():
            raise UsageError(
                f"{table.origin}: column {position + 1} has no name, so it may be a weight, a time "
                f"or anything else. Pass --weight {position + 1} if it is the weight, or --weight none."
            )
    return None
