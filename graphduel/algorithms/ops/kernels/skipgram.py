"""Biased random walks, and the skip-gram model with negative sampling that learns from them."""

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.kernel import kernel


@kernel
def biased_walks(
    indptr: Array, indices: Array, starts: Array, length: int, p: float, q: float, seed: int
) -> Array:
    """A step back has weight 1/p, one to a neighbour of the previous node 1, and any other 1/q."""
    np.random.seed(seed)
    walks = np.empty((len(starts), length), np.int32)
    heaviest = max(1 / p, 1.0, 1 / q)
    for row, node in enumerate(starts):
        previous = walks[row, 0] = node
        for step in range(1, length):
            # Rejection sampling needs no table for each pair of edges, which hubs would make quadratic.
            while True:
                chosen = indices[indptr[node] + int(np.random.random() * (indptr[node + 1] - indptr[node]))]
                if step == 1 or p == q == 1:
                    break
                near = indices[indptr[previous] : indptr[previous + 1]]
                is_near = near[min(np.searchsorted(near, chosen), len(near) - 1)] == chosen
                if np.random.random() * heaviest < (
                    1 / p if chosen == previous else 1.0 if is_near else 1 / q
                ):
                    break
            previous, node = node, chosen
            walks[row, step] = node
    return walks


@kernel(fastmath=True)
def train(
    walks: Array,
    vectors: Array,
    contexts: Array,
    noise: Array,
    window: int,
    negatives: int,
    rates: Array,
    seed: int,
) -> None:
    """One pass of stochastic gradient descent, in place, with a learning rate for each walk.

    Each node in a window predicts the one at its centre, against nodes taken in turn from `noise`.
    """
    np.random.seed(seed)
    length, width = walks.shape[1], vectors.shape[1]
    change = np.empty(width, np.float32)
    drawn = 0
    for row in range(len(walks)):
        for centre in range(length):
            reach = 1 + int(np.random.random() * window)
            for other in range(max(centre - reach, 0), min(centre + reach + 1, length)):
                if other == centre:
                    continue
                node = np.uint32(walks[row, other])
                change[:] = 0
                for sample in range(negatives + 1):
                    drawn = drawn + 1 if drawn + 1 < len(noise) else 0
                    context = np.uint32(noise[drawn] if sample else walks[row, centre])
                    dot = np.float32(0)
                    for j in range(width):
                        dot += vectors[node, j] * contexts[context, j]
                    chance = np.float32(1) / (np.float32(1) + np.exp(-max(dot, np.float32(-20))))
                    error = np.float32(rates[row]) * (np.float32(sample == 0) - chance)
                    for j in range(width):
                        change[j] += error * contexts[context, j]
                        contexts[context, j] += error * vectors[node, j]
                for j in range(width):
                    vectors[node, j] += change[j]
