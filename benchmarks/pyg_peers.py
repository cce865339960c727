"""The neural methods as PyTorch Geometric's documentation and examples teach them."""

import math

import numpy as np
import torch
from scipy import sparse
from torch import nn
from torch.nn import functional
from torch_geometric.nn import GAE, DeepGraphInfomax, GCNConv, SAGEConv
from torch_geometric.utils import negative_sampling


def as_data(graph, features=None, device="cpu"):
    """Dense features with rows of unit length, which is how our side scales them."""
    data = graph.unweighted().to_pyg()
    if features is not None:
        rows = features.toarray() if sparse.issparse(features) else np.array(features)
        data.x = functional.normalize(torch.from_numpy(rows))
    return data.to(device)


def fit(model, loss, epochs, lr, weight_decay=0.0):
    optimiser = torch.optim.Adam(model.parameters(), lr=lr, weight_decay=weight_decay)
    model.train()
    for _ in range(epochs):
        optimiser.zero_grad()
        loss().backward()
        optimiser.step()
    model.eval()


class TwoLayers(nn.Module):
    def __init__(self, convolution, inputs, hidden, outputs, dropout):
        super().__init__()
        layer, options = (GCNConv, {"cached": True}) if convolution == "gcn" else (SAGEConv, {})
        self.first, self.second = layer(inputs, hidden, **options), layer(hidden, outputs, **options)
        self.dropout = nn.Dropout(dropout)

    def forward(self, x, edge_index):
        hidden = self.first(self.dropout(x), edge_index).relu()
        return self.second(self.dropout(hidden), edge_index)


def classify(convolution, data, labels, k, *, epochs, hidden, lr, weight_decay, dropout):
    model = TwoLayers(convolution, data.num_features, hidden, k, dropout)
    known, classes = torch.tensor(labels >= 0), torch.tensor(labels[labels >= 0])

    def loss():
        return functional.cross_entropy(model(data.x, data.edge_index)[known], classes)

    fit(model, loss, epochs, lr, weight_decay)
    with torch.no_grad():
        return model(data.x, data.edge_index).argmax(1).numpy()


def _positives(edges, most):
    """As many edges as one of our epochs takes, so that the work is equal."""
    count = math.ceil(len(edges) / math.ceil(len(edges) / most))
    return edges[torch.randperm(len(edges))[:count]].T


def link_vectors(data, edges, most, *, epochs, hidden, lr):
    model = TwoLayers("gcn", data.num_features, hidden, hidden, 0.0)

    def loss():
        z = model(data.x, data.edge_index)
        positives = _positives(edges, most)
        negatives = negative_sampling(data.edge_index, data.num_nodes, positives.shape[1])
        first, second = torch.cat([positives, negatives], dim=1)
        targets = (torch.arange(len(first)) < positives.shape[1]).float()
        return functional.binary_cross_entropy_with_logits((z[first] * z[second]).sum(1), targets)

    fit(model, loss, epochs, lr)
    with torch.no_grad():
        return model(data.x, data.edge_index).numpy()


def gae_vectors(data, edges, most, *, epochs, hidden, lr):
    model = GAE(TwoLayers("gcn", data.num_features, hidden, hidden, 0.0))
    fit(
        model,
        lambda: model.recon_loss(model.encode(data.x, data.edge_index), _positives(edges, most)),
        epochs,
        lr,
    )
    with torch.no_grad():
        return model.encode(data.x, data.edge_index).numpy()


class OneLayer(nn.Module):
    def __init__(self, inputs, hidden):
        super().__init__()
        self.convolution, self.activation = GCNConv(inputs, hidden, cached=True), nn.PReLU()

    def forward(self, x, edge_index):
        return self.activation(self.convolution(x, edge_index))


def dgi_vectors(data, *, epochs, hidden, lr):
    model = DeepGraphInfomax(
        hidden,
        OneLayer(data.num_features, hidden),
        summary=lambda z, *_: z.mean(0).sigmoid(),
        corruption=lambda x, edge_index: (x[torch.randperm(len(x))], edge_index),
    )
    fit(model, lambda: model.loss(*model(data.x, data.edge_index)), epochs, lr)
    with torch.no_grad():
        return model.encoder(data.x, data.edge_index).numpy()


class Gg(nn.Module):
    """Starts from the same input and weights as one seed of our network."""

    def __init__(self, ours, seed=0):
        super().__init__()
        k = ours.start.shape[1]
        self.start = nn.Parameter(ours.start[seed].detach().T.clone(memory_format=torch.contiguous_format))
        self.layers = nn.ModuleList(GCNConv(k, k, cached=True) for _ in ours.weights)
        for layer, weight in zip(self.layers, ours.weights, strict=True):
            layer.lin.weight.data.copy_(weight[seed])

    def forward(self, edge_index):
        total = x = self.start
        for layer in self.layers:
            z = layer(x, edge_index)
            total, x = total + z, z.relu()
        return functional.normalize(total).softmax(1)


def sparse_modularity(data):
    ones = torch.ones(data.num_edges, device=data.edge_index.device)
    shape = (data.num_nodes, data.num_nodes)
    adjacency = torch.sparse_coo_tensor(data.edge_index, ones, shape, check_invariants=True).coalesce()
    degrees, total = adjacency.sum(1).to_dense(), data.num_edges
    return lambda c: ((c * (adjacency @ c)).sum() - (degrees @ c).square().sum() / total) / total


def dense_modularity(data):
    matrix = torch.zeros(data.num_nodes, data.num_nodes)
    matrix[tuple(data.edge_index)] = 1
    degrees, total = matrix.sum(1), data.num_edges
    matrix -= torch.outer(degrees, degrees) / total
    return lambda c: torch.trace(c.T @ matrix @ c) / total


def gg_groups(model, data, modularity, epochs):
    def loss():
        c = model(data.edge_index)
        return math.sqrt(c.shape[1] / len(c)) * c.sum(0).norm() - modularity(c)

    fit(model.to(data.edge_index.device), loss, epochs, lr=0.01)
    with torch.no_grad():
        return model(data.edge_index).argmax(1).cpu().numpy()


class Residual(nn.Module):
    """deep-gnn's deepest shape without its labels, which is also the shape of Luo, Shi and Wu's GCN."""

    def __init__(self, inputs, hidden, outputs, layers, dropout):
        super().__init__()
        self.first, self.last = nn.Linear(inputs, hidden), nn.Linear(hidden, outputs)
        self.activations = nn.ModuleList(
            nn.Sequential(nn.BatchNorm1d(hidden), nn.ReLU(), nn.Dropout(dropout)) for _ in range(layers + 1)
        )
        self.own = nn.ModuleList(nn.Linear(hidden, hidden, bias=False) for _ in range(layers))
        self.others = nn.ModuleList(GCNConv(hidden, hidden, cached=True, bias=False) for _ in range(layers))

    def forward(self, x, edge_index):
        h = self.first(x)
        for activate, own, others in zip(self.activations, self.own, self.others, strict=False):
            active = activate(h)
            h = h + own(active) + others(active, edge_index)
        return self.last(self.activations[-1](h))


def train_residual(data, edges, labels, k, *, epochs, hidden, layers, dropout, lr):
    model = Residual(data.num_features, hidden, k, layers, dropout)
    known, classes = torch.tensor(labels >= 0), torch.tensor(labels[labels >= 0])
    fit(model, lambda: functional.cross_entropy(model(data.x, edges)[known], classes), epochs, lr)
