"""From a table to a network: which row is the header, and which columns are the ends."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.edge_values import RATING, TIME, WEIGHT, EdgeColumns
from graphduel.datasets.io.konect import as_konect
from graphduel.datasets.io.matrix_tables import matrix_in
from graphduel.datasets.io.names import as_integers, encode, refuse_rounded_ids
from graphduel.datasets.io.numbers import NUMBER, are_numbers
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.raw_graph import SECOND, RawGraph, two_kinds, with_edge_columns
from graphduel.datasets.io.table import (
    SPREADSHEET_ERRORS,
    Column,
    Table,
    as_text,
    id_group,
    joined,
    mask,
    quoted,
    word,
)
from graphduel.datasets.io.table_files import read_table

_END = "(node|vertex)?({})(node|vertex)?(id|name)?"
_SOURCE = _END.format("source|src|from|origin|sender|citing")
_TARGET = _END.format("target|tgt|dst|dest|destination|to|receiver|recipient|cited")
_KIND = "({})(id|name|key|title|no)?"
_USER = _KIND.format(
    "user|customer|client|member|reviewer|buyer|shopper|listener|visitor|player|reader|viewer|student"
)
_ITEM = _KIND.format(
    "item|movie|film|product|artist|book|song|track|album|article|game|business|venue|place|poi|anime|news|video|app"
    "|recipe|course|restaurant|hotel|asin|isbn|sku|stockcode"
)
_COUNTED_END = "(node|vertex|id|nodeid|user|userid|person|gene|protein|item)[12ab]"
_ROW_NUMBER = "|id|index|edge|edgeid|row|no|unnamed0"
_EDGE_HEADING = f"{_SOURCE}|{_TARGET}|{_COUNTED_END}|{_ITEM}|{WEIGHT}|{RATING}"
_SHEET = "edges?|edgelist|links?|ties|relationships?"
_ROWS_TO_JUDGE_BY = 1000
_MANY_ROWS = 20


def read_edge_list(path: Path, options: ReadOptions) -> RawGraph:
    table = read_table(path, partial(_names_the_ends, options), limits.EDGES, options.encoding, _SHEET)
    if konect := as_konect(table):
        sides = konect.bipartite if options.bipartite is None else options.bipartite
        return replace(
            table_network(konect.table, replace(options, bipartite=sides)), directed=konect.directed
        )
    if table.is_text and (matrix := matrix_in(table, options, _EDGE_HEADING)):
        return matrix
    if table.is_text and table.names is None and len(table) and len(table.columns) > 1:
        has_header = _starts_with_header(table, options) if options.header is None else options.header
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
    ends = _end_columns(table, options)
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
    if ends[0] in table.named(_USER) and ends[1] in table.named(_ITEM):
        return True
    if table.names and id_group(table.names[ends[0]]) != id_group(table.names[ends[1]]):
        return True
    is_one_kind = set(ends) <= set(table.named(f"{_SOURCE}|{_TARGET}|{_COUNTED_END}"))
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


def _names_the_ends(options: ReadOptions, cells: list[str]) -> bool:
    patterns = (
        re.escape(word(given)) if given and not given.isdecimal() else usual
        for given, usual in ((options.source, _SOURCE), (options.target, _TARGET))
    )
    words = [word(cell) for cell in cells]
    return options.header is not False and any(
        all(any(re.fullmatch(end, each) for each in words) for end in ends)
        for ends in (patterns, (_USER, _ITEM))
    )


def _starts_with_header(table: Table, options: ReadOptions) -> bool:
    first, below = table.row(0), table.under_header()
    chosen = [column for column in (options.source, options.target, options.weight, options.time) if column]
    if any(not column.isdecimal() and word(column) in map(word, first) for column in chosen):
        return True
    ends = [
        table.find(given) if given else usual for usual, given in enumerate((options.source, options.target))
    ]
    names = [first[end] for end in ends]
    if all(re.match(NUMBER, name) for name in names):
        _refuse_line_of_counts(table)
        return False
    ids = joined([below.columns[end] for end in ends])
    has_row_names = not first[0] and len(first) > 2 and (are_numbers(below.columns[0]) or _is_square(below))
    if has_row_names or set(below.named(f"{WEIGHT}|{RATING}|{TIME}")) - set(ends):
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


def _refuse_line_of_counts(table: Table) -> None:
    n_nodes, n_edges = table.row(0)[:2]
    if n_edges != str(len(table) - 1) or not n_nodes.isdecimal():
        return
    if 0 < len(pc.unique(joined([column[1:] for column in table.columns[:2]]))) <= int(n_nodes):
        raise UsageError(
            f"{table.where(0)} may be no edge, but the counts of {n_nodes} nodes and {n_edges} edges. "
            "Pass --header if it gives the counts, or --no-header if it is an edge."
        )


def _end_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    sources = [table.find(options.source)] if options.source else table.named(_SOURCE)
    targets = [table.find(options.target)] if options.target else table.named(_TARGET)
    if len(sources) == len(targets) == 1:
        if sources == targets:
            raise UsageError(f"{table.origin}: --source and --target are the same column.")
        return sources[0], targets[0]
    users, items = table.named(_USER), table.named(_ITEM)
    if users and items and not (options.source or options.target):
        return users[0], items[0]
    claimed = [] if len(table.columns) == 2 else table.named(RATING)
    for given, usual in ((options.weight, WEIGHT), (options.time, TIME)):
        claimed += [table.find(given)] if given and not means_none(given) else table.named(usual)
    unclaimed = [position for position in range(len(table.columns)) if position not in claimed]
    if len(unclaimed) > 2 and table.names and not table.names[0]:
        unclaimed = [position for position in unclaimed if position]
    if len(unclaimed) == 2 and {*sources, *targets} <= {*unclaimed}:
        return unclaimed[0], unclaimed[1]
    if len(unclaimed) > 2 and not sources and not targets:
        if _is_square(table):
            raise UsageError(
                f"{table.origin} may be an adjacency matrix or a list of edges. Give a matrix the same names "
                "for its rows and its columns, or name the ends of an edge with --source and --target."
            )
        if len(counted := table.named(_COUNTED_END)) == 2:
            return counted[0], counted[1]
        if table.names is None:
            _refuse_other_ends(table, unclaimed, is_bipartite=bool(options.bipartite))
        if table.names is None or options.bipartite or _may_be_the_ends(table, *unclaimed[:2]):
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
    return first not in table.named(_ROW_NUMBER) and _share_ids(table, first, second)


def _refuse_other_ends(table: Table, columns: list[int], is_bipartite: bool) -> None:
    """Without headings the first two columns are the ends, unless the third looks more like one."""
    first, second, third = columns[:3]
    samples = {at: as_text(table.columns[at][:_ROWS_TO_JUDGE_BY]) for at in (first, second, third)}
    n_distinct = {at: len(pc.unique(cells)) for at, cells in samples.items()}
    is_text = not are_numbers(samples[third])
    if _counts_up(samples[first]) and not _counts_up(samples[second]):
        cause, ends = f"column {first + 1} numbers the rows", (second, third)
    elif n_distinct[second] < n_distinct[third] and not is_bipartite and not _share_ids(table, first, second):
        cause, ends = f"column {second + 1} names a kind of edge", (first, third)
    else:
        return
    holds_ids = is_text or (as_integers(samples[third]) is not None and _share_ids(table, *ends))
    if holds_ids and n_distinct[third] > 1:
        raise UsageError(
            f"{table.origin}: it looks as if {cause}. If so, pass --source {ends[0] + 1} --target {ends[1] + 1} "
            f"--weight none. If not, pass --source {first + 1} --target {second + 1}."
        )


def _counts_up(cells: Column) -> bool:
    numbers = as_integers(cells)
    return numbers is not None and len(numbers) > 2 and bool((np.diff(numbers) == 1).all())


def _share_ids(table: Table, first: int, second: int) -> bool:
    one, other = (as_text(table.columns[at]) for at in (first, second))
    return bool(pc.any(pc.is_in(one, value_set=other)).as_py())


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
