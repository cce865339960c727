"""What the two nodes of a pair have in common. Edge weights are ignored."""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel
from graphduel.datasets.graph import Graph

COMMON_NEIGHBORS, JACCARD, ADAMIC_ADAR, RESOURCE_ALLOCATION, PREFERENTIAL_ATTACHMENT = range(5)


def heuristics(graph: Graph, pairs: Array) -> Array:
    """The five link heuristics of each pair: m × 5, in the order of the constants above."""
    degrees = np.maximum(graph.degrees, 2)
    rarity = np.column_stack([1 / np.log(degrees), 1 / degrees])
    ends = checked_pairs(pairs, graph.n_nodes)
    scores = np.zeros((len(ends), 5))
    _heuristics(graph.adjacency.indptr, graph.adjacency.indices, rarity, ends, scores)
    return scores


def triangles(graph: Graph) -> Array:
    """How many each node is in."""
    edges = graph.edges()
    on_edge = heuristics(graph, edges)[:, COMMON_NEIGHBORS]
    return np.bincount(edges.ravel(), on_edge.repeat(2), graph.n_nodes) / 2


def common_neighbour_matrix(graph: Graph, pairs: Array) -> sparse.csr_array:
    """An m × n matrix with a one for each common neighbour of each pair."""
    counts = heuristics(graph, pairs)[:, COMMON_NEIGHBORS].astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(counts)])
    common = _list_common(
        graph.adjacency.indptr, graph.adjacency.indices, checked_pairs(pairs, graph.n_nodes), starts
    )
    return sparse.csr_array((np.ones(len(common), np.float32), common, starts), (len(pairs), graph.n_nodes))


def row_dots(left: Array, right: Array, pairs: Array) -> Array:
    """For each pair (u, v), the dot product of `left[u]` and `right[v]`, with no copy of the rows."""
    return unchecked_row_dots(left, right, *checked_pairs(pairs, len(left)).T).astype(np.float64)


def checked_pairs(pairs: Array, n_nodes: int) -> Array:
    """Numba does not check its indices."""
    ends = np.ascontiguousarray(pairs, dtype=np.int64).reshape(-1, 2)
    if len(ends) and not 0 <= ends.min() <= ends.max() < n_nodes:
        raise IndexError(f"Pairs must be of nodes 0 to {n_nodes - 1}.")
    return ends


@kernel(fastmath={"reassoc", "contract", "nsz"})
def unchecked_row_dots(left: Array, right: Array, first: Array, second: Array) -> Array:
    dots = np.empty(len(first), left.dtype)
    for pair in range(len(first)):
        u, v, dot = left[first[pair]], right[second[pair]], np.float32(0)
        for j in range(len(u)):
            dot += u[j] * v[j]
        dots[pair] = dot
    return dots


@kernel
def _may_share(indptr: Array, indices: Array, pairs: Array) -> Array:
    """The rows of the pairs whose neighbours, folded into 256 bits, overlap. In a sparse graph, few do."""
    folded = np.zeros((len(indptr) - 1, 4), np.uint64)
    for node in range(len(folded)):
        for entry in range(np.uint32(indptr[node]), np.uint32(indptr[node + 1])):
            w = np.uint32(indices[entry])
            folded[node, w & 3] |= np.uint64(1) << np.uint64(w >> 2 & 63)
    rows, count = np.empty(len(pairs), np.uint32), np.uint64(0)
    for row in range(len(pairs)):
        u, v, overlap = np.uint32(pairs[row, 0]), np.uint32(pairs[row, 1]), np.uint64(0)
        for word in range(4):
            overlap |= folded[u, word] & folded[v, word]
        rows[count] = row
        count += np.uint64(overlap != 0)
    return rows[:count]


@kernel
def _by_larger_end(indptr: Array, pairs: Array, rows: Array) -> tuple[Array, Array, Array]:
    """A counting sort of these rows by the end of higher degree: each node's start, the rows, the other ends."""
    larger = np.empty_like(rows)
    starts = np.zeros(len(indptr) + 1, np.uint32)
    for i, row in enumerate(rows):
        u, v = np.uint32(pairs[row, 0]), np.uint32(pairs[row, 1])
        larger[i] = u if indptr[u + 1] - indptr[u] >= indptr[v + 1] - indptr[v] else v
        starts[larger[i] + 2] += 1
    for node in range(1, len(starts)):
        starts[node] += starts[node - 1]
    ordered, others = np.empty_like(rows), np.empty_like(rows)
    for i, row in enumerate(rows):
        place = starts[larger[i] + 1]
        ordered[place], others[place] = row, pairs[row, 0] + pairs[row, 1] - larger[i]
        starts[larger[i] + 1] += 1
    return starts, ordered, others


@kernel
def _heuristics(indptr: Array, indices: Array, rarity: Array, pairs: Array, scores: Array) -> None:
    """A hub's neighbours are marked once for all its pairs, so a pair costs the degree of its smaller end."""
    n, degrees = len(indptr) - 1, np.diff(indptr).astype(np.float64)
    for row in range(len(pairs)):
        scores[row, PREFERENTIAL_ATTACHMENT] = (
            degrees[np.uint32(pairs[row, 0])] * degrees[np.uint32(pairs[row, 1])]
        )
    starts, rows, others = _by_larger_end(indptr, pairs, _may_share(indptr, indices, pairs))
    marked, found = np.zeros(n, np.uint8), np.empty(n, np.uint32)
    for u in range(n):
        if starts[u] == starts[u + 1]:
            continue
        for entry in range(indptr[u], indptr[u + 1]):
            marked[indices[entry]] = 1
        for place in range(starts[u], starts[u + 1]):
            row, v = rows[place], others[place]
            common = np.uint64(0)
            for entry in range(np.uint32(indptr[v]), np.uint32(indptr[v + 1])):
                w = np.uint32(indices[entry])
                found[common] = w
                common += marked[w]
            if not common:
                continue
            adamic_adar = resource_allocation = 0.0
            for i in range(common):
                adamic_adar += rarity[found[i], 0]
                resource_allocation += rarity[found[i], 1]
            scores[row, COMMON_NEIGHBORS] = common
            scores[row, JACCARD] = common / (degrees[u] + degrees[v] - common)
            scores[row, ADAMIC_ADAR] = adamic_adar
            scores[row, RESOURCE_ALLOCATION] = resource_allocation
        for entry in range(indptr[u], indptr[u + 1]):
            marked[indices[entry]] = 0


@kernel
def _list_common(indptr: Array, indices: Array, pairs: Array, starts: Array) -> Array:
    common = np.empty(starts[-1], np.int64)
    for row in range(len(pairs)):
        u, v = pairs[row, 0], pairs[row, 1]
        few, many = indices[indptr[u] : indptr[u + 1]], indices[indptr[v] : indptr[v + 1]]
        if len(few) > len(many):
            few, many = many, few
        place = starts[row]
        for w in few:
            if place == starts[row + 1]:  # which also keeps the search below within `many`
                break
            if many[np.searchsorted(many, w)] == w:
                common[place] = w
                place += 1
    return common
