"""The split of edges, and the negatives that held-out edges are compared with."""

from dataclasses import dataclass, replace

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.edge_table import pair_keys
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import is_edge, partners, sample_non_edges, scorable_nodes

MAX_RANKED = 1000
OWN_NEGATIVES = 100
MATCHING_ROUNDS = 40
MATCHED_DRAWS = 2 * OWN_NEGATIVES
"""For each end of a positive. Some draws are its neighbours, and are discarded."""


@dataclass(frozen=True)
class HeldOut:
    positives: Array
    negatives: Array
    """Non-edges: one for each positive, unless the graph has fewer."""
    own: Array | None = None
    """(ranked, count, 2): the negatives of each of the first positives, padded with -1. Else all share a pool."""
    left_out: int = 0
    """How many held-out edges are not among the positives."""

    def part(self, rows: slice) -> "HeldOut":
        return HeldOut(
            self.positives[rows], self.negatives[rows], None if self.own is None else self.own[rows]
        )


@dataclass(frozen=True)
class EdgeSplit:
    train: Graph
    validation: HeldOut
    test: HeldOut


def split_edges(
    graph: Graph,
    test: float,
    validation: float,
    rng: np.random.Generator,
    *,
    unseen: bool = False,
    matched: bool = False,
) -> EdgeSplit:
    """Shares are rounded down, to at least one edge. No pair is in two parts, in either direction.

    Unless `unseen`, both ends of every pair have a training edge. `matched` negatives have the positives' ends.
    """
    n_test, n_validation = (
        max(int(share * graph.n_edges + 1e-9), int(share > 0)) for share in (test, validation)
    )
    if graph.n_edges <= n_test + n_validation:
        raise Skip(f"{graph.n_edges} edges are too few to split")
    edges, negatives = graph.edges(), sample_non_edges(graph, n_validation + n_test, rng)
    *held, kept = np.split(rng.permutation(graph.n_edges), [n_validation, n_validation + n_test])
    kept.sort()
    train = Graph.from_edges(edges[kept], graph.n_nodes, graph.weights()[kept])
    among = scorable_nodes(train, unseen)
    to_validate, to_test = (pairs[among[pairs].all(axis=1)] for pairs in (edges[rows] for rows in held))
    if n_test and not len(to_test):
        raise Skip("every held-out edge has an end with no other edge")
    if not among.all():
        negatives = sample_non_edges(graph, len(to_validate) + len(to_test), rng, among)
    parts = (
        _matched(graph, to_validate, to_test, rng)
        if matched
        else _shared_out(negatives, to_validate, to_test)
    )
    if n_test and not len(parts[1].negatives):
        raise Skip("too few pairs of nodes are not edges, which leaves no negatives")
    counted = zip(parts, held, strict=True)
    return EdgeSplit(
        train, *(replace(part, left_out=len(rows) - len(part.positives)) for part, rows in counted)
    )


def _shared_out(negatives: Array, validation: Array, test: Array) -> tuple[HeldOut, HeldOut]:
    wanted = len(validation) + len(test)
    cut = max(len(validation) * len(negatives) // max(wanted, 1), min(len(validation), 1))
    return HeldOut(validation, negatives[:cut]), HeldOut(test, negatives[cut:])


def _matched(
    graph: Graph, validation: Array, test: Array, rng: np.random.Generator
) -> tuple[HeldOut, HeldOut]:
    first = _swap_ends(graph, validation, rng)
    return first, _swap_ends(with_pairs(graph, first.negatives), test, rng)


def _swap_ends(blocked: Graph, positives: Array, rng: np.random.Generator) -> HeldOut:
    """Each two positives ab and cd give the negatives ad and cb, so a node is in as many of either kind.

    A positive that finds no such partner is left out: kept alone, its degrees would give it away.
    """
    waiting, found = rng.permutation(positives), np.empty((0, 2, 2, 2), dtype=np.int64)
    for _ in range(MATCHING_ROUNDS):
        waiting = rng.permuted(rng.permutation(waiting), axis=1)
        couples = waiting[: len(waiting) // 2 * 2].reshape(-1, 2, 2)
        swapped = np.stack([couples[:, :, 0], couples[:, ::-1, 1]], axis=2)
        pairs = swapped.reshape(-1, 2)
        keys = pair_keys(np.concatenate([found[:, 1].reshape(-1, 2), pairs]))
        is_first = np.zeros(len(keys), dtype=bool)
        is_first[np.unique(keys, return_index=True)[1]] = True
        is_free = is_first[2 * len(found) :] & (pairs[:, 0] != pairs[:, 1]) & ~is_edge(blocked, pairs)
        is_done = is_free.reshape(-1, 2).all(axis=1)
        found = np.concatenate([found, np.stack([couples, swapped], axis=1)[is_done]])
        waiting = np.delete(waiting, np.flatnonzero(is_done.repeat(2)), axis=0)
        if len(waiting) < 2:
            break
    found = rng.permutation(found)
    return HeldOut(found[:, 0].reshape(-1, 2), found[:, 1].reshape(-1, 2))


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
    held: HeldOut, blocked: Graph, near: Graph | None, rng: np.random.Generator, among: Array | None = None
) -> HeldOut:
    """Give each ranked positive negatives that keep one of its ends. The other is uniform, or close in `near`."""
    ends = held.positives[:MAX_RANKED].ravel()
    return _with_other_ends(held, partners(blocked, ends, OWN_NEGATIVES, rng, near, among))


def with_matched_negatives(held: HeldOut, blocked: Graph, rng: np.random.Generator) -> HeldOut:
    """As `with_own_negatives`, with the other end drawn from the positives' ends.

    Draws may repeat: a hub must be a negative's end as often as it is a positive's.
    """
    ends = held.positives[:MAX_RANKED].ravel()
    others = rng.choice(held.positives.ravel(), size=(len(ends), MATCHED_DRAWS))
    pairs = np.column_stack([ends.repeat(MATCHED_DRAWS), others.ravel()])
    others.flat[(pairs[:, 0] == pairs[:, 1]) | is_edge(blocked, pairs)] = -1
    return _with_other_ends(held, others)


def _with_other_ends(held: HeldOut, others: Array) -> HeldOut:
    """`others` has a row for each end of each ranked positive. Each end gets half, where both have enough."""
    ranked = held.positives[:MAX_RANKED]
    pairs = np.stack(np.broadcast_arrays(ranked[:, :, None], others.reshape(len(ranked), 2, -1)), axis=-1)
    # The two ends take turns, and gaps go last.
    pairs = pairs.transpose(0, 2, 1, 3).reshape(len(ranked), -1, 2)
    order = np.argsort(pairs[:, :, 1] < 0, axis=1, kind="stable")[:, :OWN_NEGATIVES]
    own = np.take_along_axis(pairs, order[:, :, None], axis=1)
    own[own[:, :, 1] < 0] = -1
    return replace(held, own=own)


def new_link_candidates(graph: Graph, limit: int, rng: np.random.Generator, among: Array) -> Array:
    """Every non-edge within the mask `among` if there are at most `limit`; else the nearest to each node."""
    nodes = np.flatnonzero(among)
    if len(nodes) * (len(nodes) - 1) // 2 - graph.n_edges <= limit:
        return sample_non_edges(graph, limit, rng, among)
    others = partners(graph, nodes, max(limit // len(nodes), 1), rng, graph, among)
    pairs = np.column_stack([np.repeat(nodes, others.shape[1]), others.ravel()])
    return Graph.from_edges(pairs[pairs[:, 1] >= 0], graph.n_nodes).edges()
