"""Two networks that need no labels, GAE and DGI, each on features, centralities or graphlet counts."""

from collections.abc import Callable
from typing import Any

from graphduel.algorithms.declare import Space, embedding
from graphduel.algorithms.neural import sources
from graphduel.algorithms.neural.inputs import (
    centrality_features,
    features_or_centralities,
    graphlet_features,
)
from graphduel.algorithms.neural.settings import Embedding, Reconstructing, with_settings
from graphduel.algorithms.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

SPACE = {"lr": (5e-4, 2e-2, "log"), "layers": (1, 3), "hidden": [32, 64, 128, 256]}
MAX_EDGES = 1_000_000


def _reconstruct(
    graph: Graph, features: Matrix, seed: int, device: str, record: Record, settings: Reconstructing
) -> Array:
    from graphduel.algorithms.networks.links import LinkModel

    return LinkModel(graph, features, "gcn", "dot", seed, device, settings).fit(None, record).embed()


def _contrast(
    graph: Graph, features: Matrix, seed: int, device: str, record: Record, settings: Embedding
) -> Array:
    from graphduel.algorithms.networks.infomax import embed

    return embed(graph, features, seed, device, record, settings)


def _declare_forms(
    name: str, idea: str, learn: Callable[..., Array], defaults: Embedding, source: str, space: Space
) -> list[Any]:
    def on_features(
        graph: Graph,
        seed: int,
        record: Record,
        features: Matrix | None = None,
        device: str = "cpu",
        *,
        settings: Embedding,
    ) -> Array:
        inputs = features_or_centralities(graph, features, seed, record, settings.normalize)
        return learn(graph, inputs, seed, device, record, settings)

    def on_centralities(
        graph: Graph, seed: int, record: Record, device: str = "cpu", *, settings: Embedding
    ) -> Array:
        return learn(graph, centrality_features(graph, seed, record), seed, device, record, settings)

    def on_graphlets(
        graph: Graph, seed: int, record: Record, device: str = "cpu", *, settings: Embedding
    ) -> Array:
        return learn(graph, graphlet_features(graph), seed, device, record, settings)

    def declare(function: Callable[..., Array], suffix: str, reads: str, **more: Any) -> Any:
        function.__doc__ = f"{idea}, from {reads}."
        options = {
            "name": name + suffix,
            "source": source,
            "space": {**space, **more},
            "max_edges": MAX_EDGES,
        }
        return embedding(family="neural", weighted=True, **options)(with_settings(defaults)(function))

    return [
        declare(on_features, "", "node features", normalize=SCALINGS),
        declare(on_centralities, "-centrality", "centralities"),
        declare(on_graphlets, "-graphlets", "graphlet counts"),
    ]


gae, gae_centrality, gae_graphlets = _declare_forms(
    "gae",
    "GCN vectors whose dot products rebuild the edges",
    _reconstruct,
    Reconstructing(epochs=100, residual=True),
    sources.GAE,
    SPACE | {"dropout": (0.0, 0.7)},
)
dgi, dgi_centrality, dgi_graphlets = _declare_forms(
    "dgi",
    "GCN vectors that tell the graph from a shuffled one",
    _contrast,
    Embedding(epochs=100, patience=20, lr=0.001, layers=1, hidden=256),
    sources.DGI,
    SPACE,
)
