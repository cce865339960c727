"""The user's own train, validation and test nodes: a word for each node, or masks."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import UsageError
from graphduel.datasets.dataset import LabelSplit
from graphduel.datasets.io.column_types import BLANKS, BLANKS_AMONG_NUMBERS
from graphduel.datasets.io.names import encode
from graphduel.datasets.io.table import Column, quoted, word

PARTS = ("train(ing)?", "val|valid|validation|validate|dev", "test(ing)?")
_UNUSED = (*BLANKS, *BLANKS_AMONG_NUMBERS, "unused", "unlabelled", "unlabeled", "ignore")


def read_parts(origin: str, cells: Column) -> Array:
    """For each cell, its place in `PARTS`, or -1."""
    codes, spellings = encode(cells)
    parts = []
    for name in spellings.to_pylist():
        parts.append(next((at for at, part in enumerate(PARTS) if re.fullmatch(part, word(name))), -1))
        if parts[-1] < 0 and name.lower() not in _UNUSED:
            raise UsageError(
                f"{origin} puts a node in the part {quoted(name)}. "
                "A split has train, validation and test, and an empty cell for a node in none."
            )
    return np.array(parts)[codes]


def masks_among(origin: str, arrays: Mapping[str, Any], n_nodes: int) -> Array | None:
    """Parts × splits × nodes, from arrays such as `train_mask` or `test_idx`. None without train and test."""
    names = [
        next(
            (
                name
                for name in arrays
                if re.fullmatch(f"(idx)?({part})(masks?|idx|index|indices|nodes)?", word(name))
            ),
            None,
        )
        for part in PARTS
    ]
    if not (names[0] and names[2]):
        return None
    found = [
        _as_masks(f"{origin}, '{name}'", np.asarray(arrays[name]), n_nodes) if name else None
        for name in names
    ]
    parts = [np.zeros((1, n_nodes), dtype=bool) if masks is None else masks for masks in found]
    if len({len(masks) for masks in parts} - {1}) > 1:
        raise UsageError(f"{origin} has different numbers of splits in its masks.")
    return np.array(np.broadcast_arrays(*parts))


def checked_splits(origin: str, masks: Array, is_labelled: Array) -> list[LabelSplit]:
    masks = masks & is_labelled
    if (masks.sum(axis=0) > 1).any():
        raise UsageError(f"{origin} puts a node in two parts of one split.")
    for name, part in (("train", masks[0]), ("test", masks[2])):
        if not part.any(axis=1).all():
            raise UsageError(f"{origin} has no labelled node in the part '{name}'.")
    return LabelSplit.from_masks(*masks)


def _as_masks(name: str, array: Array, n_nodes: int) -> Array:
    is_flags = array.dtype.kind in "iufb" and np.isin(array, (0, 1)).all()
    if is_flags and array.ndim in (1, 2) and n_nodes in array.shape:
        return (array.reshape(n_nodes, -1).T if len(array) == n_nodes else array).astype(bool)
    if array.dtype.kind not in "iu" or array.ndim != 1 or ((array < 0) | (array >= n_nodes)).any():
        raise UsageError(f"{name} must be a mask of the {n_nodes:,} nodes, or a list of their positions.")
    return np.isin(np.arange(n_nodes), array)[None]
