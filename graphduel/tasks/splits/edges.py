"""The split of edges, and the negatives that held-out edges are compared with."""

from dataclasses import dataclass, replace

import numpy as np

from graphduel.core.arrays import Array
from graphduel.core.errors import Skip
from graphduel.datasets.dataset import Dataset
from graphduel.datasets.edge_table import pair_keys
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links, cut_time
from graphduel.tasks.pair_space import PairSpace
from graphduel.tasks.pairs import sample_non_edges

MAX_SCORED = 100_000
"""Of the held-out edges of each part. So many measure an AUC to within 0.002."""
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
    times: Array | None = None
    """When each positive first occurs, in a split by time."""

    def part(self, rows: slice) -> "HeldOut":
        return HeldOut(
            self.positives[rows], self.negatives[rows], None if self.own is None else self.own[rows]
        )


@dataclass(frozen=True)
class EdgeSplit:
    train: Links
    validation: HeldOut
    test: HeldOut


def split_edges(
    links: Links, test: float, validation: float, rng: np.random.Generator, matched: bool = False
) -> EdgeSplit:
    """At random. Shares are rounded down, to at least one edge. No pair is in two parts, in either direction.

    `matched` negatives have the positives' ends.
    """
    graph = links.graph
    n_test, n_validation = (
        max(int(share * graph.n_edges + 1e-9), int(share > 0)) for share in (test, validation)
    )
    if graph.n_edges <= n_test + n_validation:
        raise Skip(f"{graph.n_edges} edges are too few to split")
    edges, negatives = (
        graph.edges(),
        sample_non_edges(graph, min(n_validation, MAX_SCORED) + min(n_test, MAX_SCORED), rng),
    )
    *rows, kept = np.split(rng.permutation(graph.n_edges), [n_validation, n_validation + n_test])
    kept.sort()
    train = links.within(Graph.from_edges(edges[kept], graph.n_nodes, graph.weights()[kept]))
    held = [links.directions(edges[part[:MAX_SCORED]]) for part in rows]
    (to_validate, to_test), space = map(train.scorable, held), links.non_links(train.among)
    if n_test and not len(to_test):
        raise Skip("every held-out edge has an end with no other edge")
    if links.is_ordered or not train.among.all():
        negatives = space.sample(len(to_validate) + len(to_test), rng)
    if matched:
        first = _swap_ends(space, to_validate, rng)
        parts = first, _swap_ends(space.without(first.negatives), to_test, rng)
    else:
        parts = _shared_out(negatives, to_validate, to_test)
    return _checked(train, parts, list(map(len, held)))


def split_by_time(
    links: Links,
    times: Array,
    test: float,
    validation: float,
    rng: np.random.Generator,
    matched: bool = False,
) -> EdgeSplit:
    """The shares are of all the rows, whose `times` these are. A positive is a pair that first occurs in its period.

    Nothing about the test period shapes what methods get, so a validation negative may yet occur then.
    """
    start, end = periods(times, test, validation)
    train, parts, counts = links.before(start), list[HeldOut](), []
    for new, known in (
        (links.new_between(start, end), links.before(end)),
        (links.new_between(end, np.inf), links),
    ):
        # In one order under every seed, since the test set is fixed.
        fixed = np.random.default_rng(0)
        if len(new) > MAX_SCORED:
            new = new[np.sort(fixed.choice(len(new), MAX_SCORED, replace=False))]
        scored = new[fixed.permutation(np.flatnonzero(train.among[new.ends].all(axis=1)))]
        space = known.non_links(train.among)
        space = space.without(parts[0].negatives) if parts else space
        if matched:
            parts.append(_swap_ends(space, scored.ends, rng))
        else:
            parts.append(HeldOut(scored.ends, space.sample(len(scored), rng), times=scored.time))
        counts.append(len(new))
    if test and not len(parts[1].positives):
        raise Skip("no new link in the test period joins two nodes that were seen before")
    return _checked(train, (parts[0], parts[1]), counts)


def periods(times: Array, test: float, validation: float) -> tuple[float, float]:
    """When validation begins, and when the test does."""
    end = cut_time(times, test)
    return min(cut_time(times[times < end], validation / (1 - test)), end), end


def _checked(train: Links, parts: tuple[HeldOut, HeldOut], held: list[int]) -> EdgeSplit:
    if held[1] and not len(parts[1].negatives):
        raise Skip("too few pairs of nodes are not edges, which leaves no negatives")
    counted = zip(parts, held, strict=True)
    return EdgeSplit(train, *(replace(part, left_out=count - len(part.positives)) for part, count in counted))


