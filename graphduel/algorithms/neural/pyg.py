"""PyTorch Geometric's own stock models, entered as any user's network is."""

from typing import Literal

from graphduel.algorithms import citations
from graphduel.algorithms.neural.models.user_network import network
from graphduel.core.settings import require

SPACE = {
    "layers": (1, 6),
    "hidden": [32, 64, 128, 256],
    "dropout": (0.0, 0.7),
    "norm": ["none", "layer", "batch"],
}


@network(source=citations.PYG, max_edges=1_000_000, space=SPACE)
def pyg(
    in_channels: int,
    out_channels: int,
    *,
    model: Literal["GCN", "GraphSAGE", "GAT", "GIN", "EdgeCNN"] = "GCN",
    layers: int = 2,
    hidden: int = 64,
    dropout: float = 0.5,
    norm: Literal["none", "layer", "batch"] = "none",
) -> object:
    """The stock model of PyTorch Geometric that `model` names."""
    from torch_geometric.nn import models

    require(
        min(layers, hidden) >= 1 and 0 <= dropout < 1,
        "pyg needs a layer, a unit, and a dropout from 0 to below 1.",
    )
    # PyG's layer norm would otherwise standardise the whole graph at once.
    norms: dict[str, dict[str, object]] = {
        "none": {},
        "batch": {"norm": "batch"},
        "layer": {"norm": "layer", "norm_kwargs": {"mode": "node"}},
    }
    # These end in a perceptron as narrow as the output, whose few units often die. `jk` adds a linear layer instead.
    ending = {"jk": "last"} if model in ("GIN", "EdgeCNN") else {}
    return getattr(models, model)(in_channels, hidden, layers, out_channels, dropout, **norms[norm], **ending)
