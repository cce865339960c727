"""Shortest paths from chosen sources, by Brandes' algorithm."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel
from graphduel.datasets.graph import Graph

MAX_PATHS = 1e290
"""Where path counts stop growing: on a large grid they would overflow."""


def path_sums(graph: Graph, sources: Array) -> tuple[Array, Array]:
    """For each node, summed over the sources that reach it: its distance, and the paths that it lies on."""
    return _path_sums(graph.adjacency.indptr, graph.adjacency.indices, sources)


@kernel
def _path_sums(indptr: Array, indices: Array, sources: Array) -> tuple[Array, Array]:
    n = len(indptr) - 1
    farness, betweenness = np.zeros(n), np.zeros(n)
    depth, queue = np.full(n, -1, np.int32), np.empty(n, np.uint32)
    paths, dependency = np.zeros(n), np.zeros(n)
    # The edges that lie on shortest paths, in the order found, so that the way back visits no others.
    parents, children = np.empty(len(indices) // 2, np.uint32), np.empty(len(indices) // 2, np.uint32)
    for source in sources:
        queue[0], depth[source], paths[source] = source, 0, 1.0
        head, reached, steps = 0, 1, 0
        while head < reached:
            v = queue[head]
            head += 1
            below, through = depth[v] + 1, min(paths[v], MAX_PATHS)
            for entry in range(np.uint32(indptr[v]), np.uint32(indptr[v + 1])):
                w = np.uint32(indices[entry])
                if depth[w] < 0:
                    depth[w], queue[reached] = below, w
                    reached += 1
                if depth[w] == below:
                    paths[w] += through
                    parents[steps], children[steps] = v, w
                    steps += 1
        for step in range(steps - 1, -1, -1):
            v, w = parents[step], children[step]
            dependency[v] += min(paths[v], MAX_PATHS) / paths[w] * (1 + dependency[w])
        dependency[source] = 0
        for v in queue[:reached]:
            farness[v] += depth[v]
            betweenness[v] += dependency[v]
            depth[v], paths[v], dependency[v] = -1, 0.0, 0.0
    return farness, betweenness
