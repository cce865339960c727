"""The small subgraphs that cannot be counted from degrees alone. None of the counts is induced.

Nodes must be numbered by rising degree. Each subgraph is then found once, and no hub's neighbours are paired.
"""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel


@kernel
def triangles_and_cliques(indptr: Array, higher: Array) -> tuple[Array, Array]:
    """From the upper triangle of the adjacency matrix: each edge's triangles, and each node's 4-cliques."""
    n = len(indptr) - 1
    triangles, cliques = np.zeros(len(higher), np.int64), np.zeros(n, np.int64)
    widest = np.diff(indptr).max()
    slot = np.full(n, -1, np.int32)
    # Among the higher neighbours of u, the edges as rows of bits, and as a list.
    bits = np.zeros((widest, widest // 64 + 1), np.uint64)
    links = np.empty((widest * widest // 2 + 1, 2), np.uint32)
    for u in range(n):
        first, count = indptr[u], indptr[u + 1] - indptr[u]
        words, found = count // 64 + 1, 0
        for i in range(count):
            slot[higher[first + i]] = i
            bits[i, :words] = 0
        for i in range(count):
            v = higher[first + i]
            for vw in range(np.uint32(indptr[v]), np.uint32(indptr[v + 1])):
                j = slot[np.uint32(higher[vw])]
                if j >= 0:
                    triangles[first + i] += 1
                    triangles[first + j] += 1
                    triangles[vw] += 1
                    bits[i, j >> 6] |= np.uint64(1) << np.uint64(j & 63)
                    bits[j, i >> 6] |= np.uint64(1) << np.uint64(i & 63)
                    links[found, 0], links[found, 1] = i, j
                    found += 1
        # A triangle among them is a 4-clique. It is met once for each of its three edges.
        for link in range(found):
            i, j, shared = links[link, 0], links[link, 1], 0
            for word in range(words):
                shared += _count_ones(bits[i, word] & bits[j, word])
            cliques[u] += 2 * shared
            cliques[higher[first + i]] += 3 * shared
            cliques[higher[first + j]] += 3 * shared
        for i in range(count):
            slot[higher[first + i]] = -1
    return triangles, cliques // 6


@kernel
def diamond_tips(indptr: Array, higher: Array, triangles: Array) -> Array:
    """For each node, summed over its triangles: the other triangles on the opposite edge."""
    n = len(indptr) - 1
    tips, edge_to = np.zeros(n, np.int64), np.full(n, -1, np.int32)
    for u in range(n):
        for uv in range(indptr[u], indptr[u + 1]):
            edge_to[higher[uv]] = uv
        for uv in range(indptr[u], indptr[u + 1]):
            v = higher[uv]
            for vw in range(np.uint32(indptr[v]), np.uint32(indptr[v + 1] if triangles[uv] else 0)):
                w = np.uint32(higher[vw])
                if edge_to[w] >= 0:
                    tips[u] += triangles[vw] - 1
                    tips[v] += triangles[edge_to[w]] - 1
                    tips[w] += triangles[uv] - 1
        for uv in range(indptr[u], indptr[u + 1]):
            edge_to[higher[uv]] = -1
    return tips


@kernel
def four_cycles(indptr: Array, indices: Array) -> Array:
    """The 4-cycles through each node, each found from its highest node as two paths top - middle - far."""
    n = len(indptr) - 1
    cycles, paths = np.zeros(n, np.int64), np.zeros(n, np.int32)
    reached = np.empty(n + 1, np.uint32)
    below_top = indptr[:-1].astype(np.uint32)
    for top in range(n):
        middles = indices[indptr[top] : indptr[top + 1]]
        middles = middles[: np.searchsorted(middles, top)]
        count = np.uint64(0)
        for middle in middles:
            for entry in range(np.uint32(indptr[middle]), below_top[middle]):
                far = np.uint32(indices[entry])
                reached[count] = far
                count += np.uint64(paths[far] == 0)
                paths[far] += 1
        for middle in middles:
            through = 0
            for entry in range(np.uint32(indptr[middle]), below_top[middle]):
                through += paths[np.uint32(indices[entry])] - 1
            cycles[middle] += through
        for i in range(count):
            far = reached[i]
            closed = np.int64(paths[far]) * (paths[far] - 1) // 2
            cycles[top] += closed
            cycles[far] += closed
            paths[far] = 0
        for entry in range(indptr[top], indptr[top + 1]):
            below_top[indices[entry]] += 1
    return cycles


@kernel(inline="always")
def _count_ones(word: np.uint64) -> int:
    """LLVM turns this loop into the processor's own instruction."""
    ones = 0
    while word:
        word &= word - np.uint64(1)
        ones += 1
    return ones
