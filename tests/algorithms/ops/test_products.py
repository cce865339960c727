import numpy as np
import pytest
from scipy import sparse

from graphduel.algorithms.ops.kernels import products
from graphduel.algorithms.ops.kernels.aggregates import neighbour_aggregates, neighbour_means
from graphduel.datasets.graph import Graph


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize(("density", "width"), [(0, 3), (0.05, 1), (0.3, 37)])
def test_the_kernel_gives_scipys_product(monkeypatch, kind, density, width):
    monkeypatch.setattr(products, "CACHED_BYTES", 0)
    matrix = sparse.random_array((40, 50), density=density, format="csr", dtype=np.float32, rng=0)
    values = np.random.default_rng(0).normal(size=(width, 50)).astype(kind).T
    found = products.product(matrix, values)
    assert found.dtype == kind
    np.testing.assert_allclose(found, matrix @ values, atol=1e-5)


def test_the_means_alone_are_the_first_of_the_aggregates():
    graph, columns = Graph.from_edges([(0, 1), (0, 2)], 4, [1, 3]), np.arange(8.0).reshape(4, 2)
    np.testing.assert_allclose(neighbour_means(graph, columns), neighbour_aggregates(graph, columns)[0])
