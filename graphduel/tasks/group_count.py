"""How many communities a graph has, estimated without labels for every method that needs to know."""

import numpy as np
from scipy import sparse

from graphduel.core.communities import raise_modularity
from graphduel.core.eigen import leading_eigenpairs
from graphduel.core.sharing import shared
from graphduel.datasets.graph import Graph

MAX_GROUPS = 64
MIN_SHARE = 0.005
"""Of the edges' ends. A smaller community is a fragment."""
FIRST_EIGENVALUES = 8
TOLERANCE = 0.01


@shared
def estimate_group_count(graph: Graph) -> int:
    """Leiden's number of communities, but no more than stand out from noise, and at least two.

    Modularity alone finds a dozen groups even in a random graph. The test for noise sees no weights, so it is
    left out where they may carry the structure.
    """
    groups = raise_modularity(graph.adjacency, np.random.default_rng(0))
    volumes = np.bincount(groups, graph.adjacency.sum(axis=1))
    # Where even the usual community is that small, they are not fragments.
    least = min(MIN_SHARE * volumes.sum(), np.average(volumes, weights=volumes) / 2)
    most = min(int((volumes >= least).sum()), MAX_GROUPS)
    return max(most if graph.is_weighted or most <= 2 else _detectable_groups(graph, most), 2)


def _detectable_groups(graph: Graph, most: int) -> int:
    """The negative eigenvalues of the Bethe Hessian (r² − 1)I − rA + D, up to `most` (Saade and others, 2014).

    They are as many as the eigenvalues above one of rSAS, with S = (D + (r² − 1)I)^-½, which converge sooner.
    """
    degrees = graph.degrees.astype(np.float64)
    r_squared = degrees @ degrees / degrees.sum() - 1
    if r_squared <= 1:  # paths and cycles, on which the test is undefined
        return most
    scale = sparse.diags_array((degrees + r_squared - 1) ** -0.5)
    operator = np.sqrt(r_squared) * (scale @ graph.adjacency @ scale)
    rng, count = np.random.default_rng(0), min(FIRST_EIGENVALUES, most)
    while True:
        found = int((leading_eigenpairs(operator, count, rng, tolerance=TOLERANCE)[0] > 1).sum())
        if found < count or count == most:
            return found
        count = min(4 * count, most)
