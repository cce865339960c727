"""Leiden, Louvain and label propagation, each on a queue of the nodes whose neighbours have moved.

They are in `core` because the community task counts groups with Leiden.
"""

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel

BLOCKS = 2048
"""Nodes are visited in this many runs, in random order, so that the edges are mostly read in sequence."""
REDRAWS = 10
"""How often a node between equally heavy labels draws again. Small groups merge only through such draws."""
LEAST_GAIN = 1e-9
"""As a share of a node's strength. Rounding could otherwise move a node to and fro for ever."""


def raise_modularity(
    adjacency: sparse.csr_array,
    rng: np.random.Generator,
    resolution: float = 1.0,
    iterations: int = 2,
    refine: bool = True,
) -> Array:
    """Leiden's groups or, without `refine`, Louvain's. Each iteration starts from the groups of the one before."""
    strengths, whole = adjacency.sum(axis=1, dtype=np.float64), _arrays(adjacency)
    penalty, groups = resolution / (strengths.sum() or 1), np.arange(len(strengths), dtype=np.uint32)
    for _ in range(iterations):
        level, sizes, merged_into = whole, strengths, np.arange(len(strengths), dtype=np.uint32)
        while True:
            order = _light_nodes_first(sizes, rng)
            _move_nodes(*level, sizes, penalty, order, groups)
            parts = _refine(*level, sizes, penalty, order, groups) if refine else groups
            parts, first_members = _renumbered(parts)
            merged_into = parts[merged_into]
            if len(first_members) == len(sizes):
                break
            level, sizes = _aggregate(*level, parts, len(first_members)), np.bincount(parts, sizes)
            groups = _renumbered(groups[first_members])[0]
        groups = merged_into
    return groups.astype(np.int64)


def propagate_labels(adjacency: sparse.csr_array, rng: np.random.Generator) -> Array:
    """Ends when every node has a heaviest label of its neighbours (Traag and Šubelj, 2023)."""
    order = _visiting_order(adjacency.shape[0], rng)
    return _renumbered(_propagate(*_arrays(adjacency), order, rng))[0].astype(np.int64)


def _arrays(adjacency: sparse.csr_array) -> tuple[Array, Array, Array]:
    """Unsigned, since Numba tests a signed index for wrapping around at each use."""
    return (
        adjacency.indptr.astype(np.uint32),
        adjacency.indices.astype(np.uint32),
        adjacency.data.astype(np.float64),
    )


def _light_nodes_first(sizes: Array, rng: np.random.Generator) -> Array:
    """A hub that moves early pulls unrelated nodes together, which costs up to 0.01 of modularity."""
    order = _visiting_order(len(sizes), rng)
    bands = np.frexp(sizes / (sizes.mean() or 1))[1].astype(np.int16)
    return order[np.argsort(bands[order], kind="stable")]


