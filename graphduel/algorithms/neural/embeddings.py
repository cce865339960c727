"""Networks that need no labels: NS4GC, and GAE and DGI on features, centralities or graphlet counts."""

from collections.abc import Callable
from functools import partial

from graphduel.algorithms import citations
from graphduel.algorithms.declare import Algorithm, Space
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.inputs import (
    adjacency_rows,
    centrality_features,
    features_without_labels,
    graphlet_features,
)
from graphduel.algorithms.neural.models.settings import (
    ContrastSettings,
    EmbeddingSettings,
    ReconstructionSettings,
)
from graphduel.algorithms.ops.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

SPACE = {"lr": (5e-4, 2e-2, "log"), "layers": (1, 3), "hidden": [32, 64, 128, 256, 512]}
MAX_EDGES = 1_000_000


Run = NetworkRun[EmbeddingSettings]


def _reconstruct(run: NetworkRun[ReconstructionSettings], graph: Graph, features: Matrix) -> Array:
    from graphduel.algorithms.neural.models.links import LinkModel

    return LinkModel(run, graph, features, "gcn", "dot").fit(None).embed()


def _contrast(run: Run, graph: Graph, features: Matrix) -> Array:
    from graphduel.algorithms.neural.models.infomax import embed

    return embed(run, graph, features)


def _declare_forms(
    name: str, idea: str, learn: Callable[..., Array], defaults: EmbeddingSettings, source: str, space: Space
) -> list[Algorithm]:
    declare = partial(
        neural_method, "embedding", defaults, weighted=True, source=source, max_edges=MAX_EDGES, space=space
    )

    @declare(name=name, summary=f"{idea}, from node features.", space={**space, "normalize": SCALINGS})
    def on_features(run: Run, graph: Graph, features: Matrix | None = None, by_role: bool = False) -> Array:
        return learn(run, graph, features_without_labels(run, graph, features, by_role))

    @declare(name=f"{name}-centrality", summary=f"{idea}, from centralities.")
    def on_centralities(run: Run, graph: Graph) -> Array:
        return learn(run, graph, centrality_features(run, graph))

    @declare(name=f"{name}-graphlets", summary=f"{idea}, from graphlet counts.")
    def on_graphlets(run: Run, graph: Graph) -> Array:
        return learn(run, graph, graphlet_features(graph))

    return [on_features, on_centralities, on_graphlets]


gae, gae_centrality, gae_graphlets = _declare_forms(
    "gae",
    "GCN vectors whose dot products rebuild the edges",
    _reconstruct,
    ReconstructionSettings(epochs=100, residual=True),
    citations.GAE,
    SPACE | {"dropout": (0.0, 0.7)},
)
dgi, dgi_centrality, dgi_graphlets = _declare_forms(
    "dgi",
    "GCN vectors that tell the graph from a shuffled one",
    _contrast,
    EmbeddingSettings(epochs=100, patience=20, lr=0.001, layers=1, hidden=256),
    citations.DGI,
    SPACE,
)


CONTRAST_SPACE = SPACE | {"epochs": [50, 100, 200], "threshold": (0.2, 0.9), "directions": [32, 64, 256]}
_contrastive = partial(
    neural_method, "embedding", ContrastSettings(), weighted=True, source=citations.NS4GC, max_edges=2_000_000
)


@_contrastive(space=CONTRAST_SPACE | {"normalize": SCALINGS})
def ns4gc(run: NetworkRun[ContrastSettings], graph: Graph, features: Matrix | None = None) -> Array:
    """GCN vectors that agree across two thinned views of the graph and along its edges, and differ elsewhere."""
    from graphduel.algorithms.neural.models.contrast import contrast

    return contrast(run, graph, features_without_labels(run, graph, features), "gcn")


@_contrastive(space=CONTRAST_SPACE)
def ns4gc_structure(run: NetworkRun[ContrastSettings], graph: Graph) -> Array:
    """ns4gc that never takes features: it reads each node's row of the adjacency."""
    from graphduel.algorithms.neural.models.contrast import contrast

    return contrast(run, graph, adjacency_rows(graph), "gcn")
