import numpy as np
import torch
from hypothesis import given, settings, strategies as st
from scipy import sparse
from torch.testing import assert_close

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.matrices import SparseMatrix


@settings(derandomize=True, deadline=None, max_examples=40)
@given(
    shape=st.tuples(st.integers(1, 9), st.integers(1, 9)),
    width=st.integers(1, 20),
    seeds=st.integers(1, 3),
    density=st.sampled_from([0, 0.2, 1]),
)
def test_product_and_both_gradients_equal_the_dense_ones(shape, width, seeds, density):
    torch.manual_seed(0)
    rows = sparse.random_array(shape, density=density, format="csr", rng=np.random.default_rng(0))
    values = torch.randn(seeds, rows.nnz, requires_grad=True)
    x = torch.randn(seeds, shape[1], width, requires_grad=True)
    dense = torch.zeros(seeds, *shape)
    dense[:, *map(torch.tensor, rows.tocoo().coords)] = values

    ours = SparseMatrix.of(rows, SeedBatch(range(seeds), "cpu")).with_values(values) @ x
    expected = dense @ x

    assert_close(ours, expected)
    slopes = torch.randn_like(expected)
    assert_close(
        torch.autograd.grad(ours, [values, x], slopes), torch.autograd.grad(expected, [values, x], slopes)
    )
