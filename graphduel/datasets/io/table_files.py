"""Tables in files: CSV, TSV and their kin, workbooks and Parquet."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets import limits
from graphduel.datasets.io.layout import COMMENT, MARKS, IsHeader, Layout, find_layout
from graphduel.datasets.io.networkx_lines import NETWORKX_LINE, attributes_as_columns
from graphduel.datasets.io.numbers import are_numbers
from graphduel.datasets.io.opening import format_of, read_text, reading
from graphduel.datasets.io.other_formats import refuse_by_start, refuse_by_suffix
from graphduel.datasets.io.table import SPREADSHEET_ERRORS, Table, frame_table, joined, mask, quoted
from graphduel.datasets.io.workbooks import sheet_text


def read_table(
    path: Path, is_header: IsHeader, row_limit: limits.Limit, encoding: str | None, sheet: str
) -> Table:
    """Text is read as text: what a cell means is decided later. `sheet` matches the usual titles in a workbook."""
    refuse_by_suffix(path)
    with reading(path):
        if format_of(path) in (".parquet", ".pq"):
            return _read_parquet(path, row_limit)
        is_workbook = format_of(path) in (".xlsx", ".xlsm")
        return _read_delimited(
            path,
            sheet_text(path, sheet) if is_workbook else read_text(path, encoding, rows=row_limit),
            is_header,
            row_limit,
        )


def _read_delimited(path: Path, text: str, is_header: IsHeader, row_limit: limits.Limit) -> Table:
    refuse_by_start(path, text)
    n_lines = text.count("\n")
    row_limit.check(n_lines - 1, path)
    # An empty last line, which only an open quote can swallow.
    text += "\n\n"
    if line := NETWORKX_LINE.match(text):
        text, names = attributes_as_columns(path, text, line[1])
        layout = Layout(line[1], len(names), names, first_line=1, offset=0)
    else:
        layout = find_layout(text, str(path), is_header)
    limits.COLUMNS.check(layout.width, path)
    limits.FEATURE_CELLS.check(n_lines * layout.width, path)
    table = _parse(_strict_csv(text, layout), layout, str(path))
    table = replace(table, preamble=text[: layout.offset])
    return _without_unused_columns(table.without(_holds_no_data(table)))


def _read_parquet(path: Path, row_limit: limits.Limit) -> Table:
    from pyarrow import parquet

    with parquet.ParquetFile(path) as file:
        about = file.metadata
        row_limit.check(about.num_rows, path)
        limits.FEATURE_CELLS.check(about.num_rows * about.num_columns, path)
        limits.BYTES.check(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)), path)
        frame = file.read().to_pandas()
    if frame.index.name is not None or not frame.index.equals(pd.RangeIndex(len(frame))):
        frame = frame.reset_index(names=frame.index.name or "", allow_duplicates=True)
    return frame_table(str(path), frame)


def _strict_csv(text: str, layout: Layout) -> bytes:
    """The same lines as Arrow reads them: no spaces before quotes or in runs, and comments emptied."""
    if any(text.find(mark, layout.offset) >= 0 for mark in MARKS):
        text = re.sub(rf"(?m)\n[ \t]*{COMMENT}", "\n", text)
    if layout.separator == " ":
        text = text.replace("\t", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        text = text.replace("\n ", "\n").replace(" \n", "\n").lstrip(" ")
    elif '"' in text and ' "' in text:
        text = re.sub(rf'(?m)(?:^|(?<=[{layout.separator}])) *("(?:[^"]|"")*+")', r"\1", text)
    return text.encode()


def _parse(data: bytes, layout: Layout, origin: str) -> Table:
    skipped: list[int] = []
    faults: list[Any] = []

    def on_other_width(row: Any) -> str:
        if row.text.startswith(MARKS) or not row.text.strip(" \t,;|"):
            skipped.append(row.number - layout.first_line)
            return "skip"
        faults.append(row)
        return "error"

    keys = [str(position) for position in range(layout.width)]
    try:
        parsed = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(
                column_names=keys, skip_rows=layout.first_line - 1, use_threads=False, block_size=2**24
            ),
            csv.ParseOptions(
                delimiter=layout.separator,
                newlines_in_values=b'"' in data,
                ignore_empty_lines=False,
                invalid_row_handler=on_other_width,
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(keys, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        if not faults:
            raise
        row = faults[0]
        raise UsageError(
            f"{origin}, line {row.number}: expected {layout.width} cells, "
            f"as in the rest of the table, but found {row.actual_columns} in {quoted(row.text)}."
        ) from None
    places = layout.first_line + np.delete(np.arange(len(parsed) + len(skipped), dtype=np.int32), skipped)
    table = Table(origin, parsed.columns, layout.names, places, is_text=True)
    if any(column[-1].as_py() for column in table.columns):
        raise UsageError(f"{table.where(len(table) - 1)}: a quote is opened and never closed.")
    return table


def _holds_no_data(table: Table) -> Array:
    """Empty rows, repeats of the header, and comments that happen to fit the table."""
    first = pc.utf8_trim_whitespace(table.columns[0])
    dropped = _commented_out(table, first)
    for cells in ([""] * len(table.columns), *([table.names] if table.names else [])):
        rows = np.flatnonzero(mask(pc.equal(first, cells[0])))
        for column, cell in zip(table.columns[1:], cells[1:], strict=True):
            if len(rows):
                span = column[rows[0] : rows[-1] + 1]
                rows = rows[mask(pc.equal(pc.utf8_trim_whitespace(span), cell))[rows - rows[0]]]
        dropped[rows] = True
    return dropped


def _commented_out(table: Table, first: Any) -> Array:
    """Rows such as `#a,b`, unless `#a` is a name: they are comments among numbers, or if `a` is a node."""
    marked = _is_marked(first)
    if not marked.any() or len(table.columns) < 2 or _is_marked(table.columns[1]).any():
        return np.zeros(len(table), dtype=bool)
    marked &= ~mask(pc.is_in(first, value_set=pa.array(SPREADSHEET_ERRORS)))
    others = first.filter(~marked & mask(pc.not_equal(first, "")))
    unmarked = pc.utf8_ltrim(first.filter(marked), "".join(MARKS))
    known = pc.is_in(unmarked, value_set=joined([others, table.columns[1].filter(~marked)]))
    return marked & bool(are_numbers(others) or pc.all(known).as_py())


def _is_marked(column: Any) -> Array:
    return np.logical_or(*(mask(pc.starts_with(column, mark)) for mark in MARKS))


def _without_unused_columns(table: Table) -> Table:
    """A separator at the end of each line leaves a column with no name and no values."""
    width = len(table.columns)
    while width > 1 and not (table.names and table.names[width - 1]):
        last = table.columns[width - 1]
        if (
            not len(last)
            or last[0].as_py().strip()
            or pc.any(pc.not_equal(pc.utf8_trim_whitespace(last), "")).as_py()
        ):
            break
        width -= 1
    return replace(table, columns=table.columns[:width], names=table.names and table.names[:width])
