"""Node ids and class labels are names: compared as text, and put in an order that no file can change."""

import unicodedata
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.table import Column, Table, as_text, column_of, joined, mask, quoted

_INTEGER = r"^(0|-?[1-9]\d{0,17})$"
_ROUNDED = r"^\s*-?\d(([.,]\d{1,5})?[eE]\+(1[1-9]|[2-9]\d)|[.,]\d{6,14}[eE]\+(1[5-9]|[2-9]\d))\s*$"
_WHOLE_NUMBER = r"^(|-?(0|[1-9]\d*)(\.0+)?|-?\d(\.\d+)?[eE]\+\d\d)$"


def encode(*columns: Column) -> tuple[Array, Column]:
    """A code for each cell, column after column, and the name that each code stands for."""
    cells = _integers_if_plain(joined(columns))
    if pa.types.is_integer(cells.type) and len(cells) and not cells.null_count:
        integers = cells.to_numpy()
        # Small numbers can index a table, which is several times faster than hashing them.
        if integers.min() >= 0 and integers.max() < 4 * len(integers):
            occurs = np.zeros(int(integers.max()) + 1, dtype=bool)
            occurs[integers] = True
            return (np.cumsum(occurs, dtype=np.int32) - 1)[integers], as_text(
                pa.array(np.flatnonzero(occurs))
            )
    codes, spellings = _factorise(cells)
    merged, names = _factorise(tidy(spellings))
    return codes if len(names) == len(spellings) else merged[codes], names


def distinct_ids(origin: str, nodes: Any) -> Column:
    codes, names = encode(column_of(nodes))
    if len(names) < len(codes):
        twice = names[int(np.bincount(codes).argmax())]
        raise UsageError(f"{origin} has more than one node with the name {quoted(twice)}.")
    return names.take(codes)


def refuse_rounded_ids(table: Table, column: int) -> None:
    """A spreadsheet saves a long number as it shows it, and different ids then fall together."""
    row = pc.index(pc.match_substring_regex(as_text(table.columns[column]), _ROUNDED), True).as_py()
    if row >= 0:
        raise UsageError(
            f"{table.where(row)}: a spreadsheet has rounded the id {quoted(table.columns[column][row])}, so its "
            "digits are lost. Export the ids again, and keep their column as text."
        )


def tidy(column: Column) -> Column:
    """As text, without differences that nobody can see, and with 12.0 as 12 if all are whole numbers."""
    if pa.types.is_floating(column.type):
        column = pa.array(
            ["" if value is None or value != value else repr(value) for value in column.to_pylist()]
        )
    names = pc.utf8_trim_whitespace(as_text(column))
    if not _all(pc.string_is_ascii(names)):
        composed = (unicodedata.normalize("NFC", name) for name in names.to_pylist())
        return pa.array([name.replace("\N{NO-BREAK SPACE}", " ") for name in composed])
    if pc.any(pc.match_substring_regex(names, "[.+]")).as_py() and _all(
        pc.match_substring_regex(names, _WHOLE_NUMBER)
    ):
        numbers = pc.if_else(pc.equal(names, ""), None, names).cast(pa.float64())
        if _all(pc.and_(pc.equal(numbers, pc.floor(numbers)), pc.less(pc.abs(numbers), 2.0**53))):
            return as_text(numbers.cast(pa.int64()))
    return names


def as_integers(names: Column) -> Array | None:
    """The names as numbers, if each is a whole number in its plain spelling."""
    return names.cast(pa.int64()).to_numpy() if _all(pc.match_substring_regex(names, _INTEGER)) else None


def as_array(names: Column) -> Array:
    integers = as_integers(names)
    return mask(names) if integers is None else integers


def sorting_order(names: Column) -> Array:
    """By value if all are whole numbers, else by their characters."""
    integers = as_integers(names)
    return pc.sort_indices(names).to_numpy().astype(np.int64) if integers is None else np.argsort(integers)


def positions(names: Column, among: Column) -> Array:
    """Where each name is among the others, or -1."""
    return pc.fill_null(pc.index_in(names, value_set=among), -1).to_numpy()


def numbered(count: int, first: int = 0) -> Column:
    return as_text(pa.array(np.arange(first, first + count)))


def loosely(name: str) -> str:
    """What is left of a name when slips of typing are ignored."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def count_lookalikes(names: Column) -> int:
    """How many names repeat another but for letter case."""
    lower = pc.utf8_lower(names)
    return 0 if lower.equals(names) else len(names) - len(pc.unique(lower))


def _integers_if_plain(cells: Column) -> Column:
    """Text as numbers, if no two spellings can then fall together, as 007 and 7 would."""
    if not pa.types.is_string(cells.type) or not _all(pc.ascii_is_decimal(cells[:1])):
        return cells
    lengths = pc.binary_length(cells)
    longest = pc.if_else(pc.starts_with(cells, "0"), pa.scalar(1, pa.int32()), pa.scalar(18, pa.int32()))
    is_plain = _all(pc.ascii_is_decimal(cells)) and _all(pc.less_equal(lengths, longest))
    return cells.cast(pa.int64()) if is_plain else cells


def _factorise(cells: Column) -> tuple[Array, Column]:
    encoded = joined([pc.dictionary_encode(cells, null_encoding="encode")]).combine_chunks()
    return encoded.indices.to_numpy(), encoded.dictionary


def _all(flags: Column) -> bool:
    return bool(pc.all(flags, min_count=0).as_py())
