"""The benchmark of Lancichinetti, Fortunato and Radicchi: power laws of degree and of community size."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import dataset
from graphduel.datasets.generators.shuffling import shuffled
from graphduel.datasets.generators.stubs import match_stubs


@dataset
def lfr(
    seed: int,
    *,
    n: int = 1000,
    mu: float = 0.3,
    degree: float = 15,
    max_degree: int | None = None,
    min_size: int | None = None,
    max_size: int | None = None,
    tau1: float = 2.5,
    tau2: float = 1.5,
) -> Dataset:
    """Communities and degrees of many sizes. A share `mu` of each node's edges leaves its community."""
    limits.NODES.check(n, "lfr")
    require(degree >= 2, f"lfr:degree must be at least 2, not {degree}.")
    require(n >= 4 * degree, f"lfr:n must be at least four times the degree of {degree:g}, not {n}.")
    limits.EDGES.check(n * degree / 2, "lfr")
    require(0 <= mu <= 1, f"lfr:mu must be from 0 to 1, not {mu}.")
    require(
        1 <= tau1 <= 10 and 1 <= tau2 <= 10, f"lfr:tau1 and tau2 must be from 1 to 10, not {tau1} and {tau2}."
    )
    max_size = min(round(7 * degree), n // 2) if max_size is None else max_size
    min_size = min(round(4 * degree / 3), max_size) if min_size is None else min_size
    max_degree = round(min(10 * degree / 3, 0.75 * n / 2)) if max_degree is None else max_degree
    require(degree <= max_degree < n, f"lfr:max_degree must be from {degree:g} to {n - 1}, not {max_degree}.")
    require(
        2 <= min_size <= max_size < n,
        f"lfr needs 2 <= min_size <= max_size < n, not {min_size} and {max_size}.",
    )
    require(
        (1 - mu) * max_degree < max_size,
        f"lfr:max_size of {max_size} cannot hold a node of max_degree {max_degree}. Raise it, or lower that.",
    )
    rng = np.random.default_rng(seed)
    degrees = _degrees(n, degree, max_degree, tau1, rng)
    sizes = _community_sizes(n, min_size, max_size, tau2, rng)
    inner = np.floor((1 - mu) * degrees + rng.random(n)).astype(np.int64)
    labels = _assign(inner, sizes, rng)
    within = match_stubs(np.minimum(inner, sizes[labels] - 1), labels, np.arange(n), rng)
    between = match_stubs(degrees - inner, np.zeros(n, dtype=np.int64), labels, rng)
    return Dataset(
        *shuffled(np.vstack([within, between]), labels, rng),
        title="LFR benchmark",
        credit=(
            "Lancichinetti, Fortunato, Radicchi, Benchmark Graphs for Testing Community Detection "
            "Algorithms, Physical Review E 2008",
        ),
    )


def _degrees(n: int, mean: float, largest: int, exponent: float, rng: np.random.Generator) -> Array:
    """A power law whose lower end is set, between two whole numbers, to give the mean."""
    values = np.arange(largest, 0, -1)
    weights = values**-exponent
    surplus = np.cumsum(weights * (values - mean))
    require(surplus[-1] <= 0, f"lfr:degree of {mean:g} is too low for this max_degree and tau1.")
    lowest = int(np.argmax(surplus <= 0))
    if surplus[lowest]:
        weights[lowest] -= surplus[lowest] / (values[lowest] - mean)
    weights[lowest + 1 :] = 0
    return rng.choice(values, n, p=weights / weights.sum())


def _community_sizes(n: int, smallest: int, largest: int, exponent: float, rng: np.random.Generator) -> Array:
    """In descending order. Nodes too few for one more community join the others."""
    values = np.arange(smallest, largest + 1)
    weights = values**-exponent
    sizes = rng.choice(values, n // smallest + 1, p=weights / weights.sum())
    sizes = sizes[np.cumsum(sizes) <= n]
    left = n - sizes.sum()
    room = largest - sizes
    if left >= smallest or room.sum() < left:
        sizes = np.append(sizes, left)
    else:
        sizes += rng.multivariate_hypergeometric(room, left)
    return -np.sort(-sizes)


def _assign(inner_degrees: Array, sizes: Array, rng: np.random.Generator) -> Array:
    """Each node, from the highest degree down, takes a random free seat in a community that can hold it."""
    free_seats = np.repeat(np.arange(len(sizes)), sizes)
    labels = np.empty_like(free_seats)
    ranking = np.argsort(-inner_degrees, kind="stable")
    for nodes in np.split(ranking, np.flatnonzero(np.diff(inner_degrees[ranking])) + 1):
        large_enough = np.searchsorted(free_seats, np.count_nonzero(sizes > inner_degrees[nodes[0]]))
        seats = rng.choice(max(int(large_enough), len(nodes)), len(nodes), replace=False)
        labels[nodes] = free_seats[seats]
        free_seats = np.delete(free_seats, seats)
    return labels
