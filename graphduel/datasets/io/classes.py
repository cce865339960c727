"""From labels as written to classes `0..k-1`."""

import re

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.io.names import encode, loosely, sorting_order
from graphduel.datasets.io.numbers import NUMBER
from graphduel.datasets.io.table import Column, quoted

_UNKNOWN = {"", "nan", "n/a", "#n/a", "<na>"}
_UNKNOWN_AMONG_NUMBERS = {"na", "null", "none", "?", "-", "unknown"}
_FEW_NODES = 10


def read_classes(origin: str, cells: Column) -> tuple[Array, tuple[str, ...], dict[str, int]]:
    """Each cell's class or -1, the classes' names, and what was taken to mean that a label is unknown."""
    codes, spellings = encode(cells)
    written = spellings.to_pylist()
    unknown = _unknown_marks(written)
    known = np.array([name not in unknown for name in written], dtype=bool)
    if not known.any():
        raise UsageError(f"{origin} gives no node a label.")
    merged, names = encode(spellings.filter(known))
    order = sorting_order(names)
    class_of_spelling = np.full(len(written), -1)
    class_of_spelling[known] = np.argsort(order)[merged]
    classes, class_names = class_of_spelling[codes], tuple(names.take(order).to_pylist())
    _check_are_classes(origin, class_names, int((classes >= 0).sum()))
    counts = np.bincount(codes)
    return classes, class_names, {mark: counts[written.index(mark)] for mark in sorted(unknown) if mark}


def _unknown_marks(names: list[str]) -> set[str]:
    marks = {name for name in names if name.lower() in _UNKNOWN}
    words = {name for name in names if not re.match(NUMBER, name)} - marks
    numbers = {name: float(name) for name in set(names) - words - marks}
    if len(numbers) < 2 or any(name.lower() not in _UNKNOWN_AMONG_NUMBERS for name in words):
        return marks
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
            "Choose others with --labels, or pass --labels none."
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
