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
TERMS = ("fixed", "scale", "nodes", "degree", "classes", "features", "class_power")
"""A law is `fixed`, plus `scale` times powers of the nodes and the degree, and a factor that is linear in each of the
classes and the feature values of a node. The first of those factors has a power too."""


class Cost(NamedTuple):
    seconds: float
    """On the reference machine, with one thread."""
    megabytes: float


def sizes_of(data: DatasetInfo) -> Array:
    """The first two are one for a graph of 10,000 nodes and a mean degree of 10."""
    degree = 2 * data.edges / data.nodes
    return np.array([data.nodes / 10_000, (degree + 2) / 12, data.classes, data.feature_cells / data.nodes])


def evaluate(law: Sequence[float] | Array, sizes: Array) -> Array:
    powers, factors = sizes[..., :2] ** law[2:4], (1 + sizes[..., 2:] * law[4:6]) ** [law[6], 1]
    return law[0] + law[1] * powers.prod(axis=-1) * factors.prod(axis=-1)


def measured_cost(task: str, algorithm: str, data: DatasetInfo) -> Cost | None:
    """Of a built-in under its default settings, if it was measured on this task."""
    row = _table().get((task, algorithm))
    return _cost(row, data) if row else None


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
    return Cost(*(float(evaluate(law, sizes_of(data))) for law in laws))


@cache
def _table() -> dict[tuple[str, str], dict[str, str]]:
    rows = csv.DictReader(TABLE.read_text(encoding="utf-8").splitlines())
    return {(row["task"], row["algorithm"]): row for row in rows}
