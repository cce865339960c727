"""Whether an edge list has a header, and which of its columns are the ends. A doubt is an error."""

import re

import numpy as np
import pyarrow.compute as pc

from graphduel.core.errors import UsageError
from graphduel.datasets.io.edge_values import RATING, TIME, WEIGHT
from graphduel.datasets.io.names import as_integers
from graphduel.datasets.io.numbers import NUMBER, are_numbers
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.table import (
    Column,
    Table,
    as_text,
    joined,
    quoted,
    word,
)

_END = "(node|vertex)?({})(node|vertex)?(id|name)?"
SOURCE = _END.format("source|src|from|origin|sender|citing")
TARGET = _END.format("target|tgt|dst|dest|destination|to|receiver|recipient|cited")
_KIND = "({})(id|name|key|title|no)?"
USER = _KIND.format(
    "user|customer|client|member|reviewer|buyer|shopper|listener|visitor|player|reader|viewer|student"
)
ITEM = _KIND.format(
    "item|movie|film|product|artist|book|song|track|album|article|game|business|venue|place|poi|anime|news|video|app"
    "|recipe|course|restaurant|hotel|asin|isbn|sku|stockcode"
)
COUNTED_END = "(node|vertex|id|nodeid|user|userid|person|gene|protein|item)[12ab]"
_ROW_NUMBER = "|id|index|edge|edgeid|row|no|unnamed0"
EDGE_HEADING = f"{SOURCE}|{TARGET}|{COUNTED_END}|{ITEM}|{WEIGHT}|{RATING}"
_ROWS_TO_JUDGE_BY = 1000


def names_the_ends(options: ReadOptions, cells: list[str]) -> bool:
    patterns = (
        re.escape(word(given)) if given and not given.isdecimal() else usual
        for given, usual in ((options.source, SOURCE), (options.target, TARGET))
    )
    words = [word(cell) for cell in cells]
    return options.header is not False and any(
        all(any(re.fullmatch(end, each) for each in words) for end in ends)
        for ends in (patterns, (USER, ITEM))
    )


def starts_with_header(table: Table, options: ReadOptions) -> bool:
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
    if below.named(f"{SOURCE}|{TARGET}|{COUNTED_END}") or list(map(word, names)) == ["u", "v"]:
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


def end_columns(table: Table, options: ReadOptions) -> tuple[int, int]:
    sources = [table.find(options.source)] if options.source else table.named(SOURCE)
    targets = [table.find(options.target)] if options.target else table.named(TARGET)
    if len(sources) == len(targets) == 1:
        if sources == targets:
            raise UsageError(f"{table.origin}: --source and --target are the same column.")
        return sources[0], targets[0]
    users, items = table.named(USER), table.named(ITEM)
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
        if len(counted := table.named(COUNTED_END)) == 2:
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
