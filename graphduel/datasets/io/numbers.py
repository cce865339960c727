"""Weights and feature values, as people write them."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.table import Column, as_text, joined, mask, quoted

NUMBER = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
_DECIMAL_COMMA = r"^[-+]?\d*,\d+([eE][-+]?\d+)?$"
_THOUSANDS = r"^[-+]?[1-9]\d{0,2}%s\d{3}$"
LARGEST = float(np.finfo(np.float32).max)


def read_numbers(columns: Sequence[Column], where: Callable[[int, int], str], advice: str = "") -> Array:
    """A finite number for each row and column. `where(row, column)` names a cell in a message."""
    n_rows = len(columns[0])

    def fault(index: int, problem: str) -> UsageError:
        column, row = divmod(index, n_rows)
        cell = as_text(columns[column][row : row + 1])[0].as_py().strip()
        reason = f"{quoted(cell)} {problem}" if cell else "the value is missing"
        return UsageError(f"{where(row, column)}: {reason}. {advice}".strip())

    cells = joined(
        [column if _is_text(column) else column.cast(pa.float64(), safe=False) for column in columns]
    )
    numbers = mask(_parse(cells, fault) if _is_text(cells) else cells)
    usable = np.abs(numbers) <= LARGEST
    if not usable.all():
        first = int(usable.argmin())
        raise fault(first, "is too large" if np.isfinite(numbers[first]) else "is not a plain number")
    return np.ascontiguousarray(numbers.reshape(len(columns), n_rows).T)


def are_numbers(cells: Column) -> bool:
    """Whether there are cells, and each is a number."""
    return bool(pc.all(pc.match_substring_regex(as_text(cells), NUMBER)).as_py())


def _is_text(column: Column) -> bool:
    return bool(pa.types.is_string(column.type))


def _parse(cells: Column, fault: Callable[[int, str], UsageError]) -> Column:
    """Cells that hold no number become null."""
    with suppress(pa.ArrowInvalid):
        return cells.cast(pa.float64())
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))
    for text, number in (("^true$", "1"), ("^false$", "0"), ("^\N{MINUS SIGN}", "-")):
        cells = pc.replace_substring_regex(cells, text, number)
    has_comma = _matches(cells, _DECIMAL_COMMA)
    if has_comma.any():
        if _matches(cells, _THOUSANDS % ",")[has_comma].all():
            raise fault(
                int(has_comma.argmax()), "may have a decimal comma or a thousands mark; write it with neither"
            )
        if (has_point := _matches(cells, _THOUSANDS % r"\.")).any():
            raise fault(
                int(has_point.argmax()), "may have a thousands mark, since other cells have decimal commas"
            )
        cells = pc.replace_substring(cells, ",", ".")
    return pc.if_else(pc.match_substring_regex(cells, NUMBER), cells, None).cast(pa.float64())


def _matches(cells: Column, pattern: str) -> Array:
    return mask(pc.match_substring_regex(cells, pattern))
