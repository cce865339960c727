import numpy as np
import pytest
import torch
from scipy import sparse
from torch import nn
from torch_geometric.nn import GCNConv

from graphduel.algorithms.neural.deep_gnn import deep_gnn, deep_regression
from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.deep import Block, shapes
from graphduel.algorithms.neural.models.settings import DeepSettings
from graphduel.algorithms.ops.mixing import mixing_weights
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph


def test_a_block_equals_the_same_layers_in_pyg(blocks):
    batch = SeedBatch([0], "cpu")
    block, h = Block(8, 0.0, batch), torch.tensor(blocks.features)
    convolution = GCNConv(8, 8, bias=False)
    convolution.lin.weight.data = block.others[0].detach().T
    active = nn.BatchNorm1d(8)(h).relu()
    expected = h + active @ block.own[0] + convolution(active, blocks.graph.to_pyg().edge_index)
    found = block(h[None], aggregator("gcn", blocks.graph.adjacency, batch))
    torch.testing.assert_close(found[0], expected, atol=1e-4, rtol=1e-4)


def test_no_shape_is_deeper_than_the_setting_and_one_can_be_asked_for():
    assert [shape.blocks for shape in shapes(DeepSettings())] == [1, 2, 6, 16]
    assert [shape.blocks for shape in shapes(DeepSettings(layers=4))] == [1, 2, 4]
    assert [str(shape) for shape in shapes(DeepSettings(layers=4, choose=False))] == ["4 × 32"]


def test_weights_fall_by_e_for_each_standard_error_and_are_equal_without_evidence():
    first, second = mixing_weights([0.8, 0.77], 100)
    assert (first + second, first / second) == pytest.approx((1, np.e))
    assert mixing_weights([0.0, 0.0], 0).tolist() == [0.5, 0.5]


def parts(truth, unknown):
    draws = np.random.default_rng(1).random(len(truth))
    return (
        np.where(draws < 0.5, truth, unknown),
        np.where(draws > 0.75, truth, unknown),
        (draws - 0.625) ** 2 < 1 / 64,
    )


def test_it_goes_deeper_only_where_that_pays(call, blocks):
    """On the ring, a node's value depends on signs up to four steps away, which two blocks cannot see."""
    _, record = call(deep_gnn, labels=blocks.labels[0], validation=blocks.validation[0], epochs=90)
    assert len([name for name in record.values if name.startswith("weight")]) == 2
    n, record = 1200, Record()
    ring = Graph.from_edges([(node, (node + 1) % n) for node in range(n)], n)
    signs = np.random.default_rng(0).choice([-1.0, 1.0], n)
    nearby = sum(np.roll(signs, step) for step in (-2, -1, 0, 1, 2))
    truth = nearby * signs + np.roll(nearby * signs, 2) + np.roll(nearby * signs, -2)
    values, validation, test = parts(truth, np.nan)
    found = deep_regression(
        graph=ring,
        features=signs[:, None].astype(np.float32),
        values=values,
        validation=validation,
        seed=0,
        record=record,
        layers=6,
    )
    assert record.values["weight of 6 × 32"] > 0.9
    assert np.corrcoef(found[test], truth[test])[0, 1] > 0.85


def test_it_reads_the_labels_of_neighbours_that_differ():
    """Two sides that link only to each other, with no feature that tells them apart."""
    rng = np.random.default_rng(0)
    graph, truth = Graph.from_edges(rng.integers([0, 200], [200, 400], (1600, 2)), 400), np.arange(400) // 200
    labels, validation, test = parts(truth, -1)
    blank = sparse.csr_array(np.ones((400, 1), np.float32))
    found = deep_gnn(
        graph=graph,
        features=blank,
        labels=labels,
        validation=validation,
        k=2,
        seed=0,
        record=Record(),
        epochs=90,
        layers=2,
    )
    assert np.mean(found.argmax(axis=1)[test] == truth[test]) > 0.95
    np.testing.assert_allclose(found.sum(axis=1), 1)
