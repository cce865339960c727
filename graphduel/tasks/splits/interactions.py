"""The split of users' items."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links
from graphduel.tasks.splits.edges import periods


@dataclass(frozen=True)
class InteractionSplit:
    train: Links
    validation: Array
    test: Array
    """Pairs of a user and an item, by their numbers as nodes."""

    def matrix(self, pairs: Array) -> sparse.csr_array:
        """Users × items."""
        n_users = self.train.n_first
        places = pairs[:, 0].astype(np.int32), (pairs[:, 1] - n_users).astype(np.int32)
        return sparse.csr_array(
            (np.ones(len(pairs)), places), shape=(n_users, self.train.graph.n_nodes - n_users)
        )


def split_each_user(
    links: Links, test: float, validation: float, rng: np.random.Generator
) -> InteractionSplit:
    """Each user's items at random. The shares are rounded up or down by chance, and one item always trains."""
    graph = links.graph
    edges, counts = graph.edges(), graph.degrees[: links.n_first]
    users = edges[:, 0]
    places = np.empty(len(edges))
    places[np.lexsort((rng.random(len(edges)), users))] = (
        np.arange(len(edges)) - graph.adjacency.indptr[users]
    )
    shares = np.where(places > 0, (places + rng.random(len(counts))[users]) / counts[users], 0)
    parts = np.digitize(shares, [1 - test - validation, 1 - test])
    train = Graph.from_edges(edges[parts == 0], graph.n_nodes, graph.weights()[parts == 0])
    return InteractionSplit(links.within(train), edges[parts == 1], edges[parts == 2])


def split_in_time(links: Links, times: Array, test: float, validation: float) -> InteractionSplit:
    start, end = periods(times, test, validation)
    return InteractionSplit(
        links.before(start), links.new_between(start, end).ends, links.new_between(end, np.inf).ends
    )
