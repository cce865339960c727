"""Sparse matrices for a batch of seeds, and their product with dense ones."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn import functional

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.pair_scores import row_dots
from graphduel.core.arrays import Array


class Pattern:
    """Where a CSR matrix has entries, repeated along the diagonal so that one product serves all copies."""

    def __init__(self, matrix: sparse.csr_array, copies: int, batch: SeedBatch) -> None:
        self.matrix, self.copies, self.batch = matrix, copies, batch
        self.index_type = sparse.get_index_dtype(maxval=copies * max(matrix.nnz, *matrix.shape))
        self.columns = self._repeated(matrix.indices, matrix.shape[1])
        starts = self._repeated(matrix.indptr[:-1], matrix.nnz)
        self.offsets = functional.pad(starts, (0, 1), value=copies * matrix.nnz)

    @cached_property
    def rows(self) -> Tensor:
        return self._repeated(self.matrix.tocoo().row, self.matrix.shape[0])

    @cached_property
    def edge_index(self) -> Tensor:
        """The entries as PyTorch Geometric lists edges."""
        return torch.stack([self.columns, self.rows]).long()

    @cached_property
    def transposed(self) -> tuple[Pattern, Tensor]:
        """The transpose's pattern, and the place here of each of its entries."""
        rows = self.matrix
        numbered = sparse.csr_array((np.arange(rows.nnz), rows.indices, rows.indptr), shape=rows.shape)
        flipped = numbered.T.tocsr()
        return Pattern(flipped, self.copies, self.batch), self._repeated(flipped.data, rows.nnz)

    def multiply(self, values: Tensor, dense: Tensor) -> Tensor:
        # A weighted bag of rows is a CSR product, and on wide rows its kernel beats torch.sparse's.
        product, *_ = torch.embedding_bag(
            _stacked(dense),
            self.columns,
            self.offsets,
            per_sample_weights=values.detach().reshape(-1),
            include_last_offset=True,
        )
        return product.view(self.copies, -1, dense.shape[-1])

    def _repeated(self, indices: Array, step: int) -> Tensor:
        shifts = np.arange(self.copies, dtype=self.index_type)[:, None] * step
        return self.batch.tensor((indices.astype(self.index_type, copy=False) + shifts).ravel())


class SparseMatrix:
    """Copies of a matrix, each with values of its own. `matrix @ dense` has gradients for both."""

    def __init__(self, pattern: Pattern, values: Tensor, symmetric: bool = False) -> None:
        self.pattern, self.values, self.symmetric = pattern, values, symmetric
        self.shape = (pattern.copies, *pattern.matrix.shape)

    @classmethod
    def of(cls, matrix: sparse.csr_array, batch: SeedBatch, symmetric: bool = False) -> SparseMatrix:
        values = batch.tensor(matrix.data).expand(len(batch), -1).contiguous()
        return cls(Pattern(matrix, len(batch), batch), values, symmetric)

    def with_values(self, values: Tensor) -> SparseMatrix:
        return SparseMatrix(self.pattern, values)

    def multiply(self, dense: Tensor) -> Tensor:
        """The product alone, with no gradient."""
        return self.pattern.multiply(self.values, dense)

    def multiply_transposed(self, dense: Tensor) -> Tensor:
        pattern, values = (self.pattern, self.values) if self.symmetric else self._transposed
        return pattern.multiply(values, dense)

    @cached_property
    def _transposed(self) -> tuple[Pattern, Tensor]:
        pattern, places = self.pattern.transposed
        return pattern, self.values.detach().reshape(-1).index_select(0, places)

    def __matmul__(self, dense: Tensor) -> Tensor:
        return _Product.apply(dense, self.values, self)


class _Product(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, dense: Tensor, values: Tensor, matrix: SparseMatrix) -> Tensor:
        context.matrix = matrix
        if values.requires_grad:
            context.save_for_backward(dense)
        return matrix.multiply(dense)

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor | None, None]:
        matrix, by_value = context.matrix, None
        if context.needs_input_grad[1]:
            [dense], pattern = context.saved_tensors, matrix.pattern
            by_value = row_dots(_stacked(gradient), _stacked(dense), pattern.rows, pattern.columns)
            by_value = by_value.view_as(matrix.values)
        return matrix.multiply_transposed(gradient), by_value, None


def _stacked(dense: Tensor) -> Tensor:
    return dense.detach().contiguous().view(-1, dense.shape[-1])
