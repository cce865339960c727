"""Networks trained on node labels. They differ in how they gather neighbours, and in what they read."""

from collections.abc import Callable
from functools import partial
from typing import Any

from graphduel.algorithms import citations
from graphduel.algorithms.declare import Algorithm
from graphduel.algorithms.neural.models.declare import NetworkRun, network
from graphduel.algorithms.neural.models.inputs import features_or_identities, identities, with_graphlets
from graphduel.algorithms.neural.models.settings import AttentionSettings, Convolution, EncoderSettings
from graphduel.algorithms.ops.scaling import SCALINGS, scaled_features
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

DEFAULTS = EncoderSettings(lr=0.02, weight_decay=1e-4, dropout=0.7)
GAT = AttentionSettings(lr=0.02, weight_decay=1e-4)
SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "weight_decay": (1e-6, 1e-2, "log"),
    "layers": (1, 4),
    "hidden": [16, 32, 64, 128],
    "dropout": (0.0, 0.8),
    "residual": [False, True],
    "norm": ["none", "layer", "batch"],
    "normalize": SCALINGS,
}
MAX_EDGES = 5_000_000


Run = NetworkRun[EncoderSettings]
_classifier = partial(network, "classifier", batched=True, space=SPACE)


def _declare(
    name: str,
    summary: str,
    convolution: Convolution,
    read: Callable[[Run, Graph, Matrix | None], Matrix] = features_or_identities,
    defaults: EncoderSettings = DEFAULTS,
) -> Algorithm:
    options: dict[str, Any] = {
        "weighted": convolution != "gat",
        "max_edges": 1_000_000 if convolution == "gat" else MAX_EDGES,
    }

    @_classifier(defaults, name=name, summary=summary, source=citations.CONVOLUTIONS[convolution], **options)
    def method(
        run: Run,
        graph: Graph,
        labels: Array,
        k: int,
        features: Matrix | None = None,
        validation: Array | None = None,
    ) -> list[Array]:
        from graphduel.algorithms.neural.models.classification import classify

        return classify(run, graph, convolution, read(run, graph, features), labels, validation, k)

    return method


gcn = _declare("gcn", "Each layer sums a node and its neighbours, scaled by their degrees.", "gcn")
sage = _declare("sage", "Each layer weighs a node apart from the mean of its neighbours.", "sage")
gat = _declare(
    "gat", "Each layer learns how much attention a node pays to each neighbour.", "gat", defaults=GAT
)
gcn_graphlets = _declare("gcn-graphlets", "A GCN that also reads graphlet counts.", "gcn", with_graphlets)
sage_graphlets = _declare(
    "sage-graphlets", "GraphSAGE that also reads graphlet counts.", "sage", with_graphlets
)


@_classifier(DEFAULTS, weighted=True, source=citations.GCN, max_edges=MAX_EDGES)
def gcn_structure(
    run: Run, graph: Graph, labels: Array, k: int, validation: Array | None = None
) -> list[Array]:
    """A GCN that never takes features: it learns a vector for each node and degree."""
    from graphduel.algorithms.neural.models.classification import classify

    return classify(run, graph, "gcn", identities(graph), labels, validation, k)


@_classifier(DEFAULTS, source=citations.MLP)
def mlp(run: Run, features: Matrix, labels: Array, k: int, validation: Array | None = None) -> list[Array]:
    """A perceptron on the features alone: what the networks reach without the graph."""
    from graphduel.algorithms.neural.models.classification import classify

    return classify(run, None, None, scaled_features(features, run.settings.normalize), labels, validation, k)
