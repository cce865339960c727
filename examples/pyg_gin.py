"""A model from PyTorch Geometric. PyTorch is imported inside the function, so that only its worker pays for it."""

import graphduel


@graphduel.network(space={"hidden": [16, 32, 64]})
def gin(in_channels, out_channels, *, hidden: int = 64):
    """A graph isomorphism network of two layers."""
    from torch_geometric.nn.models import GIN

    return GIN(in_channels, hidden, num_layers=2, out_channels=out_channels, jk="last")
