"""The three ways in which a node gathers its neighbours' vectors."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor, nn
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.matrices import Pattern, SparseMatrix
from graphduel.algorithms.neural.models.settings import Convolution
from graphduel.algorithms.ops.propagation import with_loops


def aggregator(convolution: Convolution, adjacency: sparse.csr_array, batch: SeedBatch) -> SparseMatrix:
    """GraphSAGE's mean `D⁻¹A`, or GCN's `D^-½ (A + I) D^-½`, of which attention uses the pattern."""
    if convolution == "sage":
        totals = np.repeat(adjacency.sum(axis=1), np.diff(adjacency.indptr))
        means = sparse.csr_array(
            (adjacency.data / totals, adjacency.indices, adjacency.indptr), adjacency.shape
        )
        return SparseMatrix.of(means, batch)
    return SparseMatrix.of(with_loops(adjacency), batch, symmetric=True)


def sample_neighbours(adjacency: sparse.csr_array, count: int, rng: np.random.Generator) -> sparse.csr_array:
    """A node with more than `count` neighbours draws that many, with replacement. The others keep all."""
    degrees = np.diff(adjacency.indptr)
    hubs = np.flatnonzero(degrees > count)
    drawn = adjacency.indptr[hubs, None] + rng.integers(degrees[hubs, None], size=(len(hubs), count))
    times = np.bincount(drawn.ravel(), minlength=adjacency.nnz) + np.repeat(degrees <= count, degrees)
    sample = adjacency.copy()
    sample.data *= times
    sample.eliminate_zeros()
    return sample


class Attention(nn.Module):
    """In each head, node i takes `Σⱼ softmaxⱼ(leaky_relu(a·hᵢ + b·hⱼ)) hⱼ` over its neighbours and itself."""

    def __init__(self, heads: int, width: int, dropout: float, batch: SeedBatch) -> None:
        super().__init__()
        self.heads, self.batch = heads, batch
        self.weights = batch.xavier(heads, 2, width)
        self.dropout = Dropout(dropout, batch)
        self.pattern: Pattern | None = None

    def forward(self, h: Tensor, neighbours: SparseMatrix) -> Tensor:
        """From (seeds, nodes, heads × width) to (seeds, nodes, heads, width), always on the same graph."""
        seeds, nodes, _ = h.shape
        self.pattern = self.pattern or Pattern(neighbours.pattern.matrix, seeds * self.heads, self.batch)
        rows, columns = self.pattern.rows, self.pattern.columns
        h = h.view(seeds, nodes, self.heads, -1).transpose(1, 2).flatten(0, 1).contiguous()
        own, other = (self.weights.flatten(0, 1) @ h.mT).transpose(0, 1).flatten(1)
        scores = functional.leaky_relu(own.index_select(0, rows) + other.index_select(0, columns), 0.2)
        peaks = own.detach().scatter_reduce(0, rows.long(), scores.detach(), "amax", include_self=False)
        shares = (scores - peaks.index_select(0, rows)).exp()
        totals = torch.zeros_like(own).index_add(0, rows, shares)
        gathered = SparseMatrix(self.pattern, self.dropout(shares.view(seeds, -1))) @ h
        return (gathered / totals.view(-1, nodes, 1)).view(seeds, self.heads, nodes, -1).transpose(1, 2)
