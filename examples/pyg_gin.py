"""A model from PyTorch Geometric. PyTorch is imported inside the function, so that only its worker pays for it."""

from scipy import sparse

import graphduel


@graphduel.classifier(family="neural", space={"lr": (1e-3, 1e-1, "log"), "hidden": [16, 32, 64]})
def gin(graph, features, labels, k, device, record, *, epochs: int = 30, hidden: int = 16, lr: float = 0.01):
    """A graph isomorphism network of two layers."""
    import torch
    from torch_geometric.nn.models import GIN

    x = torch.tensor(features.toarray() if sparse.issparse(features) else features, device=device)
    y = torch.tensor(labels, device=device)
    edge_index = graph.to_pyg().edge_index.to(device)
    # PyTorch's generator has been seeded with the run's seed.
    model = GIN(x.shape[1], hidden, num_layers=2, out_channels=k).to(device)
    optimiser = torch.optim.Adam(model.parameters(), lr=lr)
    for _ in range(epochs):
        optimiser.zero_grad()
        torch.nn.functional.cross_entropy(model(x, edge_index), y, ignore_index=-1).backward()
        optimiser.step()
    scores = model.eval()(x, edge_index)
    record.embedding(scores)
    return scores.argmax(dim=1)
