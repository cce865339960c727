import torch
from torch.nn import functional
from torch.testing import assert_close
from torch_geometric.nn import GCNConv

from graphduel.algorithms.neural.models.refinement import Refiner, unit_columns


def test_network_and_gradient_equal_a_sum_of_pyg_layers(graph, features, batch):
    network = Refiner(graph, 5, features[None], 3, batch)
    total = x = start = torch.tensor(features, requires_grad=True)
    for weight, bias in zip(network.weights, network.biases, strict=True):
        layer = GCNConv(5, 5)
        layer.lin.weight.data, layer.bias.data = weight.data[0], bias.data.fill_(0.1).flatten()
        z = layer(x, graph.to_pyg().edge_index)
        total, x = total + z, z.relu()

    ours, expected = unit_columns(network())[0].T, functional.normalize(total)

    assert_close(ours, expected)
    slopes = torch.tensor(features[::-1].copy())
    [our_gradient] = torch.autograd.grad(ours, network.start, slopes)
    assert_close(our_gradient[0].T, *torch.autograd.grad(expected, start, slopes))


def test_a_node_without_any_signal_stays_zero():
    assert unit_columns(torch.tensor([[[0.0, 3], [0, 4]]])).allclose(torch.tensor([[0, 0.6], [0, 0.8]]))
