"""K-means for many short runs on few columns, where scikit-learn spends most of its time getting ready.

Points lie in blocks, column by column, so that vector instructions run across points and no sum is ever
reordered: every processor gives the same groups.
"""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel

BLOCK = 256
TOLERANCE = 1e-4


def kmeans(points: Array, k: int, rng: np.random.Generator, *, starts: int = 1, steps: int = 100) -> Array:
    """The tightest of `starts` runs of Lloyd's algorithm, each seeded by greedy k-means++."""
    rows = np.ascontiguousarray(points, dtype=np.float64)
    return _best_run(rows, rng.random((starts, k, 2 + int(np.log(k)))), steps)


@kernel
def _best_run(points: Array, draws: Array, steps: int) -> Array:
    n, width = points.shape
    blocks = np.zeros(((n + BLOCK - 1) // BLOCK, width, BLOCK), np.float32)
    sums, squares = np.zeros(width), np.zeros(width)
    for i in range(n):
        for j in range(width):
            blocks[i // BLOCK, j, i % BLOCK] = points[i, j]
            sums[j] += points[i, j]
            squares[j] += points[i, j] ** 2
    mean_variance = (squares / n - (sums / n) ** 2).mean()
    best, least = np.zeros(n, np.int32), np.inf
    for start in range(len(draws)):
        centres = _seed_centres(points, blocks, draws[start])
        groups, inertia = _lloyd(points, blocks, centres, steps, TOLERANCE * mean_variance)
        if inertia < least:
            best, least = groups, inertia
    return best.astype(np.int64)


@kernel(inline="always")
def _distances(blocks: Array, b: int, rows: Array, row: int, out: Array) -> None:
    """Squared distances from `rows[row]` to the points of block b."""
    width = blocks.shape[1]
    for i in range(BLOCK):
        out[i] = 0
    # Four columns at a time: `out` is read and written a quarter as often.
    for j in range(0, width - 3, 4):
        c0, c1 = np.float32(rows[row, j]), np.float32(rows[row, j + 1])
        c2, c3 = np.float32(rows[row, j + 2]), np.float32(rows[row, j + 3])
        for i in range(BLOCK):
            d0, d1 = blocks[b, j, i] - c0, blocks[b, j + 1, i] - c1
            d2, d3 = blocks[b, j + 2, i] - c2, blocks[b, j + 3, i] - c3
            out[i] += (d0 * d0 + d1 * d1) + (d2 * d2 + d3 * d3)
    for j in range(width - width % 4, width):
        c0 = np.float32(rows[row, j])
        for i in range(BLOCK):
            d0 = blocks[b, j, i] - c0
            out[i] += d0 * d0


@kernel
def _seed_centres(points: Array, blocks: Array, draws: Array) -> Array:
    """Each centre is the best of a few points drawn in proportion to their distance from the earlier ones."""
    n, (k, trials) = len(points), draws.shape
    centres = np.empty((k, points.shape[1]))
    nearest = np.zeros(len(blocks) * BLOCK, np.float32)
    nearest[:n] = np.inf
    tried, kept = np.empty_like(nearest), np.empty_like(nearest)
    distances, lanes = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)
    cumulative = np.arange(1.0, n + 1)
    for c in range(k):
        least = np.inf
        for trial in range(trials if c else 1):
            candidate = min(np.searchsorted(cumulative, draws[c, trial] * cumulative[-1]), n - 1)
            lanes[:] = 0
            for b in range(len(blocks)):
                _distances(blocks, b, points, candidate, distances)
                before, after = nearest[b * BLOCK :], tried[b * BLOCK :]
                for i in range(BLOCK):
                    after[i] = distances[i] if distances[i] < before[i] else before[i]
                    lanes[i] += after[i]
            potential = lanes.sum()
            if potential < least:
                least, tried, kept = potential, kept, tried
                for j in range(points.shape[1]):
                    centres[c, j] = points[candidate, j]
        nearest, kept = kept, nearest
        total = 0.0
        for i in range(n):
            total += nearest[i]
            cumulative[i] = total
    return centres


@kernel
def _lloyd(points: Array, blocks: Array, centres: Array, steps: int, tolerance: float) -> tuple[Array, float]:
    n, (k, width) = len(points), centres.shape
    # Points start in a spare group k. Only those that move are added to and taken from the sums.
    groups = np.full(n, k, np.int32)
    sums, sizes = np.zeros((k + 1, width)), np.zeros(k + 1, np.int64)
    distances, nearest = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)
    chosen, lanes = np.zeros(BLOCK, np.int32), np.empty(BLOCK, np.float32)
    shift = np.inf
    for step in range(steps + 1):
        lanes[:] = 0
        for b in range(len(blocks)):
            nearest[:] = np.inf
            for c in range(k):
                _distances(blocks, b, centres, c, distances)
                for i in range(BLOCK):
                    closer = distances[i] < nearest[i]
                    chosen[i] = np.int32(c) if closer else chosen[i]
                    nearest[i] = distances[i] if closer else nearest[i]
            members = groups[b * BLOCK : (b + 1) * BLOCK]
            for i in range(len(members)):
                lanes[i] += nearest[i]
                old, new = members[i], chosen[i]
                if new != old:
                    members[i] = new
                    sizes[old] -= 1
                    sizes[new] += 1
                    for j in range(width):
                        sums[old, j] -= points[b * BLOCK + i, j]
                        sums[new, j] += points[b * BLOCK + i, j]
        if shift <= tolerance or step == steps:
            break
        shift = 0.0
        for c in range(k):
            for j in range(width if sizes[c] else 0):
                mean = sums[c, j] / sizes[c]
                shift += (mean - centres[c, j]) ** 2
                centres[c, j] = mean
    return groups, float(lanes.sum())
