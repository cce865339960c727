"""Graphs with directions, with times, and with two kinds of node. At `signal=0`, each has nothing to learn."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import dataset
from graphduel.datasets.edge_table import EdgeTable


@dataset
def follows(seed: int, *, n: int = 500, k: int = 5, rows: int = 4000, signal: float = 0.8) -> Dataset:
    """Directed links. A share `signal` of them go from a keen node to a popular one of the next group."""
    rng = _generator("follows", seed, n, k, rows, signal)
    groups = rng.permutation(n) % k
    sources = _drawn(rng.lognormal(size=n), 0 * groups, np.zeros(rows, dtype=int), rng)
    targets = _drawn(rng.lognormal(size=n), groups, (groups[sources] + 1) % k, rng)
    ends = _with_noise(np.column_stack([sources, targets]), rng.integers(n, size=(rows, 2)), signal, rng)
    return Dataset.from_table(EdgeTable(ends, n, directed=True), title="Directed groups")


@dataset
def messages(
    seed: int,
    *,
    n: int = 500,
    k: int = 5,
    rows: int = 6000,
    signal: float = 0.8,
    span: float = 0.2,
    directed: bool = False,
) -> Dataset:
    """Timed links. A share `signal` of them join two nodes of one group that are both in their active `span`."""
    rng = _generator("messages", seed, n, k, rows, signal)
    require(0 < span <= 1, f"messages:span is a share of the time, above 0 and at most 1, not {span}.")
    times = np.sort(rng.random(rows))
    # A node's place in its group says when it is active, and time wraps around so that it was active before.
    places = ((2 * times[:, None] + span * rng.random((rows, 2))) % 1 * (n // k)).astype(int)
    ends = rng.permutation(n)[places * k + rng.integers(k, size=(rows, 1))]
    ends = _with_noise(ends, rng.integers(n, size=(rows, 2)), signal, rng)
    return Dataset.from_table(
        EdgeTable(ends, n, times=times, directed=directed), title="Groups with active spans"
    )


@dataset
def tastes(
    seed: int, *, users: int = 400, items: int = 300, k: int = 8, rows: int = 8000, signal: float = 0.8
) -> Dataset:
    """Users and items. A share `signal` of the links go to an item of a user's two tastes, by its popularity."""
    rng = _generator("tastes", seed, min(users, items), k, rows, signal)
    limits.NODES.check(users + items, "tastes")
    chosen = rng.integers(users, size=rows)
    wanted = rng.integers(k, size=(users, 2))[chosen, rng.integers(2, size=rows)]
    liked = _drawn(rng.lognormal(size=items), rng.permutation(items) % k, wanted, rng)
    others = _with_noise(liked[:, None], rng.integers(items, size=(rows, 1)), signal, rng)
    ends = np.unique(np.column_stack([chosen, users + others]), axis=0)
    ids = np.concatenate([np.arange(users), np.arange(items)])
    return Dataset.from_table(
        EdgeTable(ends, users + items, n_first=users), ids=ids, title="Users with two tastes"
    )


def _generator(name: str, seed: int, n: int, k: int, rows: int, signal: float) -> np.random.Generator:
    require(1 <= k <= n // 2 and rows >= 1, f"{name} needs a row, a group, and two nodes for each group.")
    require(0 <= signal <= 1, f"{name}:signal must be from 0 to 1, not {signal}.")
    limits.NODES.check(n, name)
    limits.EDGES.check(rows, name)
    return np.random.default_rng(seed)


def _drawn(weights: Array, groups: Array, wanted: Array, rng: np.random.Generator) -> Array:
    """For each wanted group, one of its nodes, by weight."""
    order = np.argsort(groups, kind="stable")
    shares = np.cumsum((weights / np.bincount(groups, weights)[groups])[order])
    return order[np.searchsorted(shares, wanted + rng.random(len(wanted))).clip(max=len(order) - 1)]


def _with_noise(planted: Array, uniform: Array, signal: float, rng: np.random.Generator) -> Array:
    return np.where(rng.random((len(planted), 1)) < signal, planted, uniform)
