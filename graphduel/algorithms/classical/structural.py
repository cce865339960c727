"""Embeddings that describe a node's position, for finding roles."""

from typing import Literal

import numpy as np

from graphduel.algorithms.declare import embedding
from graphduel.algorithms.ops.centralities import centralities
from graphduel.algorithms.ops.graphlets import orbits, study_counts
from graphduel.core.arrays import Array
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


@embedding(max_edges=3_000_000)
def centrality_roles(graph: Graph, seed: int, record: Record) -> Array:
    """Degree, closeness, betweenness, eigenvector centrality, PageRank and the clustering coefficient."""
    return centralities(graph, seed, record)


@embedding(
    max_edges=10_000_000,
    source="Pržulj, Biological network comparison using graphlet degree distribution, 2007",
)
def graphlet_roles(graph: Graph, *, counts: Literal["orbits", "study"] = "orbits", log: bool = True) -> Array:
    """The exact counts of a node's 15 graphlet orbits, on a log scale."""
    counted = orbits(graph) if counts == "orbits" else study_counts(graph)
    return np.log1p(counted) if log else counted.astype(np.float64)
