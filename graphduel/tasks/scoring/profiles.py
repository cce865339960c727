"""Structural measures that describe a role, the same whichever method found it."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph


def structural_profile(graph: Graph, sample: Array) -> dict[str, Array]:
    """Measures of the sampled nodes, each in time about linear in the edges."""
    plain = graph.unweighted()
    network, degrees, nodes = plain.to_igraph(), graph.degrees, sample.tolist()
    return {
        "degree": degrees[sample],
        "neighbour degree": (plain.adjacency @ degrees / np.maximum(degrees, 1))[sample],
        "clustering": np.array(network.transitivity_local_undirected(nodes, mode="zero")),
        "core number": np.array(network.coreness())[sample],
        "PageRank": np.array(network.pagerank(nodes)),
    }
