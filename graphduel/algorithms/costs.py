"""What a run is expected to cost, from laws that `benchmarks/fit_costs.py` fits to measured runs."""

import csv
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np

from graphduel.core.arrays import Array
from graphduel.results.records import DatasetInfo

TABLE = Path(__file__).with_suffix(".csv")
TERMS = ("fixed", "scale", "nodes", "degree", "classes", "features")
"""A law is `fixed`, plus `scale` times a power of each of the four sizes."""


class Cost(NamedTuple):
    seconds: float
    """On the reference machine, with one thread."""
    megabytes: float


def log_sizes(data: DatasetInfo) -> Array:
    """Each is zero for a plain graph of 10,000 nodes and a mean degree of 10."""
    degree, cells = 2 * data.edges / data.nodes, data.feature_cells / data.nodes
    return np.log([data.nodes / 10_000, (degree + 2) / 12, 1 + data.classes / 8, 1 + cells / 30])


def evaluate(law: Sequence[float] | Array, sizes: Array) -> Array:
    return law[0] + law[1] * np.exp(sizes @ law[2:])


def measured_cost(task: str, algorithm: str, data: DatasetInfo) -> Cost | None:
    """Of a built-in under its default settings, if it was measured on this task."""
    row = _table().get((task, algorithm))
    return row and _cost(row, data)


def guessed_cost(task: str, algorithm: str, family: str, data: DatasetInfo) -> Cost:
    """The median over the same method's other tasks, or else over the family's methods."""
    rows = list(_table().values())
    kin = [row for row in rows if row["family"] == family]
    alike = [row for row in kin if row["algorithm"] == algorithm] or [
        row for row in kin if row["task"] == task
    ]
    return Cost(*map(median, zip(*(_cost(row, data) for row in alike or kin), strict=True)))


def _cost(row: dict[str, str], data: DatasetInfo) -> Cost:
    laws = ([float(row[f"{unit}_{term}"]) for term in TERMS] for unit in Cost._fields)
    return Cost(*(float(evaluate(law, log_sizes(data))) for law in laws))


@cache
def _table() -> dict[tuple[str, str], dict[str, str]]:
    rows = csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines())
    return {(row["task"], row["algorithm"]): row for row in rows}
