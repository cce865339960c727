"""A table of edges as it was read, and the one rule by which it becomes a simple undirected graph."""

from dataclasses import dataclass, field, fields, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.datasets.graph import Graph

_ROUNDING = 1e-6


def _count(phrase: str) -> int:
    return field(default=0, metadata={"phrase": phrase})


@dataclass(frozen=True)
class Cleaning:
    """How often each change was made to a dataset on the way in."""

    self_loops: int = _count("self-loops dropped")
    zero_weights: int = _count("edges of weight zero dropped")
    low_weights: int = _count("rows not above the threshold dropped")
    both_ways: int = _count("edges listed both ways kept once")
    repeats: int = _count("repeated edges merged")
    added_nodes: int = _count("isolated nodes added from the labels or features")
    lookalike_names: int = _count("names that differ only in letter case kept apart")
    nodes_without_row: int = _count("nodes with no row of features, whose values are taken as missing")
    assumed_labels: int = _count("unlabelled nodes put in class 0, as is customary")
    unknown_labels: dict[str, int] = field(default_factory=dict)
    """By the mark that was taken to mean unknown."""

    def __or__(self, other: "Cleaning") -> "Cleaning":
        return replace(self, **{name: value for name, value in vars(other).items() if value})

    def counts(self) -> dict[str, int]:
        """By a phrase for the user, without zeros."""
        counts = {each.metadata["phrase"]: getattr(self, each.name) for each in fields(self) if each.metadata}
        counts |= {f"labels '{mark}' taken as unknown": count for mark, count in self.unknown_labels.items()}
        return {phrase: int(count) for phrase, count in counts.items() if count}


@dataclass(frozen=True, eq=False)
class EdgeTable:
    """The rows as they were read: in their order and direction, with their loops and repeats.

    Parameters
    ----------
    ends : array of shape (m, 2)
    n_nodes : int
    weights, times : array, optional
    directed : bool, default False
    n_first : int, default 0
        With two kinds of node, how many are of the first.

    Examples
    --------
    >>> import graphduel, numpy
    >>> rows = graphduel.EdgeTable(numpy.array([[0, 1], [2, 1]]), 3, times=numpy.array([5, 7]), directed=True)
    >>> graphduel.Dataset.from_table(rows).graph
    Graph(3 nodes, 2 edges)
    """

    ends: Array
    """(m, 2) node numbers."""
    n_nodes: int
    weights: Array | None = None
    times: Array | None = None
    directed: bool = False
    n_first: int = 0
    """With two kinds of node, how many are of the first. They have the lowest numbers, and are each row's first end."""

    @cached_property
    def arcs(self) -> sparse.csr_array | None:
        """A row for each source, without loops. Repeats add their weights, if there are weights."""
        return arcs_of(*self._real_rows()[:2], self.n_nodes) if self.directed else None

    @cached_property
    def events(self) -> "Events | None":
        """In an order that no file can change."""
        if self.times is None:
            return None
        ends, weights, kept = self._real_rows()
        ends, times = ends if self.directed else np.sort(ends, axis=1), self.times[kept].astype(np.float64)
        order = np.lexsort((*([] if weights is None else [weights]), ends[:, 1], ends[:, 0], times))
        return Events(
            ends[order, 0], ends[order, 1], times[order], None if weights is None else weights[order]
        )

    @property
    def is_symmetric(self) -> bool:
        return _is_symmetric(self.ends, self.n_nodes, None)

    def _real_rows(self) -> tuple[Array, Array | None, Array]:
        kept = (self.ends[:, 0] != self.ends[:, 1]) & (True if self.weights is None else self.weights != 0)
        return self.ends[kept].astype(np.int64), None if self.weights is None else self.weights[kept], kept

    def simplified(self) -> tuple[Graph, Cleaning]:
        """Self-loops and rows of weight zero are dropped. Rows that join the same two nodes merge and add their
        weights, except that a list with every edge both ways, at equal weights, counts each edge once."""
        pairs, n_nodes, weights = self.ends, self.n_nodes, self.weights
        if weights is not None and not weights.all():
            pairs, weights = pairs[weights != 0], weights[weights != 0]
        graph = Graph.from_edges(pairs, n_nodes, None if weights is None else _added_in_order(pairs, weights))
        loops = pairs[pairs[:, 0] == pairs[:, 1], 0]
        repeats = len(pairs) - len(loops) - graph.n_edges
        both_ways = (
            graph.n_edges if repeats >= graph.n_edges and _is_symmetric(pairs, n_nodes, weights) else 0
        )
        if both_ways and weights is not None:
            graph = Graph(graph.adjacency / 2)
        return graph, Cleaning(
            len(np.unique(loops)),
            len(self.ends) - len(pairs),
            both_ways=both_ways,
            repeats=repeats - both_ways,
        )


@dataclass(frozen=True, eq=False)
class Events:
    """The rows of a timed graph, from the earliest to the latest. Dates are seconds since 1970."""

    source: Array
    target: Array
    time: Array
    weight: Array | None = None

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | Array) -> "Events":
        weight = None if self.weight is None else self.weight[rows]
        return Events(self.source[rows], self.target[rows], self.time[rows], weight)

    @property
    def ends(self) -> Array:
        return np.column_stack([self.source, self.target])


def arcs_of(pairs: Array, weights: Array | None, n_nodes: int) -> sparse.csr_array:
    values = np.ones(len(pairs)) if weights is None else weights
    arcs = sparse.csr_array(
        (values, tuple(pairs.T.astype(np.int32))), shape=(n_nodes, n_nodes), dtype=np.float64
    )
    if weights is None:
        arcs.data[:] = 1
    return arcs


def pair_keys(pairs: Array) -> Array:
    """One number for each undirected pair."""
    first, second = pairs[..., 0], pairs[..., 1]
    return np.minimum(first, second).astype(np.int64) << 32 | np.maximum(first, second)


def _added_in_order(pairs: Array, weights: Array) -> Array:
    """The weights, with the total of an edge that has three rows or more in one of them.

    The last digits of a sum of fractions depend on its order, and the order of the rows must not matter.
    """
    if (weights == np.floor(weights)).all() and weights.sum() < 2**53:
        return weights
    keys = pair_keys(pairs)
    ascending = np.sort(keys)
    frequent = ascending[2:][ascending[2:] == ascending[:-2]]
    if not len(frequent):
        return weights
    rows = np.flatnonzero(frequent.take(np.searchsorted(frequent, keys), mode="clip") == keys)
    rows = rows[np.lexsort((weights[rows], keys[rows]))]
    starts = np.flatnonzero(np.diff(keys[rows], prepend=-1))
    totals = weights.copy()
    totals[rows] = 0
    totals[rows[starts]] = np.add.reduceat(weights[rows], starts)
    return totals


def _is_symmetric(pairs: Array, n_nodes: int, weights: Array | None) -> bool:
    values = np.ones(len(pairs), dtype=bool) if weights is None else weights
    arcs = sparse.csr_array((values, (pairs[:, 0], pairs[:, 1])), shape=(n_nodes, n_nodes))
    return not (arcs * (1 + _ROUNDING) < arcs.T).nnz
