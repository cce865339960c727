import numpy as np
import pytest
import torch
from scipy import sparse
from torch.nn import functional
from torch.testing import assert_close
from torch_geometric.nn import GATConv, GCNConv, SAGEConv

from graphduel.algorithms.neural.models.aggregation import aggregator, sample_neighbours
from graphduel.algorithms.neural.models.encoder import Encoder
from graphduel.algorithms.neural.models.settings import (
    AttentionSettings,
    EncoderSettings,
    ReconstructionSettings,
)
from graphduel.datasets.graph import Graph

PLAIN = {"dropout": 0, "hidden": 6}


def copy_to_pyg(convolution, layer):
    inputs, outputs = layer.weight.shape[1], layer.bias.shape[2]
    if convolution == "gcn":
        peer = GCNConv(inputs, outputs)
    elif convolution == "sage":
        peer = SAGEConv(inputs, outputs)
        peer.lin_r.weight.data = layer.own_weight.data[0].T
        peer.lin_l.bias.data.zero_()
    else:
        peer = GATConv(inputs, layer.weight.shape[2] // 2, heads=2, concat=not layer.is_last)
        peer.att_dst.data, peer.att_src.data = layer.attention.weights.data.unbind(2)
    linear = peer.lin_l if convolution == "sage" else peer.lin
    linear.weight.data = layer.weight.data[0].T
    return peer, linear.weight


@pytest.mark.parametrize("stored", [np.asarray, sparse.csr_array])
@pytest.mark.parametrize("convolution", ["gcn", "sage", "gat"])
def test_output_and_gradient_equal_pyg(convolution, stored, graph, features, batch):
    settings = AttentionSettings(heads=2, **PLAIN) if convolution == "gat" else EncoderSettings(**PLAIN)
    encoder = Encoder(stored(features), convolution, 3, settings, batch)
    (first, weight), (second, _) = (copy_to_pyg(convolution, layer) for layer in encoder.layers)
    edges = graph.to_pyg().edge_index

    ours = encoder(aggregator(convolution, graph.adjacency, batch))[0]
    expected = second(first(torch.tensor(features), edges).relu(), edges)

    assert_close(ours, expected)
    [our_gradient] = torch.autograd.grad(ours.square().sum(), encoder.layers[0].weight)
    [gradient] = torch.autograd.grad(expected.square().sum(), weight)
    assert_close(our_gradient[0], gradient.T, atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("norm", ["layer", "batch"])
def test_norm_and_residual_follow_their_formulas(norm, features, batch):
    layer = Encoder(features, None, 3, EncoderSettings(norm=norm, residual=True, **PLAIN), batch).layers[0]
    x = torch.tensor(features)
    h = x @ layer.weight[0]
    h = (
        functional.layer_norm(h, [6])
        if norm == "layer"
        else functional.batch_norm(h, None, None, training=True)
    )
    assert_close(layer(x[None], None)[0], h.relu() + x @ layer.skip_weight[0])


def test_hops_add_up_powers_of_the_aggregation(graph, features, batch):
    encoder = Encoder(features, "gcn", 3, ReconstructionSettings(layers=1, hops=3, **PLAIN), batch)
    neighbours = aggregator("gcn", graph.adjacency, batch)
    a = (neighbours @ torch.eye(12)[None])[0]
    expected = (a + a @ a + a @ a @ a) @ torch.tensor(features) @ encoder.layers[0].weight[0]
    assert_close(encoder(neighbours)[0], expected)


@pytest.mark.parametrize("unit", [1, 1e-30, 1e30])
def test_weights_count_but_their_unit_does_not(unit, batch):
    path = Graph.from_edges([(0, 1), (1, 2)], 3, np.array([1, 3]) * unit)
    mean, gcn = (aggregator(kind, path.adjacency, batch) @ torch.eye(3)[None] for kind in ("sage", "gcn"))
    assert mean[0, 1].tolist() == pytest.approx([0.25, 0, 0.75])
    # Loops weigh 2, so the degrees are 3, 6 and 5.
    assert gcn[0, 1].tolist() == pytest.approx([1 / 18**0.5, 2 / 6, 3 / 30**0.5])


def test_dropout_takes_words_and_spares_the_quantities_beside_them(batch):
    rows = sparse.csr_array(np.c_[np.tile([-1, 1], 20), np.eye(40)].astype(np.float32))
    encoder = Encoder(rows, None, 2, EncoderSettings(dropout=0.5), batch)
    values = encoder.layers[0].dropout(encoder.features).values[0].view(40, 2)
    assert (set(values[:, 0].tolist()), set(values[:, 1].tolist())) == ({-1, 1}, {0, 2})


def test_only_nodes_with_too_many_neighbours_sample_them(graph):
    sample = sample_neighbours(graph.adjacency, 3, np.random.default_rng(0)).toarray()
    assert graph.degrees.max() > 3
    assert sample.sum(axis=1).tolist() == np.minimum(graph.degrees, 3).tolist()
    assert not sample[graph.adjacency.toarray() == 0].any()
    assert sample[graph.degrees <= 3].max() == 1
