"""Pairs of nodes that are not edges: drawn uniformly, or around given nodes. Algorithms may use these too."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel
from graphduel.datasets.graph import Graph

MAX_HOPS = 4
MAX_FOLLOWED = 2000
"""A walk follows an even sample of a larger hub's edges, each of which carries next to no mass."""


def is_edge(graph: Graph, pairs: Array) -> Array:
    ends = np.ascontiguousarray(pairs, dtype=np.int64)
    return _is_edge(graph.adjacency.indptr, graph.adjacency.indices, ends)


@kernel
def _is_edge(indptr: Array, indices: Array, pairs: Array) -> Array:
    found = np.empty(len(pairs), dtype=np.bool_)
    for row in range(len(pairs)):
        neighbours = indices[indptr[pairs[row, 0]] : indptr[pairs[row, 0] + 1]]
        place = np.searchsorted(neighbours, pairs[row, 1])
        found[row] = place < len(neighbours) and neighbours[place] == pairs[row, 1]
    return found


def scorable_nodes(training: Graph, unseen: bool = False) -> Array:
    """A mask of the nodes that a scored pair may have as ends: those with a training edge, or with `unseen` all.

    A node from an edge list that has no training edge must own a held-out one, which gives that link away.
    """
    return (training.degrees > 0) | unseen


def sample_non_edges(
    graph: Graph, count: int, rng: np.random.Generator, among: Array | None = None, n_first: int = 0
) -> Array:
    """Distinct non-edges, uniform and in random order, lower end first. All of them, if there are no more.

    `among` is a mask of the nodes that may be their ends. With `n_first`, one end is below that and one is not.
    """
    among = np.ones(graph.n_nodes, dtype=bool) if among is None else among
    nodes, n = np.flatnonzero(among), graph.n_nodes
    kinds = np.split(nodes, [np.searchsorted(nodes, n_first)])
    possible = len(kinds[0]) * len(kinds[1]) if n_first else len(nodes) * (len(nodes) - 1) // 2
    if count + _neighbours_among(graph, among)[among].sum() // 2 > possible // 2:
        # Most draws would be rejected, and listing all pairs costs no more than twice the input and output.
        if n_first:
            pairs = np.stack(np.meshgrid(*kinds), axis=-1).reshape(-1, 2)
        else:
            pairs = nodes[np.column_stack(np.triu_indices(len(nodes), 1))]
        return rng.permutation(pairs[~is_edge(graph, pairs)])[:count]
    found = np.empty((0, 2), dtype=np.int64)
    while len(found) < count:
        size = int(1.3 * (count - len(found))) + 16
        if n_first:
            drawn = np.column_stack([rng.choice(kind, size) for kind in kinds])
        else:
            drawn = np.sort(rng.choice(nodes, size=(size, 2)), axis=1)
        found = np.concatenate([found, drawn[(drawn[:, 0] != drawn[:, 1]) & ~is_edge(graph, drawn)]])
        found = found[np.sort(np.unique(found[:, 0] * n + found[:, 1], return_index=True)[1])]
    return found[:count]


def _neighbours_among(graph: Graph, among: Array) -> Array:
    """For each node, how many of its neighbours the mask holds."""
    return graph.degrees - np.bincount(graph.adjacency[~among].indices, minlength=graph.n_nodes)


def partners(
    blocked: Graph,
    nodes: Array,
    count: int,
    rng: np.random.Generator,
    near: Graph | None = None,
    among: Array | None = None,
) -> Array:
    """For each node, a row of `count` distinct others of the mask `among` that are not its neighbours in `blocked`.

    They are uniform or, given `near`, the closest in that graph: fewest hops first, then by the chance that a
    walk gets there, which at two hops is the order of resource allocation. A row is padded with -1.
    """
    rows, walked = blocked.adjacency, (near or blocked).adjacency
    hops = MAX_HOPS if near else 0
    starts = np.ascontiguousarray(nodes, dtype=np.int64)
    seed = int(rng.integers(2**32))
    among = np.ones(blocked.n_nodes, dtype=bool) if among is None else among
    free = (among.sum() - among - _neighbours_among(blocked, among))[starts]
    return _partners(
        rows.indptr, rows.indices, walked.indptr, walked.indices, starts, among, free, count, hops, seed
    )


@kernel
def _partners(
    indptr: Array,
    indices: Array,
    near_indptr: Array,
    near_indices: Array,
    nodes: Array,
    among: Array,
    free: Array,
    count: int,
    hops: int,
    seed: int,
) -> Array:
    np.random.seed(seed)
    n, candidates = len(indptr) - 1, np.flatnonzero(among)
    chosen = np.full((len(nodes), count), -1, dtype=np.int64)
    # These hold the row that last marked a node, so that they never need clearing.
    taken, reached = np.full(n, -1), np.full(n, -1)
    mass, queue = np.zeros(n), np.empty(n, dtype=np.int64)
    for row, node in enumerate(nodes):
        taken[node] = row
        for neighbour in indices[indptr[node] : indptr[node + 1]]:
            taken[neighbour] = row
        wanted = min(count, free[row])
        filled, start, end = 0, 0, 1
        queue[0], reached[node], mass[node] = node, row, 1.0
        for _ in range(hops):
            if filled == wanted:
                break
            start, end = end, _spread(near_indptr, near_indices, queue, start, end, mass, reached, row)
            found = queue[start:end]
            filled = _take_heaviest(found[among[found]], mass, taken, row, chosen[row], filled, wanted)
        while filled < wanted:
            other = candidates[np.random.randint(len(candidates))]
            if taken[other] != row:
                taken[other], chosen[row, filled] = row, other
                filled += 1
    return chosen


@kernel
def _spread(
    indptr: Array, indices: Array, queue: Array, start: int, end: int, mass: Array, reached: Array, row: int
) -> int:
    """Pass the mass of `queue[start:end]` one hop on, append the nodes first reached, and return the new end."""
    tail = end
    for node in queue[start:end]:
        degree = indptr[node + 1] - indptr[node]
        share, step = mass[node] / max(degree, 1), degree // MAX_FOLLOWED + 1
        for neighbour in indices[indptr[node] + row % step : indptr[node + 1] : step]:
            if reached[neighbour] != row:
                # Mass is negative while it gathers, which tells this hop's nodes from earlier ones.
                reached[neighbour], mass[neighbour], queue[tail] = row, -share, neighbour
                tail += 1
            elif mass[neighbour] < 0:
                mass[neighbour] -= share
    for node in queue[end:tail]:
        # A jitter far below any real difference breaks ties, which would otherwise follow node numbers.
        mass[node] *= -1 - 1e-9 * np.random.random()
    return tail


@kernel
def _take_heaviest(
    candidates: Array, mass: Array, taken: Array, row: int, best: Array, filled: int, wanted: int
) -> int:
    """Fill `best[filled:wanted]` with the free candidates of most mass, heaviest first. Return the new fill."""
    first = filled
    for node in candidates:
        if taken[node] == row or (filled == wanted and mass[node] <= mass[best[filled - 1]]):
            continue
        filled = min(filled + 1, wanted)
        place = filled - 1
        while place > first and mass[best[place - 1]] < mass[node]:
            best[place] = best[place - 1]
            place -= 1
        best[place] = node
    for node in best[first:filled]:
        taken[node] = row
    return filled
