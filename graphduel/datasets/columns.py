"""A table of nodes made numeric, column by column. Nothing about the labels enters it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse, special

from graphduel.core.arrays import Array, Matrix
from graphduel.core.errors import UsageError

if TYPE_CHECKING:
    import pandas as pd

MAX_CATEGORIES = 64
TAIL_DEVIATIONS = 10
DECILES_APART = 2.563
"""In a normal distribution, the deviations between the first decile and the last."""


@dataclass(frozen=True, eq=False)
class NodeColumns:
    """The nodes' own columns, and what became of each."""

    table: pd.DataFrame
    """A row for each node. Numbers, booleans, categories and dates keep their types and their missing values."""
    owners: Array
    """For each column of the features, the position in `table` of the column that it was made from."""
    taken_as: dict[str, str]
    """By name, a phrase for the user."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """By name, the reason."""


def encoded(table: pd.DataFrame) -> tuple[Matrix, NodeColumns]:
    """A category becomes a flag for each value, and any other column one number, with a flag where it is missing."""
    if not table.shape[1]:
        raise UsageError("The table of features has no columns.")
    table = table.rename(columns=str).reset_index(drop=True)
    names, blocks, phrases = zip(*((name, *_encode(column)) for name, column in table.items()), strict=True)
    owners = np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks])
    columns = NodeColumns(table, owners, dict(zip(names, phrases, strict=True)))
    if any(map(sparse.issparse, blocks)):
        return sparse.hstack(list(map(sparse.csc_array, blocks)), format="csr"), columns
    return np.hstack(blocks), columns


def tamed(matrix: Array) -> Array:
    """With each column that has a heavy tail replaced by the normal scores of its ranks. Zeros stay zero."""
    heavy = [position for position, column in enumerate(matrix.T) if _has_heavy_tail(column)]
    if not heavy:
        return matrix
    from scipy.stats import rankdata

    matrix = matrix.astype(np.float64)
    for position in heavy:
        column = matrix[:, position]
        scores = special.ndtri((rankdata(column) - 0.5) / len(column))
        matrix[:, position] = scores - scores[np.abs(column).argmin()] if (column == 0).any() else scores
    return matrix


def _has_heavy_tail(column: Array) -> bool:
    values = column[column != 0].astype(np.float64)
    if not len(values) or values.min() == values.max():
        return False
    low, median, high = np.quantile(values, [0.1, 0.5, 0.9])
    deviation = (high - low) / DECILES_APART or abs(median)
    return bool(np.abs(values - median).max() > TAIL_DEVIATIONS * deviation)


def _encode(column: pd.Series) -> tuple[Matrix, str]:
    is_missing, kind = column.isna().to_numpy(), column.dtype.kind
    gaps = f", {is_missing.sum():,} missing" if is_missing.any() else ""
    if kind == "M":
        numbers = (column - column.min()).dt.total_seconds().to_numpy(np.float64, na_value=np.nan)
    elif kind in "iufb":
        numbers = column.to_numpy(np.float64, na_value=np.nan)
    else:
        flags, phrase = _flags(column)
        return flags, phrase + gaps
    known = numbers[~is_missing, None]
    mild = tamed(known)
    phrase = {"M": "date", "b": "yes or no"}.get(kind, "number") + (
        "" if mild is known else " with a heavy tail, by rank"
    )
    if not gaps:
        return mild, phrase
    from sklearn.impute import SimpleImputer

    numbers = np.full((len(column), 1), np.nan)
    numbers[~is_missing] = mild
    return SimpleImputer(strategy="median", add_indicator=True).fit_transform(numbers), phrase + gaps


def _flags(column: pd.Series) -> tuple[Matrix, str]:
    from sklearn.preprocessing import OneHotEncoder

    categories = column.astype("category").cat
    flags = OneHotEncoder(max_categories=MAX_CATEGORIES).fit_transform(categories.codes.to_numpy()[:, None])
    count = column.nunique()
    merged = f", the rarest merged into one of {MAX_CATEGORIES}" if count > MAX_CATEGORIES else ""
    return flags, f"category with {count:,} values{merged}"
