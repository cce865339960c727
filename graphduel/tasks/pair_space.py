"""Which pairs may be negatives: any two nodes, a source and a target, or one node of each kind."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph
from graphduel.tasks.pairs import is_edge, partners, sample_non_edges


@dataclass(frozen=True, eq=False)
class PairSpace:
    """The pairs that may serve as negatives.

    A directed graph is held as one with two kinds of node: each node once as a source, and once more as a target.
    """

    taken: Graph
    among: Array
    n_first: int = 0
    """With two kinds, how many are of the first. Each pair then has one of each, in that order."""
    shift: int = 0
    """What is added to a target's number to give its place in `taken`."""

    @classmethod
    def of_arcs(cls, taken: sparse.csr_array, among: Array) -> "PairSpace":
        return cls(_as_two_kinds(taken), np.tile(among, 2), len(among), len(among))

    def is_free(self, pairs: Array) -> Array:
        """For pairs whose ends are of the right kinds."""
        held = self._held(pairs)
        return (
            (pairs[:, 0] != pairs[:, 1])
            & self.among[held[:, 0]]
            & self.among[held[:, 1]]
            & ~is_edge(self.taken, held)
        )

    def without(self, *pairs: Array) -> "PairSpace":
        added = Graph.from_edges(self._held(np.concatenate(pairs)), self.taken.n_nodes)
        return replace(self, taken=Graph(self.taken.adjacency + added.adjacency))

    def sample(self, count: int, rng: np.random.Generator) -> Array:
        return sample_non_edges(self.taken, count, rng, self.among, self.n_first) - np.array([0, self.shift])

    def ends(self, column: int) -> Array:
        """The nodes that may be a pair's first end, or its second."""
        return np.flatnonzero(self._allowed(column)) - column * self.shift

    def around(
        self, nodes: Array, columns: Array, count: int, rng: np.random.Generator, near: Graph | None = None
    ) -> Array:
        """(nodes, count, 2): pairs that keep each node, in its column if pairs are ordered. See `partners`."""
        if not self.n_first:
            return self.paired(nodes, columns, partners(self.taken, nodes, count, rng, near, self.among))
        near = _as_two_kinds(near.adjacency) if near and self.shift else near
        others = np.empty((len(nodes), count), dtype=np.int64)
        for column in (0, 1):
            own = nodes[columns == column] + column * self.shift
            found = partners(self.taken, own, count, rng, near, self._allowed(1 - column))
            others[columns == column] = np.where(found < 0, -1, found - (1 - column) * self.shift)
        return self.paired(nodes, columns, others)

    def paired(self, nodes: Array, columns: Array, others: Array) -> Array:
        """Each node with each of its row of others. Where that is -1, so are both ends."""
        pairs = np.stack(np.broadcast_arrays(nodes[:, None], others), axis=-1)
        if self.n_first:
            pairs[columns == 1] = pairs[columns == 1, :, ::-1]
        pairs[others < 0] = -1
        return pairs

    def _allowed(self, column: int) -> Array:
        return (
            self.among & ((np.arange(len(self.among)) >= self.n_first) == column)
            if self.n_first
            else self.among
        )

    def _held(self, pairs: Array) -> Array:
        return pairs + np.array([0, self.shift]) if self.shift else pairs


def _as_two_kinds(arcs: sparse.csr_array) -> Graph:
    """Each node is also joined to its own copy, which is no pair."""
    looped = arcs + sparse.eye_array(arcs.shape[0], format="csr")
    return Graph(sparse.block_array([[None, looped], [looped.T, None]], format="csr"))
