"""The degree-corrected stochastic block model: how well it explains a partition, and how it would mend one."""

import numpy as np
from scipy import special

from graphduel.algorithms.ops.propagation import one_hot
from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

STEPS = 10


def block_likelihood(graph: Graph, groups: Array, k: int) -> float:
    """The mutual information between the groups at an edge's two ends: its likelihood for each edge."""
    members = one_hot(groups, k)
    joint = members.T @ (graph.adjacency @ members) / graph.adjacency.sum()
    return float(special.rel_entr(joint, np.outer(joint.sum(axis=0), joint.sum(axis=1))).sum())


def refine(graph: Graph, groups: Array, k: int) -> Array:
    """Mean-field steps, each half the way: fit the blocks' affinities, then each node's chance of each block."""
    # In units of the mean weight, as the model counts edges.
    adjacency = graph.adjacency / graph.adjacency.data.mean()
    degrees, chances = adjacency.sum(axis=1), one_hot(groups, k)
    for _ in range(STEPS):
        neighbours = adjacency @ chances
        between = chances.T @ neighbours
        volumes = between.sum(axis=1) / degrees.sum()
        affinity = (between + 1) / (np.outer(volumes, volumes) * degrees.sum() + 1)
        fit = neighbours @ np.log(affinity) - np.outer(degrees, affinity @ volumes)
        chances = (chances + special.softmax(fit + np.log(chances.mean(axis=0) + 1e-9), axis=1)) / 2
    return chances.argmax(axis=1)
