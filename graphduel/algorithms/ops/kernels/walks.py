"""Walks between the two nodes of a pair, by length. Weights are ignored."""

import numpy as np

from graphduel.algorithms.ops.kernels.pairs import checked_pairs
from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel
from graphduel.datasets.graph import Graph


def walks_between(graph: Graph, pairs: Array, length: int, tolerance: float) -> tuple[Array, Array]:
    """Two m × length arrays: the walks of 1, 2, ... steps, and the chance of one from either end to the other.

    Walks spread from the end of lower degree, and their last step is taken back from the other end. After the
    first step they stop at nodes from which a random walk would take each edge with a chance below `tolerance`,
    so that a step costs at most 1 / tolerance.
    """
    ends, degrees = np.sort(checked_pairs(pairs, graph.n_nodes), axis=1), graph.degrees
    ends = np.where(degrees[ends[:, :1]] <= degrees[ends[:, 1:]], ends, ends[:, ::-1])
    rows = graph.adjacency
    counts, chances = _walks(rows.indptr, rows.indices, ends, np.argsort(ends[:, 0]), length, tolerance)
    # A walk and its reverse differ in chance only by the degrees of their ends.
    return counts, chances * (1 + degrees[ends[:, :1]] / np.maximum(degrees[ends[:, 1:]], 1))


@kernel
def _walks(
    indptr: Array, indices: Array, ends: Array, order: Array, length: int, tolerance: float
) -> tuple[Array, Array]:
    n = len(indptr) - 1
    counts, chances = np.zeros((len(ends), length)), np.zeros((len(ends), length))
    # For each node, the walks that end there, and the chance of leaving it along any one edge.
    now, ahead = np.zeros((n, 2)), np.zeros((n, 2))
    front, next_front = np.empty(n + 1, np.uint32), np.empty(n + 1, np.uint32)
    shares = 1 / np.maximum(np.diff(indptr), 1)
    first = 0
    while first < len(order):
        source, last = ends[order[first], 0], first
        while last < len(order) and ends[order[last], 0] == source:
            last += 1
        front[0], size = source, np.uint64(1)
        now[source, 0], now[source, 1] = 1.0, shares[source]
        for step in range(length):
            for row in order[first:last]:
                target, count, chance = ends[row, 1], 0.0, 0.0
                for entry in range(np.uint32(indptr[target]), np.uint32(indptr[target + 1])):
                    node = np.uint32(indices[entry])
                    count += now[node, 0]
                    chance += now[node, 1]
                counts[row, step], chances[row, step] = count, chance
            next_size = np.uint64(0)
            for i in range(size):
                node = front[i]
                count, chance = now[node, 0], now[node, 1]
                now[node, 0] = now[node, 1] = 0.0
                if step == length - 1 or (step > 0 and chance < tolerance):
                    continue
                for entry in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
                    neighbour = np.uint32(indices[entry])
                    next_front[next_size] = neighbour
                    next_size += np.uint64(ahead[neighbour, 0] == 0)
                    ahead[neighbour, 0] += count
                    ahead[neighbour, 1] += chance * shares[neighbour]
            now, ahead, front, next_front, size = ahead, now, next_front, front, next_size
        first = last
    return counts, chances
