"""Topology alone: what an algorithm sees of a dataset."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from graphduel.core.arrays import Array
from graphduel.core.digest import digest

if TYPE_CHECKING:
    import igraph
    import networkx
    from torch_geometric.data import Data


class Graph:
    """An undirected graph on the nodes `0..n-1`, without self-loops.

    `adjacency` is a read-only, symmetric CSR array with sorted int32 indices. Its float64 values are the
    weights, or ones.

    Parameters
    ----------
    adjacency : scipy.sparse.csr_array
        Symmetric and without loops. `Graph.from_edges` builds one from pairs.

    Examples
    --------
    >>> Graph.from_edges([(0, 1), (1, 2)], n_nodes=3).degrees
    array([1, 2, 1])
    """

    def __init__(self, adjacency: sparse.csr_array) -> None:
        rows = sparse.csr_array(adjacency, dtype=np.float64)
        rows.sum_duplicates()
        rows.indices = rows.indices.astype(np.int32, copy=False)
        rows.indptr = rows.indptr.astype(np.int32, copy=False)
        for array in (rows.data, rows.indices, rows.indptr):
            array.flags.writeable = False
        self.adjacency = rows

    @classmethod
    def from_edges(cls, edges: ArrayLike, n_nodes: int, weights: ArrayLike | None = None) -> Graph:
        """From an (m, 2) array. Loops are dropped; repeats, in either direction, merge and add their weights."""
        ends = np.asarray(edges, dtype=np.int32).reshape(-1, 2)
        low, high = np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])
        values = np.ones(len(ends)) if weights is None else np.asarray(weights, dtype=np.float64)
        kept = low != high
        upper = sparse.csr_array((values[kept], (low[kept], high[kept])), shape=(n_nodes, n_nodes))
        if weights is None:
            upper.data[:] = 1
        return cls(upper + upper.T)

    @property
    def n_nodes(self) -> int:
        return int(self.adjacency.shape[0])

    @property
    def n_edges(self) -> int:
        return int(self.adjacency.nnz) // 2

    @property
    def degrees(self) -> Array:
        """The number of neighbours of each node."""
        return np.diff(self.adjacency.indptr).astype(np.int64)

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.adjacency.data != 1).any())

    @cached_property
    def fingerprint(self) -> str:
        return digest(self.adjacency)

    def edges(self) -> Array:
        """Each edge once, lower end first, as a sorted (m, 2) array."""
        sources, upper = self._upper_triangle()
        return np.column_stack([sources[upper], self.adjacency.indices[upper]]).astype(np.int64)

    def weights(self) -> Array:
        """The weight of each row of `edges()`."""
        return self.adjacency.data[self._upper_triangle()[1]]

    def unweighted(self) -> Graph:
        """The same edges, each of weight one."""
        if not self.is_weighted:
            return self
        rows = self.adjacency
        return Graph(sparse.csr_array((np.ones(rows.nnz), rows.indices, rows.indptr), shape=rows.shape))

    def to_networkx(self) -> networkx.Graph:
        """Edges have the attribute `weight` if the graph is weighted."""
        import networkx

        graph = networkx.empty_graph(self.n_nodes)
        if self.is_weighted:
            graph.add_weighted_edges_from(zip(*self.edges().T.tolist(), self.weights().tolist(), strict=True))
        else:
            graph.add_edges_from(self.edges().tolist())
        return graph

    def to_igraph(self) -> igraph.Graph:
        """Edges have the attribute `weight` if the graph is weighted."""
        import igraph

        graph = igraph.Graph(n=self.n_nodes, edges=zip(*self.edges().T.tolist(), strict=True))
        if self.is_weighted:
            graph.es["weight"] = self.weights().tolist()
        return graph

    def to_pyg(self) -> Data:
        """With both directions in `edge_index`, and `edge_weight` if the graph is weighted."""
        import torch
        from torch_geometric.data import Data

        entries = self.adjacency.tocoo()
        data = Data(
            edge_index=torch.tensor(np.stack(entries.coords), dtype=torch.long), num_nodes=self.n_nodes
        )
        if self.is_weighted:
            data.edge_weight = torch.tensor(entries.data, dtype=torch.float32)
        return data

    def _upper_triangle(self) -> tuple[Array, Array]:
        sources = np.repeat(np.arange(self.n_nodes, dtype=np.int32), self.degrees)
        return sources, sources < self.adjacency.indices

    def __reduce__(self) -> tuple[Any, ...]:
        return Graph, (self.adjacency,)

    def __repr__(self) -> str:
        return f"Graph({self.n_nodes} nodes, {self.n_edges} edges)"
