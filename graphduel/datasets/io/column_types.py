"""What each column of a node table holds: numbers, yes or no, dates, categories, or nothing to learn from."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pandas.tseries.api import guess_datetime_format

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.names import loosely, tidy
from graphduel.datasets.io.numbers import LARGEST, parse_numbers
from graphduel.datasets.io.table import Column, as_text, mask, quoted

BLANKS = ("", "nan", "n/a", "#n/a", "<na>")
BLANKS_AMONG_NUMBERS = ("na", "null", "none", "?", "-", "unknown")
"""Among words, each of these may be a value of its own."""
STRAY_SHARE = 0.1
MANY_VALUES = 20
LONG_NUMBER = 1_000_000

_YES_AND_NO = ({"true", "false"}, {"yes", "no"}, {"y", "n"}, {"t", "f"})
_YES = ("true", "yes", "y", "t")
_DATE = "|".join(
    [
        r"^\d{4}[-/.]\d\d?([-/.]\d\d?|$)",
        r"^\d\d?[-/.]\d\d?[-/.]\d{2,4}",
        r"^\d\d?[ -]\pL{3,9}\.?[ -]\d{2,4}",
        r"^\pL{3,9}\.? \d\d?,? \d{4}",
    ]
)
_CODE_WORDS = {"id", "uid", "uuid", "guid", "zip", "zipcode", "postcode", "code"}
_SERIAL_WORDS = {
    "number",
    "num",
    "no",
    "nr",
    "key",
    "index",
    "idx",
    "row",
    "account",
    "acct",
    "phone",
    "serial",
}
_TIME_WORDS = {"time", "timestamp", "date", "created", "updated", "ts", "epoch", "at"}


@dataclass(frozen=True)
class TypedColumn:
    values: pd.Series | None
    """None if the column is left out."""
    remark: str = ""
    """Why it is left out, or which cells could not be read."""


def typed_column(
    name: str, cells: Column, where: Callable[[int], str], marks: frozenset[str], is_wanted: bool
) -> TypedColumn:
    """`marks` are the table's decimal marks. A column of numbers that `is_wanted` is never taken for ids."""
    if pa.types.is_boolean(cells.type):
        return TypedColumn(pd.Series(cells.to_pandas(), dtype="boolean"))
    numbers = parse_numbers(cells, where, marks)
    is_number = np.abs(numbers) <= LARGEST
    may_be_other = not is_number.any() or pa.types.is_string(cells.type)
    if may_be_other and (found := _unless_numbers(cells, is_number, where)):
        return found
    if not is_wanted and (found := _as_ids(name, numbers[is_number], np.where(is_number, numbers, np.nan))):
        return found
    return _with_strays(pd.Series(np.where(is_number, numbers, np.nan)), cells, where)


def declared_categories(cells: Column) -> TypedColumn:
    return TypedColumn(pd.Series(mask(cells)).astype("category"))


def _is_among(cells: Column, words: tuple[str, ...]) -> Array:
    return mask(pc.is_in(pc.utf8_lower(pc.utf8_trim_whitespace(as_text(cells))), value_set=pa.array(words)))


def _unless_numbers(cells: Column, is_number: Array, where: Callable[[int], str]) -> TypedColumn | None:
    """The column as something other than numbers, if it is that."""
    if (
        is_number.all()
        and not pc.any(pc.match_substring_regex(cells, r"(?i)^\s*(0\d+\s*$|true|false)")).as_py()
    ):
        return None
    names = tidy(cells)
    is_blank, is_known = _is_among(names, BLANKS), ~_is_among(names, BLANKS + BLANKS_AMONG_NUMBERS)
    text = pd.Series(mask(names), dtype=object)
    lower = pd.Series(mask(pc.utf8_lower(names)), dtype=object)
    if not is_known.any():
        return TypedColumn(None, "empty")
    if any(set(lower[is_known].unique()) <= pair for pair in _YES_AND_NO):
        return TypedColumn(lower.isin(_YES).astype("boolean").where(is_known))
    is_date = mask(pc.match_substring_regex(names, _DATE)) & ~is_number
    if _prevails(is_date, is_known, text) and (dates := read_dates(text.where(is_date), where)) is not None:
        return _with_strays(dates, cells, where)
    # Leading zeros mark a code, such as a postcode.
    if (
        _prevails(is_number, is_known, text)
        and not pc.any(pc.match_substring_regex(names, r"^0\d{2,}$")).as_py()
    ):
        return None
    return _as_categories(text.where(~is_blank))