def _visiting_order(n: int, rng: np.random.Generator) -> Array:
    length = n // BLOCKS + 1
    order = (rng.permutation(n // length + 1)[:, None] * length + rng.permutation(length)).ravel()
    return order[order < n].astype(np.uint32)


@kernel(inline="always")
def _weigh_groups(
    indptr: Array, indices: Array, weights: Array, node: int, groups: Array, links: Array, found: Array
) -> np.uint64:
    """Adds the node's weight to each group into `links`, lists those groups in `found`, and counts them."""
    count = np.uint64(0)
    for entry in range(indptr[node], indptr[node + 1]):
        group = groups[indices[entry]]
        found[count] = group
        count += np.uint64(links[group] == 0)
        links[group] += weights[entry]
    return count


@kernel(inline="always")
def _wake_neighbours(
    indptr: Array, indices: Array, node: int, groups: Array, queue: Array, is_queued: Array, end: np.uint64
) -> np.uint64:
    """Queues those outside the node's group. The queue is a ring, whose length is a power of two."""
    mask = np.uint64(len(queue) - 1)
    for entry in range(indptr[node], indptr[node + 1]):
        other = indices[entry]
        is_woken = (groups[other] != groups[node]) & (not is_queued[other])
        queue[end & mask] = other
        is_queued[other] |= is_woken
        end += np.uint64(is_woken)
    return end


@kernel
def _full_queue(order: Array) -> tuple[Array, Array]:
    queue = np.empty(2 ** (int(np.log2(len(order) + 1)) + 1), np.uint32)
    queue[: len(order)] = order
    return queue, np.ones(len(order), np.bool_)


@kernel
def _move_nodes(
    indptr: Array, indices: Array, weights: Array, sizes: Array, penalty: float, order: Array, groups: Array
) -> None:
    n = len(order)
    volumes, members = np.zeros(n), np.zeros(n, np.uint32)
    for node in range(n):
        volumes[groups[node]] += sizes[node]
        members[groups[node]] += 1
    unused = [np.uint32(group) for group in range(n) if not members[group]]
    links, found = np.zeros(n), np.empty(n + 1, np.uint32)
    (queue, is_queued), start, end = _full_queue(order), np.uint64(0), np.uint64(n)
    while start < end:
        node = queue[start & np.uint64(len(queue) - 1)]
        start += np.uint64(1)
        is_queued[node] = False
        own, cost = groups[node], penalty * sizes[node]
        count = _weigh_groups(indptr, indices, weights, node, groups, links, found)
        volumes[own] -= sizes[node]
        best, most = own, links[own] - cost * volumes[own] + LEAST_GAIN * sizes[node]
        for place in range(count):
            group = found[place]
            gain, links[group] = links[group] - cost * volumes[group], 0
            if gain > most:
                best, most = group, gain
        if most < 0 and members[own] > 1:
            best = unused.pop()
        volumes[best] += sizes[node]
        if best != own:
            groups[node] = best
            members[best] += 1
            members[own] -= 1
            if not members[own]:
                unused.append(own)
            end = _wake_neighbours(indptr, indices, node, groups, queue, is_queued, end)


@kernel
def _refine(
    indptr: Array, indices: Array, weights: Array, sizes: Array, penalty: float, order: Array, groups: Array
) -> Array:
    """Connected parts of the groups: each node that is still alone joins the part of its group that gains most."""
    n = len(order)
    parts, volumes, is_alone = np.arange(n).astype(np.uint32), sizes.copy(), np.ones(n, np.bool_)
    links, found = np.zeros(n), np.empty(n + 1, np.uint32)
    for node in order:
        if not is_alone[node]:
            continue
        best, most = node, 0.0
        for place in range(_weigh_groups(indptr, indices, weights, node, parts, links, found)):
            part = found[place]
            gain, links[part] = links[part] - penalty * sizes[node] * volumes[part], 0
            if gain > most and groups[part] == groups[node]:
                best, most = part, gain
        parts[node], is_alone[best] = best, best == node
        volumes[best] += sizes[node] * (best != node)
    return parts


@kernel
def _renumbered(groups: Array) -> tuple[Array, Array]:
    """From 0 in the order of their first members, and those members."""
    numbers, firsts = (
        np.full(groups.max() + 1 if len(groups) else 0, -1, np.int64),
        np.empty(len(groups), np.uint32),
    )
    renumbered, count = np.empty_like(groups), 0
    for node, group in enumerate(groups):
        if numbers[group] < 0:
            numbers[group], firsts[count] = count, node
            count += 1
        renumbered[node] = numbers[group]
    return renumbered, firsts[:count]


@kernel
def _aggregate(
    indptr: Array, indices: Array, weights: Array, parts: Array, n_parts: int
) -> tuple[Array, Array, Array]:
    """The graph of the parts, without loops."""
    last, previous = np.full(n_parts, -1, np.int32), np.empty(len(parts), np.int32)
    for node in range(len(parts) - 1, -1, -1):
        previous[node], last[parts[node]] = last[parts[node]], node
    starts, links = np.zeros(n_parts + 1, np.uint32), np.zeros(n_parts)
    others, totals = np.empty(len(indices) + 1, np.uint32), np.empty(len(indices))
    for part in range(n_parts):
        node, end = last[part], np.uint64(starts[part])
        links[part] = 1  # as if it were listed already
        while node >= 0:
            end += _weigh_groups(indptr, indices, weights, node, parts, links, others[end:])
            node = previous[node]
        for entry in range(starts[part], end):
            totals[entry], links[others[entry]] = links[others[entry]], 0
        starts[part + 1], links[part] = end, 0
    return starts, others[: starts[-1]], totals[: starts[-1]]


@kernel
def _propagate(
    indptr: Array, indices: Array, weights: Array, order: Array, rng: np.random.Generator
) -> Array:
    n = len(order)
    redraws = np.zeros(n, np.uint8)
    labels, links, found = np.arange(n).astype(np.uint32), np.zeros(n), np.empty(n + 1, np.uint32)
    (queue, is_queued), start, end = _full_queue(order), np.uint64(0), np.uint64(n)
    while start < end:
        node = queue[start & np.uint64(len(queue) - 1)]
        start += np.uint64(1)
        is_queued[node] = False
        most, ties = 0.0, np.uint64(0)
        for place in range(_weigh_groups(indptr, indices, weights, node, labels, links, found)):
            label = found[place]
            weight, links[label] = links[label], 0
            ties *= np.uint64(weight <= most)
            most = max(most, weight)
            found[ties] = label
            ties += np.uint64(weight == most)
        best = found[int(rng.random() * ties)]
        if ties and best != labels[node]:
            labels[node] = best
            end = _wake_neighbours(indptr, indices, node, labels, queue, is_queued, end)
        if ties > 1 and redraws[node] < REDRAWS:
            queue[end & np.uint64(len(queue) - 1)], is_queued[node] = node, True
            redraws[node] += 1
            end += np.uint64(1)
    return labels
