"""Columns from a text file, a Parquet file or a DataFrame, which know where each row came from."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError

Column: TypeAlias = Any
"""An Arrow array, chunked or not."""

SPREADSHEET_ERRORS = ["#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!"]
_NEO4J_ROLES = {"START_ID": "source", "END_ID": "target", "ID": "id"}
_NEO4J_HEADING = re.compile(
    r"(?P<name>.*):(?P<type>START_ID|END_ID|ID|(?i:int|long|short|float|double|boolean|string|date|datetime))"
    r"(\((?P<group>.*)\))?"
)


@dataclass(frozen=True)
class Table:
    origin: str
    columns: list[Column]
    names: list[str] | None
    """None while no row is known to be a header."""
    places: Array
    """Each row's line or row number."""
    is_text: bool = False
    categorical: frozenset[str] = frozenset()
    """The names of columns that the source itself declares to be categories."""
    preamble: str = ""
    """The text above the first row."""

    def __len__(self) -> int:
        return len(self.places)

    def row(self, index: int) -> list[str]:
        return [str(column[index].as_py()).strip() for column in self.columns]

    def where(self, index: int) -> str:
        if not self.is_text:
            return f"{self.origin}, row {self.places[index]}"
        breaks = (pc.sum(pc.count_substring(column[:index], "\n"), min_count=0) for column in self.columns)
        return f"{self.origin}, line {self.places[index] + sum(count.as_py() for count in breaks)}"

    def without(self, dropped: Array) -> "Table":
        """The rows where a mask is false."""
        if not dropped.any():
            return self
        kept = pa.array(~dropped)
        return replace(
            self, columns=[column.filter(kept) for column in self.columns], places=self.places[~dropped]
        )

    def under_header(self) -> "Table":
        """With the first row as the names."""
        below = [column[1:] for column in self.columns]
        return replace(self, names=self.row(0), columns=below, places=self.places[1:])

    def heading(self, position: int) -> str:
        return f"'{self.names[position]}'" if self.names and self.names[position] else str(position + 1)

    def headings(self) -> str:
        return listed([self.heading(position) for position in range(len(self.columns))])

    def named(self, pattern: str) -> list[int]:
        """The columns whose `word` matches."""
        return [
            position for position, name in enumerate(self.names or []) if re.fullmatch(pattern, word(name))
        ]

    def find(self, wanted: str) -> int:
        """A column by its name in any letter case, or else by its position from 1."""
        for spelling in (str.strip, word):
            names = [spelling(name) for name in self.names or []]
            if spelling(wanted) and spelling(wanted) in names:
                return names.index(spelling(wanted))
        if wanted.isdecimal() and 1 <= int(wanted) <= len(self.columns):
            return int(wanted) - 1
        raise UsageError(f"{self.origin} has no column '{wanted}'. Its columns are {self.headings()}.")


def word(name: str) -> str:
    """A column's name without its letter case, spaces, punctuation and Neo4j's type."""
    if typed := _NEO4J_HEADING.fullmatch(name.strip()):
        name = _NEO4J_ROLES.get(typed["type"], typed["name"])
    return re.sub(r"[\W_]", "", name.casefold())


def id_group(name: str) -> str | None:
    """The kind of node in a heading of Neo4j, such as `:START_ID(Person)`."""
    typed = _NEO4J_HEADING.fullmatch(name.strip())
    return typed["group"] if typed else None


def listed(items: Sequence[str]) -> str:
    return ", ".join(items[:12]) + (", ..." if len(items) > 12 else "")


def quoted(value: object) -> str:
    """A user's value, short and without control characters, for a message."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:60] + "...")


def mask(flags: Column) -> Array:
    return flags.to_numpy(zero_copy_only=False)


def as_text(column: Column) -> Column:
    """Missing cells become empty."""
    return pc.fill_null(column.cast(pa.string()), "")


def joined(columns: Sequence[Column]) -> Column:
    """One column after another: as text, unless they have one type."""
    if len({column.type for column in columns}) > 1:
        columns = [as_text(column) for column in columns]
    return pa.chunked_array(
        [chunk for column in columns for chunk in getattr(column, "chunks", [column])], columns[0].type
    )


def column_of(values: Any) -> Column:
    """From a list, an array or a Series. Whatever is not a number becomes text, and NaN is missing."""
    series = (
        values if isinstance(values, pd.Series) else pd.Series(values, dtype=getattr(values, "dtype", object))
    )
    if series.dtype.kind in "iufb":
        return pa.array(series, from_pandas=True)
    if series.dtype.kind == "S":
        series = series.str.decode("utf-8", errors="replace")
    if pd.api.types.infer_dtype(series) != "string":
        series = series.astype(object).map(str, na_action="ignore").astype("string")
    return pa.array(series, from_pandas=True).cast(pa.string())


def table_of(origin: str, columns: Sequence[Any], names: list[str] | None) -> Table:
    return Table(origin, [column_of(values) for values in columns], names, np.arange(1, len(columns[0]) + 1))


def frame_table(origin: str, frame: Any) -> Table:
    """A DataFrame's columns. Pandas' default names 0, 1, ... are no header."""
    if frame.columns.empty:
        raise UsageError(f"{origin} has no columns.")
    is_numbered = list(frame.columns) == list(range(frame.shape[1]))
    names, columns = zip(
        *(part for name, series in frame.items() for part in _spread(str(name), series)), strict=True
    )
    categorical = frozenset(str(name) for name, kind in frame.dtypes.items() if kind == "category")
    return replace(table_of(origin, columns, None if is_numbered else list(names)), categorical=categorical)


def _spread(name: str, series: pd.Series) -> list[tuple[str, Any]]:
    """A column of equally long vectors, such as embeddings, is as many columns."""
    holds_vectors = series.dtype == object and all(isinstance(cell, list | np.ndarray) for cell in series)
    if not holds_vectors or len(set(map(np.shape, series))) != 1:
        return [(name, series)]
    return [(name, column) for column in np.array(series.tolist()).reshape(len(series), -1).T]
