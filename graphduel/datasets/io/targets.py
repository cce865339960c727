"""From labels as written to classes `0..k-1`, or to a quantity."""

import re
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.column_types import BLANKS, BLANKS_AMONG_NUMBERS, MANY_VALUES
from graphduel.datasets.io.names import encode, loosely, sorting_order
from graphduel.datasets.io.numbers import NUMBER, parse_numbers
from graphduel.datasets.io.options import TargetKind
from graphduel.datasets.io.table import Column, quoted

_FEW_NODES = 10
_CONSECUTIVE_SHARE = 0.8


@dataclass(frozen=True)
class Target:
    kind: TargetKind
    values: Array
    """For each cell, its class or -1; or its quantity or NaN."""
    class_names: tuple[str, ...] = ()
    unknown: dict[str, int] = field(default_factory=dict)
    """How often each mark was taken to mean that a label is unknown."""
    notes: tuple[str, ...] = ()


def read_target(origin: str, cells: Column, kind: TargetKind | None) -> Target:
    """Without `kind`, the labels are classes unless they are plainly a quantity."""
    codes, spellings = encode(cells)
    written, counts = spellings.to_pylist(), np.bincount(codes)
    numbers = _numbers(origin, spellings, kind)
    unknown = _unknown_marks(written, numbers)
    known = np.array([name not in unknown for name in written], dtype=bool)
    if not known.any():
        raise UsageError(f"{origin} gives no node a label.")
    marks = {mark: counts[written.index(mark)] for mark in sorted(unknown) if mark}
    if kind == "quantity" or (
        kind is None and _is_quantity(numbers[known], spellings.filter(known).to_pylist())
    ):
        if (is_stray := known & ~np.isfinite(numbers)).any():
            raise UsageError(
                f"{origin} has the label {quoted(written[is_stray.argmax()])}, and a quantity must be a number. "
                "Correct it or leave it empty. If the labels are classes, pass --task classification."
            )
        note = f"The labels are {known.sum():,} different numbers, so they are taken as a quantity, for regression."
        advice = () if kind else (f"{note} If they name classes, pass --task classification.",)
        return Target("quantity", np.where(known, numbers, np.nan)[codes], unknown=marks, notes=advice)
    merged, names = encode(spellings.filter(known))
    order = sorting_order(names)
    class_of_spelling = np.full(len(written), -1)
    class_of_spelling[known] = np.argsort(order)[merged]
    classes, class_names = class_of_spelling[codes], tuple(names.take(order).to_pylist())
    _check_are_classes(origin, class_names, int((classes >= 0).sum()))
    is_doubtful = kind is None and len(names) > MANY_VALUES and np.isfinite(numbers[known]).all()
    note = f"The labels are taken as {len(names):,} classes. If they are a quantity, pass --task regression."
    return Target("classes", classes, class_names, marks, (note,) if is_doubtful else ())


def _numbers(origin: str, spellings: Column, kind: TargetKind | None) -> Array:
    try:
        return parse_numbers(spellings.cast(pa.string()), lambda _: origin)
    except UsageError:
        if kind == "quantity" or (kind is None and len(spellings) > MANY_VALUES):
            raise
        return np.full(len(spellings), np.nan)


def _is_quantity(numbers: Array, names: list[str]) -> bool:
    """Fractions, or many scattered values. Counting up from 0 or 1 marks classes, and so do codes such as 007."""
    values = np.unique(numbers[np.isfinite(numbers)])
    has_words = len(values) < len(names) and not np.isfinite(numbers).all()
    if len(values) <= (max(MANY_VALUES, len(names) / 2) if has_words else 2):
        return False
    if (values % 1).any():
        return True
    counts_up = values[0] in (0, 1) and len(values) >= _CONSECUTIVE_SHARE * (np.ptp(values) + 1)
    return len(values) > MANY_VALUES and not counts_up and not any(re.match(r"0\d", name) for name in names)


def _unknown_marks(names: list[str], parsed: Array) -> set[str]:
    marks = {name for name in names if name.lower() in BLANKS}
    numbers = {
        name: value
        for name, value in zip(names, parsed, strict=True)
        if np.isfinite(value) and not name.isalpha()
    }
    words = set(names) - numbers.keys() - marks
    if len(numbers) < 2:
        return marks
    if any(name.lower() not in BLANKS_AMONG_NUMBERS for name in words):
        is_mostly_numbers = len(numbers) > max(MANY_VALUES, len(words))
        return marks | {name for name in words if is_mostly_numbers and name.lower() in BLANKS_AMONG_NUMBERS}
    negative = {name for name, value in numbers.items() if value < 0}
    # -1 is the usual mark of a missing label, but with 1 alone it is one of two classes.
    if len(numbers) > 2 and [numbers[name] for name in negative] == [-1]:
        marks |= negative
    return marks | words


def _check_are_classes(origin: str, names: tuple[str, ...], n_labelled: int) -> None:
    has_fractions = all(re.match(NUMBER, name) for name in names) and any(float(name) % 1 for name in names)
    if n_labelled > _FEW_NODES and len(names) > (n_labelled / 2 if has_fractions else n_labelled - 1):
        raise UsageError(
            f"{origin} has {len(names):,} different labels for {n_labelled:,} nodes, "
            f"such as {quoted(names[0])}. Labels must be classes that nodes share. "
            "Choose others with --labels, or pass --labels none. For a quantity, pass --task regression."
        )
    first_spelling: dict[str, str] = {}
    for name in names:
        other = first_spelling.setdefault(loosely(name), name)
        # Single letters may well differ by their case alone.
        if other != name and len(name) > 1:
            raise UsageError(
                f"{origin} has both the labels {quoted(other)} and {quoted(name)}. "
                "Spell them alike if they are one class, and less alike if they are two."
            )
