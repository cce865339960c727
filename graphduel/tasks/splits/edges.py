"""The split of edges, and the negatives that held-out edges are compared with."""

from dataclasses import dataclass

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import partners, sample_non_edges

MAX_RANKED = 1000
OWN_NEGATIVES = 100


@dataclass(frozen=True)
class HeldOut:
    positives: Array
    negatives: Array
    """Uniform non-edges: one for each positive, unless the graph has fewer."""
    own: Array | None = None
    """(ranked, count, 2): the negatives of each of the first positives, padded with -1. Else all share a pool."""

    def part(self, rows: slice) -> "HeldOut":
        return HeldOut(
            self.positives[rows], self.negatives[rows], None if self.own is None else self.own[rows]
        )


@dataclass(frozen=True)
class EdgeSplit:
    train: Graph
    validation: HeldOut
    test: HeldOut


def split_edges(graph: Graph, test: float, validation: float, rng: np.random.Generator) -> EdgeSplit:
    """Shares are rounded down, to at least one edge. No pair is in two parts, in either direction."""
    n_test, n_validation = (
        max(int(share * graph.n_edges + 1e-9), int(share > 0)) for share in (test, validation)
    )
    held = n_test + n_validation
    if graph.n_edges <= held:
        raise Skip(f"{graph.n_edges} edges are too few to split")
    negatives = sample_non_edges(graph, held, rng)
    if len(negatives) < (n_test > 0) + (n_validation > 0):
        raise Skip("nearly every pair of nodes is an edge, which leaves no negatives")
    for_validation = max(n_validation * len(negatives) // max(held, 1), int(n_validation > 0))
    edges, order = graph.edges(), rng.permutation(graph.n_edges)
    kept = np.sort(order[held:])
    return EdgeSplit(
        Graph.from_edges(edges[kept], graph.n_nodes, graph.weights()[kept]),
        HeldOut(edges[order[:n_validation]], negatives[:for_validation]),
        HeldOut(edges[order[n_validation:held]], negatives[for_validation:]),
    )


def published_split(dataset: Dataset, hard: bool) -> EdgeSplit:
    if dataset.fixed_links is None:
        raise Skip("the graph has no fixed link split")
    links = dataset.fixed_links()
    if hard and links.test_hard is None:
        raise Skip("the graph's fixed link split has no hard negatives")
    return EdgeSplit(
        Graph.from_edges(links.train, dataset.graph.n_nodes),
        HeldOut(links.validation, links.validation_negatives, links.validation_hard if hard else None),
        HeldOut(links.test, links.test_negatives, links.test_hard if hard else None),
    )


def with_pairs(graph: Graph, *pairs: Array) -> Graph:
    added = Graph.from_edges(np.concatenate(pairs), graph.n_nodes)
    return Graph(graph.adjacency + added.adjacency)


def with_own_negatives(
    held: HeldOut, blocked: Graph, near: Graph | None, rng: np.random.Generator
) -> HeldOut:
    """Give each ranked positive negatives that keep one of its ends: half for each end, where both have enough."""
    ranked = held.positives[:MAX_RANKED]
    others = partners(blocked, ranked.ravel(), OWN_NEGATIVES, rng, near).reshape(
        len(ranked), 2, OWN_NEGATIVES
    )
    pairs = np.stack(np.broadcast_arrays(ranked[:, :, None], others), axis=-1)
    # The two ends take turns, and gaps go last.
    pairs = pairs.transpose(0, 2, 1, 3).reshape(len(ranked), -1, 2)
    order = np.argsort(pairs[:, :, 1] < 0, axis=1, kind="stable")[:, :OWN_NEGATIVES]
    own = np.take_along_axis(pairs, order[:, :, None], axis=1)
    own[own[:, :, 1] < 0] = -1
    return HeldOut(held.positives, held.negatives, own)


def new_link_candidates(graph: Graph, limit: int, rng: np.random.Generator) -> Array:
    """Every non-edge if there are at most `limit`; else about that many, the nearest to each node."""
    n = graph.n_nodes
    if n * (n - 1) // 2 - graph.n_edges <= limit:
        return sample_non_edges(graph, limit, rng)
    others = partners(graph, np.arange(n), max(limit // n, 1), rng, near=graph)
    pairs = np.column_stack([np.repeat(np.arange(n), others.shape[1]), others.ravel()])
    return Graph.from_edges(pairs[pairs[:, 1] >= 0], n).edges()
