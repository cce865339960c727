"""From a table of edges to a network."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.edge_ends import (
    COUNTED_END,
    EDGE_HEADING,
    ITEM,
    SOURCE,
    TARGET,
    USER,
    end_columns,
    names_the_ends,
    starts_with_header,
)
from graphduel.datasets.io.edge_values import RATING, EdgeColumns
from graphduel.datasets.io.konect import as_konect
from graphduel.datasets.io.matrix_tables import matrix_in
from graphduel.datasets.io.names import encode, refuse_rounded_ids
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.raw_graph import SECOND, RawGraph, two_kinds, with_edge_columns
from graphduel.datasets.io.table import (
    SPREADSHEET_ERRORS,
    Table,
    as_text,
    id_group,
    mask,
    word,
)
from graphduel.datasets.io.table_files import read_table

_SHEET = "edges?|edgelist|links?|ties|relationships?"
_MANY_ROWS = 20


def read_edge_list(path: Path, options: ReadOptions) -> RawGraph:
    table = read_table(path, partial(names_the_ends, options), limits.EDGES, options.encoding, _SHEET)
    if konect := as_konect(table):
        sides = konect.bipartite if options.bipartite is None else options.bipartite
        return replace(
            table_network(konect.table, replace(options, bipartite=sides)), directed=konect.directed
        )
    if table.is_text and (matrix := matrix_in(table, options, EDGE_HEADING)):
        return matrix
    if table.is_text and table.names is None and len(table) and len(table.columns) > 1:
        has_header = starts_with_header(table, options) if options.header is None else options.header
        table = table.under_header() if has_header else table
    network = table_network(table, options)
    return replace(network, directed=any(":START_ID" in name for name in table.names or []))


def table_network(table: Table, options: ReadOptions) -> RawGraph:
    if not len(table):
        raise UsageError(f"{table.origin} has no edges.")
    if len(table.columns) < 2:
        raise UsageError(
            f"{table.origin} has one column, but an edge needs two ends. "
            "Put a comma, a semicolon, a tab or a space between them."
        )
    limits.EDGES.check(len(table), table.origin)
    ends = end_columns(table, options)
    columns, options = _other_columns(table, ends, options)
    headings = tuple(word(table.names[end]) if table.names else "" for end in ends)
    if _has_two_kinds(table, ends, options):
        (first_codes, first), (second_codes, second) = (encode(table.columns[end]) for end in ends)
        network = two_kinds(table.origin, first, second, np.column_stack([first_codes, second_codes]))
    else:
        codes, ids = encode(*(table.columns[end] for end in ends))
        network = RawGraph(table.origin, ids, codes.reshape(2, -1).T)
        network = replace(network, notes=() if options.bipartite is False else _suggest_two_kinds(network))
    limits.NODES.check(len(network.ids), table.origin)
    names = pc.utf8_ltrim(network.ids, SECOND)
    # The few distinct names show whether the many cells need a look.
    if table.is_text and pc.any(pc.match_substring_regex(names, r"([eE]\+\d\d|\d{6}0{6})$")).as_py():
        for end in ends:
            refuse_rounded_ids(table, end)
    nameless = mask(pc.is_in(names, value_set=pa.array(["", "{}", *SPREADSHEET_ERRORS])))
    if nameless.any():
        row, end = np.argwhere(nameless[network.pairs])[0]
        content = names[network.pairs[row, end]].as_py() or "empty"
        raise UsageError(
            f"{table.where(row)}: column {table.heading(ends[end])} is {content}, but an edge needs two ends."
        )
    return with_edge_columns(replace(network, headings=(headings[0], headings[1])), columns, options)


def _has_two_kinds(table: Table, ends: tuple[int, int], options: ReadOptions) -> bool:
    if options.bipartite is not None:
        return options.bipartite
    if ends[0] in table.named(USER) and ends[1] in table.named(ITEM):
        return True
    if table.names and id_group(table.names[ends[0]]) != id_group(table.names[ends[1]]):
        return True
    is_one_kind = set(ends) <= set(table.named(f"{SOURCE}|{TARGET}|{COUNTED_END}"))
    if table.named(RATING) and not is_one_kind:
        raise UsageError(
            f"{table.origin} has ratings. Pass --bipartite if {table.heading(ends[0])} and {table.heading(ends[1])} "
            "are two kinds of node, each with its own ids, or --no-bipartite if they are one kind."
        )
    return False


def _suggest_two_kinds(network: RawGraph) -> tuple[str, ...]:
    is_source = np.bincount(network.pairs[:, 0], minlength=len(network.ids)) > 0
    if len(network.pairs) < _MANY_ROWS or is_source[network.pairs[:, 1]].any():
        return ()
    return (
        "The two ends share no id. If they are two kinds of node, such as users and items, pass --bipartite.",
    )


def _other_columns(
    table: Table, ends: tuple[int, int], options: ReadOptions
) -> tuple[EdgeColumns, ReadOptions]:
    """With the options naming them as they are named there."""
    others = [at for at in range(len(table.columns)) if at not in ends]
    names = {at: table.names[at] if table.names else f"column {at + 1}" for at in others}
    for option in ("weight", "time"):
        if (given := getattr(options, option)) and not means_none(given):
            if (position := table.find(given)) in ends:
                raise UsageError(f"{table.origin}: --{option} {given} is an end of the edges.")
            others = [at for at in others if at != position]
            chosen: dict[str, Any] = {option: names[position]}
            options = replace(options, **chosen)
    for position in others if table.names is None else []:
        if pc.all(pc.match_substring_regex(as_text(table.columns[position]), r"^\s*1(\.0*)?\s*$")).as_py():
            del names[position]
        elif not options.weight:
            raise UsageError(
                f"{table.origin}: column {position + 1} has no name, so it may be a weight, a time or anything else. "
                f"Pass --weight {position + 1} if it is the weight, --time {position + 1} if it is the time, or "
                "--weight none. Add --bipartite if the first two columns are two kinds of node, such as users and "
                "items, and --directed if an edge has a direction."
            )
    return EdgeColumns(
        table.origin, {name: table.columns[at] for at, name in names.items()}, table.where
    ), options