def _prevails(fits: Array, is_known: Array, text: pd.Series) -> bool:
    """Whether the cells that do not fit are strays, and no sign that the column holds categories."""
    strays, fitting = np.count_nonzero(is_known & ~fits), np.count_nonzero(fits)
    is_few = strays <= max(1, STRAY_SHARE * is_known.sum())
    return bool(fitting > strays and (is_few or text[fits].nunique() > MANY_VALUES))


def _with_strays(values: pd.Series, cells: Column, where: Callable[[int], str]) -> TypedColumn:
    is_stray = values.isna().to_numpy()
    if not is_stray.any():
        return TypedColumn(values)
    strays = np.flatnonzero(is_stray & ~_is_among(cells, BLANKS))
    spellings = list(map(quoted, pc.unique(pc.utf8_trim_whitespace(as_text(cells.take(strays))))))
    if not spellings:
        return TypedColumn(values)
    shown = ", ".join(spellings[:3]) + (" and others" if spellings[3:] else "")
    return TypedColumn(values, f"{shown} taken as missing (first at {where(int(strays[0]))})")


def read_dates(text: pd.Series, where: Callable[[int], str]) -> pd.Series | None:
    first = text.first_valid_index()
    with warnings.catch_warnings(action="ignore"):
        guesses = [guess_datetime_format(text[first], dayfirst=dayfirst) for dayfirst in (False, True)]
        is_iso = re.match(r"\d{4}-\d\d", text[first])
        forms = (
            ["ISO8601"]
            if is_iso
            else guesses[:1]
            if re.match(r"\d{4}", text[first])
            else dict.fromkeys(guesses)
        )
        readings = [pd.to_datetime(text, format=form, errors="coerce", utc=True) for form in forms if form]
    most = max((reading.count() for reading in readings), default=0)
    best = [reading for reading in readings if reading.count() == most]
    if 2 * most <= text.count():
        return None
    if not best[0].equals(best[-1]):
        raise UsageError(
            f"{where(first)}: cannot tell whether {quoted(text[first])} begins with the day or the month. "
            "Write dates as 2024-12-31."
        )
    return best[0].dt.tz_localize(None)


def _as_categories(text: pd.Series) -> TypedColumn:
    known = text.dropna()
    distinct, is_prose = known.nunique(), known.str.count(" ").mean() >= 3
    if distinct > MANY_VALUES and distinct > len(known) / (10 if is_prose else 2):
        return TypedColumn(None, "free text" if is_prose else "it looks like names or ids")
    # Spellings that differ only as slips of typing do are one category, unless they are single letters.
    keys = text.map({name: loosely(name) if len(name) > 1 else name for name in known.unique()})
    spelling = text.groupby(keys).unique().map(min)
    return TypedColumn(keys.map(spelling).astype("category"))


def _as_ids(name: str, known: Array, numbers: Array) -> TypedColumn | None:
    """Whole numbers that name something: left out if each node has its own, and categories if nodes share them."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)] or [""]
    is_code = words[-1] in _CODE_WORDS or words[0] == "id"
    if (known % 1).any() or not (
        is_code or (len(known) > MANY_VALUES and np.ptp(known) >= 0.9 * len(known) - 1)
    ):
        return None
    share = len(np.unique(known)) / len(known)
    is_serial = np.ptp(known) < 1.1 * len(known) or (
        known.min() >= LONG_NUMBER and known.max() < 10 * known.min() and _TIME_WORDS.isdisjoint(words)
    )
    if (
        (is_code and share > 0.5)
        or (words[-1] in _SERIAL_WORDS and share > 0.95)
        or (is_serial and share == 1)
    ):
        return TypedColumn(None, "it looks like ids")
    return TypedColumn(pd.Series(numbers).astype("Int64").astype("category")) if is_code else None
