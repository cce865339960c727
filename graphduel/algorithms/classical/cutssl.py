"""CutSSL: a minimum cut with fixed class sizes, relaxed and solved by ADMM.

Over the unlabelled nodes it minimises ½ tr Xᵀ(L − sD)X − tr XᵀB, where the rows of X ≥ 0 sum to one, its
columns sum to the class sizes, and B counts labelled neighbours. At s = 0 this is convex; s > 0 pushes each
row towards a single class.
"""

import numpy as np
from scipy import sparse

from graphduel.algorithms.declare import classifier
from graphduel.algorithms.ops.kernels.balanced import solve_keeping_sums
from graphduel.algorithms.ops.propagation import one_hot
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

CONVEX_STEPS = 100
SETTLED = 1e-3
DIVERGED = 1e3
RIDGE = 0.01


@classifier(
    max_edges=500_000,
    source="Holtz and others, Continuous partitioning for graph-based semi-supervised learning, 2024",
    space={"s": (0.0, 0.3)},
)
def cutssl(graph: Graph, labels: Array, k: int, record: Record, *, s: float = 0.1, steps: int = 400) -> Array:
    """The smallest cut that agrees with the training labels and keeps their class proportions."""
    require(0 <= s < 1 and steps >= 0, "cutssl needs s from 0 to below 1, and steps of at least 0.")
    free = np.flatnonzero(labels < 0)
    targets = one_hot(labels, k)
    if not len(free):
        return targets
    rows = graph.unweighted().adjacency[free]
    degrees = sparse.diags_array(graph.degrees[free], dtype=float)
    laplacian = sparse.csr_array(degrees - rows[:, free])
    pull = rows @ targets

    memberships = np.tile(targets.sum(axis=0) / targets.sum(), (len(free), 1))
    # Without the ridge, a component that has no label would soak up every class's surplus at no cost.
    solve_keeping_sums(laplacian + RIDGE * sparse.eye_array(len(free)), pull, memberships, 100, 1e-6)
    for push, limit in ((0.0, CONVEX_STEPS), (s, steps)):
        stage = _admm(laplacian - push * degrees, pull, memberships, limit)
        if stage is None:
            record.note(f"The stage at s = {push:g} diverged, so the stage before it gave the answer.")
            break
        memberships = stage
    shares = memberships.clip(min=0)
    targets[free] = shares / shares.sum(axis=1, keepdims=True)
    return targets


def _admm(cost: sparse.csr_array, pull: Array, start: Array, steps: int) -> Array | None:
    """X keeps the sums and V the signs, while the multipliers draw them together. None if they diverge."""
    system = sparse.csr_array(cost + sparse.eye_array(len(start)))
    x, v, multipliers = start.copy(), np.maximum(start, 0), np.zeros_like(start)
    for _ in range(steps):
        has_minimum = solve_keeping_sums(system, v + pull - multipliers, x, 200, 1e-4)
        previous, v = v, np.maximum(x + multipliers, 0)
        gap = x - v
        multipliers += gap
        if not has_minimum or np.abs(gap).max() > DIVERGED:
            return None
        if max(np.abs(gap).max(), np.abs(v - previous).max()) < SETTLED:
            break
    return x
