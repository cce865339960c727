"""Link scores that look past common neighbours, at longer walks."""

import numpy as np

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.ops.kernels.walks import walks_between
from graphduel.core.arrays import Scorer
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

MAX_EDGES = 2_000_000
LENGTH = 6
MAX_LENGTH = 32
TOLERANCE = 1e-4


@link_scorer(
    max_edges=MAX_EDGES,
    source="Katz, A new status index derived from sociometric analysis, 1953",
    space={"beta": (1e-4, 0.3, "log"), "length": (3, 10)},
)
def katz(graph: Graph, *, beta: float = 0.005, length: int = LENGTH, tolerance: float = TOLERANCE) -> Scorer:
    """The number of walks between two nodes, each step discounted by beta."""
    _check("katz", "beta", beta, length, tolerance)
    discounts = beta ** np.arange(1, length + 1)
    return lambda pairs: (walks_between(graph, pairs, length, tolerance)[0] * discounts).sum(axis=1)


@link_scorer(
    max_edges=MAX_EDGES,
    source="Jeh and Widom, Scaling personalized web search, 2003",
    space={"damping": (0.1, 0.99), "length": (3, 10)},
)
def personalized_pagerank(
    graph: Graph, *, damping: float = 0.85, length: int = LENGTH, tolerance: float = TOLERANCE
) -> Scorer:
    """How often a random walk that keeps restarting at one node is found at the other, both ways added."""
    _check("personalized-pagerank", "damping", damping, length, tolerance)
    discounts = (1 - damping) * damping ** np.arange(1, length + 1)
    return lambda pairs: (walks_between(graph, pairs, length, tolerance)[1] * discounts).sum(axis=1)


def _check(method: str, name: str, discount: float, length: int, tolerance: float) -> None:
    require(
        0 < discount < 1 and 2 <= length <= MAX_LENGTH and tolerance >= 0,
        f"{method} needs {name} between 0 and 1, a length from 2 to {MAX_LENGTH} and a tolerance of at least 0.",
    )
