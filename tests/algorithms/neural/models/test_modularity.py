import numpy as np
import pytest
import torch
from hypothesis import given, settings, strategies as st
from torch.testing import assert_close

from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.modularity import ModularityLoss
from graphduel.datasets.graph import Graph
from graphduel.tasks.scoring.metrics import modularity


@settings(derandomize=True, deadline=None, max_examples=30)
@given(
    n=st.integers(2, 15), k=st.integers(1, 5), collapse=st.sampled_from([0, 1, 4]), seed=st.integers(0, 99)
)
def test_sparse_loss_and_gradient_equal_the_dense_formula(n, k, collapse, seed):
    rng = np.random.default_rng(seed)
    edges = np.vstack([(0, 1), rng.integers(n, size=(2 * n, 2))])
    graph = Graph.from_edges(edges, n, rng.uniform(0.1, 3, len(edges)))
    c = torch.tensor(rng.dirichlet(np.ones(k), (2, n)), dtype=torch.float32, requires_grad=True)
    a = torch.tensor(graph.adjacency.toarray(), dtype=torch.float32)
    b = a - torch.outer(a.sum(1), a.sum(1)) / a.sum()
    expected = torch.stack(
        [
            -torch.trace(own.T @ b @ own) / a.sum() + collapse * (k**0.5 / n * own.sum(0).norm() - 1)
            for own in c
        ]
    )

    ours = ModularityLoss(graph, k, collapse, SeedBatch([0, 1], "cpu"))(c.mT)

    assert_close(ours, expected)
    slopes = torch.tensor([1.0, -2.0])
    assert_close(torch.autograd.grad(ours, c, slopes), torch.autograd.grad(expected, c, slopes))


def test_hard_groups_give_minus_their_modularity(graph, batch):
    groups = np.arange(12) % 3
    loss = ModularityLoss(graph, 3, 0, batch)(torch.eye(3)[:, groups][None])
    assert loss.item() == pytest.approx(-modularity(graph, groups), abs=1e-6)
