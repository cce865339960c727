"""A graph with a quantity on its nodes, for regression."""

import numpy as np

from graphduel.core.arrays import standardise
from graphduel.core.settings import require
from graphduel.datasets import limits
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.declare import dataset
from graphduel.datasets.generators.block_models import sbm

INSIDE, ACROSS = 0.02, 0.0005


@dataset
def spillover(
    seed: int,
    *,
    n: int = 1000,
    k: int = 8,
    degree: float = 8.0,
    features: int = 6,
    own: float = 1.0,
    neighbours: float = 1.0,
    blocks: float = 1.0,
    noise: float = 0.5,
) -> Dataset:
    """A quantity that adds up a node's own features, its neighbours' mean features, its block and noise.

    Each of the four has unit variance, times the square of its setting.
    """
    require(features >= 1, f"spillover:features must be at least 1, not {features}.")
    limits.FEATURE_CELLS.check(n * features, "spillover")
    drawn = sbm(seed, n=n, k=k, p=INSIDE, r=ACROSS, degree=degree, balanced=True)
    graph, rng = drawn.graph, np.random.default_rng([seed, 1])
    points = rng.standard_normal((n, features))
    direct, indirect = rng.standard_normal((2, features)) @ points.T
    spilled = graph.adjacency @ indirect / np.maximum(graph.degrees, 1)
    terms = np.column_stack([direct, spilled, rng.standard_normal(k)[drawn.labels], rng.standard_normal(n)])
    values = standardise(terms) @ [own, neighbours, blocks, noise]
    return Dataset(graph, features=points, values=values, title="Block model with a quantity")
