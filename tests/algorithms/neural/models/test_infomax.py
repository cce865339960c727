import copy

import torch
from torch.testing import assert_close
from torch_geometric.nn import DeepGraphInfomax, GCNConv

from graphduel.algorithms.neural.models.infomax import Infomax
from graphduel.algorithms.neural.models.settings import EmbeddingSettings


def test_loss_equals_pyg(graph, features, batch):
    network = Infomax(graph, features, EmbeddingSettings(layers=1, hidden=4, normalize=False), batch)
    layer, edges, x = GCNConv(5, 4), graph.to_pyg().edge_index, torch.tensor(features)
    layer.lin.weight.data = network.weights[0].data[0].T
    peer = DeepGraphInfomax(4, torch.nn.Identity(), summary=None, corruption=None)
    peer.weight.data = network.discriminator.data[0]
    order = copy.deepcopy(batch.streams[0]).permutation(12)
    real, fake = (torch.nn.PReLU()(layer(rows, edges)) for rows in (x, x[order]))
    assert_close(network.objective()[0][0], peer.loss(real, fake, real.mean(0).sigmoid()))
