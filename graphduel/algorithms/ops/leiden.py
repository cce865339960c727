"""igraph's Leiden, as a step of other methods."""

import random
from typing import TYPE_CHECKING

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

if TYPE_CHECKING:
    import igraph


def seeded_network(graph: Graph, seed: int) -> "igraph.Graph":
    """igraph draws from Python's own generator."""
    random.seed(seed)
    return graph.to_igraph()


def leiden_groups(network: "igraph.Graph", resolution: float = 1.0, iterations: int = 2) -> Array:
    found = network.community_leiden(
        "modularity", weight_attribute(network), resolution=resolution, n_iterations=iterations
    )
    return np.array(found.membership)


def weight_attribute(network: "igraph.Graph") -> str | None:
    return "weight" if network.is_weighted() else None
