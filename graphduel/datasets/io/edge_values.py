"""What stands beside an edge's two ends: a weight, a rating and a time."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError, unknown
from graphduel.datasets.io.column_types import read_dates
from graphduel.datasets.io.names import encode
from graphduel.datasets.io.numbers import parse_numbers, read_numbers
from graphduel.datasets.io.options import ReadOptions, means_none
from graphduel.datasets.io.table import Column, listed, mask, quoted, word

WEIGHT = "(edge)?weights?"
RATING = "(user|book|movie|item|review)?(ratings?|stars)|sign|vote|trust"
TIME = "(edge|event|unix|start)?(time|timestamp|date|datetime)|ts|year|when|created(at|utc)?|sentat|unixreviewtime"
_IGNORE_WEIGHTS = "To ignore weights, pass --weight none."


@dataclass(frozen=True)
class EdgeColumns:
    """A table's other columns, or a graph's edge attributes."""

    origin: str
    by_name: dict[str, Column]
    where: Callable[[int], str]

    def find(self, wanted: str | None, usual: str) -> str | None:
        if wanted and not means_none(wanted):
            if wanted not in self.by_name:
                raise unknown(f"edge attribute of {self.origin},", wanted, self.by_name)
            return wanted
        return next((name for name in self.by_name if re.fullmatch(usual, word(name))), None)


@dataclass(frozen=True)
class EdgeValues:
    kept: slice | Array
    """The rows that are edges. The other fields are about those alone."""
    weights: Array | None
    times: Array | None
    notes: tuple[str, ...]


def read_edge_values(columns: EdgeColumns, options: ReadOptions) -> EdgeValues:
    weight, rating = columns.find(options.weight, WEIGHT), columns.find(None, RATING)
    time = None if means_none(options.time) else columns.find(options.time, TIME)
    time = None if time == weight and not options.time else time
    judged = weight or rating
    if options.above is not None and judged is None:
        raise UsageError(
            f"--above needs weights or ratings, and {columns.origin} has none. Name them with --weight."
        )
    is_weighted = weight is not None and not options.ignores_weights
    kept: slice | Array = slice(None)
    weights, notes = None, []
    if judged and (options.above is not None or not options.ignores_weights):
        cells, noun = columns.by_name[judged], "weight" if weight else "rating"
        if weight or options.above is not None:
            values = read_numbers(cells, lambda row: f"{columns.where(row)}, {noun}", _IGNORE_WEIGHTS)
        else:
            values = parse_numbers(cells, columns.where)
        kept = kept if options.above is None else values > options.above
        if is_weighted or options.above is None:
            _refuse_negative(values, kept, noun, columns.where)
        weights = values[kept] if is_weighted else None
    if rating and judged == rating != weight and options.above is None:
        notes.append(
            f"Every row counts as an edge, whatever its {quoted(rating)}. To keep only the high ones, pass --above N. "
            f"To use it as a strength, pass --weight {rating}."
        )
    times = _read_times(columns.by_name[time], columns.where)[kept] if time else None
    if times is not None and not (len(times) and np.ptp(times)):
        times, time = None, None
    used = (time, judged if is_weighted or options.above is not None or not weight else None)
    if unused := [quoted(name) for name in columns.by_name if name not in used and word(name)]:
        notes.append(f"Not used from the edges: {listed(unused)}.")
    return EdgeValues(kept, weights, times, tuple(notes))


def _refuse_negative(values: Array, kept: slice | Array, noun: str, where: Callable[[int], str]) -> None:
    rows = np.arange(len(values))[kept]
    if len(negative := rows[values[rows] < 0]):
        raise UsageError(
            f"{where(int(negative[0]))}: the {noun} {values[negative[0]]:g} is negative. To keep only the positive "
            "rows, pass --above 0. To count every row as an edge, the negative ones too, pass --weight none."
        )


def _read_times(cells: Column, where: Callable[[int], str]) -> Array:
    times = parse_numbers(cells, where)
    if 2 * np.isfinite(times).sum() < len(times):
        codes, spellings = encode(cells)
        text = pd.Series(mask(spellings), dtype=object).replace("", None)
        dates = read_dates(text, lambda at: where(int((codes == at).argmax()))) if text.count() else None
        if dates is not None:
            times = (dates - pd.Timestamp(0)).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)[codes]
    if not np.isfinite(times).all():
        row = int(np.isfinite(times).argmin())
        cell = str(cells[row].as_py() or "").strip()
        raise UsageError(
            f"{where(row)}: {f'{quoted(cell)} is no number or date' if cell else 'the time is missing'}. "
            "Name the column of times with --time, or pass --time none."
        )
    return times
