"""One partition into at most k groups from many partitions, or from one that has too many."""

import numpy as np
from scipy import sparse

from graphduel.algorithms.ops.propagation import one_hot
from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

REFINING_STEPS = 15
MERGED_BEYOND_K = 200
"""Only this many more than k of the largest groups are merged with care. The rest are fragments."""


def memberships(partitions: list[Array], vote_weights: Array) -> sparse.csr_array:
    """M, such that M Mᵀ is the share of the vote that puts two nodes together."""
    nodes, heights = np.arange(len(partitions[0])), np.sqrt(vote_weights / vote_weights.sum())
    parts = zip(partitions, heights, strict=True)
    return sparse.hstack(
        [sparse.csr_array((np.full(len(nodes), h), (nodes, groups))) for groups, h in parts], "csr"
    )


def refine_by_ari(votes: sparse.csr_array, groups: Array, k: int, rng: np.random.Generator) -> Array:
    """Move nodes while the adjusted Rand index with the vote rises. Unlike k-means, this keeps large groups whole."""
    n, nodes = len(groups), np.arange(len(groups))
    voted_pairs = (votes.sum(axis=0) ** 2).sum()
    chance = voted_pairs / n**2
    for _ in range(REFINING_STEPS):
        sizes = np.bincount(groups, minlength=k)
        support = votes @ (votes.T @ one_hot(groups, k))
        own_pairs = (sizes**2).sum()
        room = (voted_pairs + own_pairs) / 2 - chance * own_pairs
        index = (support[nodes, groups].sum() - chance * own_pairs) / max(room, 1)
        # Putting a pair together raises the index if more than this share of the vote does so too.
        price = index / 2 + (1 - index) * chance
        # Half at a time, or two halves of a group could swap places for ever.
        groups = np.where(rng.random(n) < 0.5, (support - price * sizes).argmax(axis=1), groups)
    return groups


def merge_down(graph: Graph, groups: Array, k: int) -> Array:
    """Join the two groups that cost the least modularity, until k are left."""
    members = memberships([groups], np.ones(1))
    between = members.T @ graph.adjacency @ members
    largest = np.argsort(-between.sum(axis=1), kind="stable")[: k + MERGED_BEYOND_K]
    volumes = between.sum(axis=1)[largest]
    gains = between[largest][:, largest].toarray() - np.outer(volumes, volumes) / between.sum()
    np.fill_diagonal(gains, -np.inf)
    joined = np.arange(len(largest))
    for _ in range(len(largest) - k):
        keeps, goes = np.unravel_index(gains.argmax(), gains.shape)
        gains[keeps] = gains[:, keeps] = gains[keeps] + gains[goes]
        gains[goes] = gains[:, goes] = -np.inf
        joined[joined == goes] = keeps
    joined = np.unique(joined, return_inverse=True)[1]
    renamed = np.full(between.shape[0], np.bincount(joined).argmax())
    renamed[largest] = joined
    return renamed[groups]