def _shared_out(negatives: Array, validation: Array, test: Array) -> tuple[HeldOut, HeldOut]:
    wanted = len(validation) + len(test)
    cut = max(len(validation) * len(negatives) // max(wanted, 1), min(len(validation), 1))
    return HeldOut(validation, negatives[:cut]), HeldOut(test, negatives[cut:])


def _swap_ends(space: PairSpace, positives: Array, rng: np.random.Generator) -> HeldOut:
    """Each two positives ab and cd give the negatives ad and cb, so a node is in as many of either kind.

    A positive that finds no such partner is left out: kept alone, its degrees would give it away.
    """
    waiting, found = rng.permutation(positives), np.empty((0, 2, 2, 2), dtype=np.int64)
    for _ in range(MATCHING_ROUNDS):
        waiting = (
            rng.permutation(waiting) if space.n_first else rng.permuted(rng.permutation(waiting), axis=1)
        )
        couples = waiting[: len(waiting) // 2 * 2].reshape(-1, 2, 2)
        swapped = np.stack([couples[:, :, 0], couples[:, ::-1, 1]], axis=2)
        pairs = swapped.reshape(-1, 2)
        keys = pair_keys(np.concatenate([found[:, 1].reshape(-1, 2), pairs]))
        is_first = np.zeros(len(keys), dtype=bool)
        is_first[np.unique(keys, return_index=True)[1]] = True
        is_free = is_first[2 * len(found) :] & space.is_free(pairs)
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
        Links.of(dataset, scores_unseen=True).within(Graph.from_edges(links.train, dataset.graph.n_nodes)),
        HeldOut(links.validation, links.validation_negatives, links.validation_hard if hard else None),
        HeldOut(links.test, links.test_negatives, links.test_hard if hard else None),
    )


def with_own_negatives(
    held: HeldOut, space: PairSpace, near: Graph | None, rng: np.random.Generator
) -> HeldOut:
    """Give each ranked positive negatives that keep one of its ends. The other is uniform, or close in `near`."""
    ends = held.positives[:MAX_RANKED].ravel()
    return _with_own(held, space.around(ends, np.arange(len(ends)) % 2, OWN_NEGATIVES, rng, near))


def with_matched_negatives(held: HeldOut, space: PairSpace, rng: np.random.Generator) -> HeldOut:
    """As `with_own_negatives`, with the other end drawn from the positives' ends.

    Draws may repeat: a hub must be a negative's end as often as it is a positive's.
    """
    ends = held.positives[:MAX_RANKED].ravel()
    columns, shape = np.arange(len(ends)) % 2, (len(ends), MATCHED_DRAWS)
    if space.n_first:
        others = held.positives[rng.integers(len(held.positives), size=shape), 1 - columns[:, None]]
    else:
        others = rng.choice(held.positives.ravel(), size=shape)
    pairs = space.paired(ends, columns, others)
    pairs[~space.is_free(pairs.reshape(-1, 2)).reshape(shape)] = -1
    return _with_own(held, pairs)


def _with_own(held: HeldOut, pairs: Array) -> HeldOut:
    """`pairs` has a row for each end of each ranked positive. Each end gets half, where both have enough."""
    # The two ends take turns, and gaps go last.
    pairs = pairs.reshape(len(pairs) // 2, 2, -1, 2).transpose(0, 2, 1, 3).reshape(len(pairs) // 2, -1, 2)
    order = np.argsort(pairs[:, :, 1] < 0, axis=1, kind="stable")[:, :OWN_NEGATIVES]
    return replace(held, own=np.take_along_axis(pairs, order[:, :, None], axis=1))


def new_link_candidates(links: Links, limit: int, rng: np.random.Generator) -> Array:
    """Every pair that could be a new link if there are at most `limit`; else the nearest to each node."""
    space = links.non_links(links.among)
    sources, targets = space.ends(0), space.ends(1)
    if len(sources) * len(targets) // (1 if links.is_ordered else 2) - links.graph.n_edges <= limit:
        return space.sample(limit, rng)
    pairs = space.around(sources, 0 * sources, max(limit // len(sources), 1), rng, links.graph).reshape(-1, 2)
    pairs = pairs[pairs[:, 1] >= 0]
    return pairs if links.is_ordered else Graph.from_edges(pairs, links.graph.n_nodes).edges()
