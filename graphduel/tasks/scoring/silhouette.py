"""The silhouettes of several partitions of the same points, from one pass over the distances."""

from collections.abc import Sequence

import numpy as np

from graphduel.core.arrays import Array

BLOCK = 256
"""Distances are held a block at a time, small enough to stay in the processor's cache."""


def silhouettes(points: Array, partitions: Sequence[Array]) -> list[float]:
    """The mean silhouette of each partition. NaN where it is undefined: one cluster, or one for each point."""
    compact = [np.unique(groups, return_inverse=True)[1] for groups in partitions]
    memberships = [np.eye(groups.max() + 1)[groups] for groups in compact]
    sums = _distance_sums(np.asarray(points, dtype=np.float64), np.hstack(memberships))
    bounds = np.cumsum([membership.shape[1] for membership in memberships])[:-1]
    return [_mean_silhouette(*pair) for pair in zip(np.split(sums, bounds, axis=1), compact, strict=True)]


def _distance_sums(points: Array, membership: Array) -> Array:
    """For each point and cluster, the sum of its distances to the cluster's members."""
    centred = points - points.mean(axis=0)
    squares = np.einsum("ij,ij->i", centred, centred)[:, None]
    ones = np.ones_like(squares)
    # |x - y|² = (x, |x|², 1) · (-2y, 1, |y|²), so one product gives a block of squared distances.
    left, right = np.hstack([centred, squares, ones]), np.hstack([-2 * centred, ones, squares])
    sums = np.zeros(membership.shape)
    blocks = [slice(start, start + BLOCK) for start in range(0, len(points), BLOCK)]
    for index, rows in enumerate(blocks):
        for columns in blocks[index:]:
            distances = left[rows] @ right[columns].T
            np.sqrt(np.abs(distances, out=distances), out=distances)
            if rows == columns:
                np.fill_diagonal(distances, 0)
            else:
                sums[columns] += distances.T @ membership[rows]
            sums[rows] += distances @ membership[columns]
    return sums


def _mean_silhouette(sums: Array, groups: Array) -> float:
    sizes = np.bincount(groups)
    if not 1 < len(sizes) < len(groups):
        return float("nan")
    own = np.arange(len(groups)), groups
    inside = sums[own] / np.maximum(sizes[groups] - 1, 1)
    means = sums / sizes
    means[own] = np.inf
    nearest = means.min(axis=1)
    scale = np.maximum(inside, nearest)
    defined = (sizes[groups] > 1) & (scale > 0)
    return float(((nearest - inside)[defined] / scale[defined]).sum() / len(groups))
