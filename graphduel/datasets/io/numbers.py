"""Weights and feature values, as people write them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.table import Column, as_text, mask, quoted

NUMBER = r"^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?\s*$"
LARGEST = float(np.finfo(np.float32).max)
_SPACES = "[ '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"
_UNITS = "[$€£¥₹%]"


@dataclass(frozen=True)
class _Mark:
    """Patterns for a comma or a point, either of which may part thousands or begin the decimals."""

    own: str
    other: str

    @property
    def doubtful(self) -> str:
        return rf"^[-+]?[1-9]\d{{0,2}}[{self.own}]\d{{3}}$"

    @property
    def grouping(self) -> str:
        groups = rf"[{self.own}]\d{{3}}"
        return rf"^[-+]?[1-9]\d{{0,2}}(({groups})+[{self.other}]\d*|({groups}){{2,}})$"

    @property
    def decimal(self) -> str:
        return rf"^[-+]?\d*[{self.own}]\d+([eE][-+]?\d+)?$"


_COMMA, _POINT = _Mark(",", "."), _Mark(".", ",")


def read_numbers(cells: Column, where: Callable[[int], str], advice: str = "") -> Array:
    """A finite number for each row. `where(row)` names a cell in a message."""
    numbers = parse_numbers(cells, where)
    usable = np.abs(numbers) <= LARGEST
    if not usable.all():
        row = int(usable.argmin())
        cell = as_text(cells[row : row + 1])[0].as_py().strip()
        problem = "is too large" if np.isfinite(numbers[row]) else "is not a plain number"
        raise UsageError(
            f"{where(row)}: {f'{quoted(cell)} {problem}' if cell else 'the value is missing'}. {advice}".strip()
        )
    return numbers


def parse_numbers(
    cells: Column, where: Callable[[int], str], marks_elsewhere: frozenset[str] = frozenset()
) -> Array:
    """NaN where a cell holds no number. `1,250` is read only if other cells show what its comma is."""
    if not _is_text(cells):
        return mask(cells.cast(pa.float64(), safe=False))
    if "," not in marks_elsewhere:
        with suppress(pa.ArrowInvalid):
            return mask(cells.cast(pa.float64()))
    cells = _plain(cells)
    marks = _decimal_marks(cells) or marks_elsewhere
    for mark in (_COMMA, _POINT):
        is_grouped, is_doubtful = _matches(cells, mark.grouping), _matches(cells, mark.doubtful)
        # A point is a decimal point unless shown otherwise, so it takes more to read it as a thousands mark.
        parts_thousands = marks == {mark.other} and (mark is _COMMA or is_grouped.any())
        is_decimal = marks == {mark.own} or (mark is _POINT and "," not in marks)
        if is_doubtful.any() and not (parts_thousands or is_decimal):
            row = int(is_doubtful.argmax())
            raise UsageError(
                f"{where(row)}: {quoted(cells[row])} may have a decimal {'comma' if mark is _COMMA else 'point'} "
                "or a thousands mark. Write it without thousands marks, and with a decimal point."
            )
        grouped = is_grouped | is_doubtful if parts_thousands else is_grouped
        # An underscore keeps the rest of such a cell from being judged again.
        cells = pc.if_else(pa.array(grouped), pc.replace_substring(cells, mark.own, "_"), cells)
    cells = pc.replace_substring_regex(pc.replace_substring(cells, ",", "."), r"_(\d{3})", r"\1")
    return mask(pc.if_else(pc.match_substring_regex(cells, NUMBER), cells, None).cast(pa.float64()))


def decimal_marks(columns: Iterable[Column]) -> frozenset[str]:
    """Those that a table's cells show beyond doubt. Empty if no cell has a comma, since they then do not matter."""
    texts = [column for column in columns if _is_text(column)]
    if not any(pc.any(pc.match_substring_regex(column, r"\d,\d")).as_py() for column in texts):
        return frozenset()
    return frozenset().union(*(_decimal_marks(_plain(column)) for column in texts))


def are_numbers(cells: Column) -> bool:
    """Whether there are cells, and each is a number."""
    return bool(pc.all(pc.match_substring_regex(as_text(cells), NUMBER)).as_py())


def _is_text(column: Column) -> bool:
    return bool(pa.types.is_string(column.type))


def _plain(cells: Column) -> Column:
    """Without a currency or percent sign, or spaces between thousands."""
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells)))
    spellings = {
        "^true$": "1",
        "^false$": "0",
        "^\N{MINUS SIGN}": "-",
        f"^(-?){_UNITS} ?": r"\1",
        f"{_SPACES}?{_UNITS}$": "",
    }
    for pattern, plain in spellings.items():
        cells = pc.replace_substring_regex(cells, pattern, plain)
    is_spaced = pc.match_substring_regex(cells, rf"^[-+]?\d{{1,3}}({_SPACES}\d{{3}})+([.,]\d+)?$")
    return pc.if_else(is_spaced, pc.replace_substring_regex(cells, _SPACES, ""), cells)


def _decimal_marks(cells: Column) -> frozenset[str]:
    return frozenset(
        mark.own
        for mark, other in ((_COMMA, _POINT), (_POINT, _COMMA))
        if _matches(cells, other.grouping).any()
        or (_matches(cells, mark.decimal) & ~_matches(cells, mark.doubtful)).any()
    )


def _matches(cells: Column, pattern: str) -> Array:
    return mask(pc.match_substring_regex(cells, pattern))
