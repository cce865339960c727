"""Networks trained on classes or quantities. They differ in how they gather neighbours, and in what they read."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from graphduel.algorithms import citations
from graphduel.algorithms.declare import Algorithm
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.inputs import features_or_identities, identities, with_graphlets
from graphduel.algorithms.neural.models.settings import AttentionSettings, Convolution, EncoderSettings
from graphduel.algorithms.ops.scaling import SCALINGS, scaled_features
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

DEFAULTS = EncoderSettings(lr=0.02, weight_decay=1e-4, dropout=0.7)
GAT = AttentionSettings(lr=0.02, weight_decay=1e-4)
SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "weight_decay": [0.0, 5e-5, 5e-4, 1e-3, 5e-3],
    "epochs": [200, 500, 1000, 2000],
    "patience": [50, 200],
    "layers": (1, 15, "log"),
    "hidden": [16, 32, 64, 128, 256, 512],
    "dropout": (0.0, 0.8),
    "residual": [False, True],
    "norm": ["none", "layer", "batch"],
    "normalize": SCALINGS,
}
MAX_EDGES = 5_000_000


Run = NetworkRun[EncoderSettings]
_classifier = partial(neural_method, "classifier", batched=True, space=SPACE)
_regressor = partial(neural_method, "regressor", batched=True, space=SPACE)


def _fit(*arguments: Any) -> list[Array]:
    from graphduel.algorithms.neural.models.supervised import fit

    return fit(*arguments)


def _declare(
    name: str,
    summary: str,
    convolution: Convolution,
    read: Callable[[Run, Graph, Matrix | None], Matrix] = features_or_identities,
    defaults: EncoderSettings = DEFAULTS,
) -> Algorithm:
    """Declares both forms, and returns the classifier."""
    options: dict[str, Any] = {
        "name": name,
        "summary": summary,
        "source": citations.CONVOLUTIONS[convolution],
    }
    options |= {
        "weighted": convolution != "gat",
        "max_edges": 1_000_000 if convolution == "gat" else MAX_EDGES,
    }

    @_classifier(defaults, **options)
    def classes(
        run: Run,
        graph: Graph,
        labels: Array,
        k: int,
        features: Matrix | None = None,
        validation: Array | None = None,
        metric: str = "accuracy",
    ) -> list[Array]:
        return _fit(run, graph, convolution, read(run, graph, features), labels, validation, k, metric)

    # A quantity often follows a node's own features, which a plain convolution averages away.
    @_regressor(replace(defaults, residual=True), **options)
    def quantities(
        run: Run,
        graph: Graph,
        values: Array,
        features: Matrix | None = None,
        validation: Array | None = None,
        metric: str = "r2",
    ) -> list[Array]:
        return _fit(run, graph, convolution, read(run, graph, features), values, validation, None, metric)

    return classes


gcn = _declare("gcn", "Each layer sums a node and its neighbours, scaled by their degrees.", "gcn")
sage = _declare("sage", "Each layer weighs a node apart from the mean of its neighbours.", "sage")
gat = _declare(
    "gat", "Each layer learns how much attention a node pays to each neighbour.", "gat", defaults=GAT
)
gcn_graphlets = _declare("gcn-graphlets", "A GCN that also reads graphlet counts.", "gcn", with_graphlets)
sage_graphlets = _declare(
    "sage-graphlets", "GraphSAGE that also reads graphlet counts.", "sage", with_graphlets
)

_STRUCTURE: dict[str, Any] = {
    "name": "gcn-structure",
    "weighted": True,
    "source": citations.GCN,
    "max_edges": MAX_EDGES,
}


@_classifier(DEFAULTS, **_STRUCTURE)
def gcn_structure(
    run: Run, graph: Graph, labels: Array, k: int, validation: Array | None = None, metric: str = "accuracy"
) -> list[Array]:
    """A GCN that never takes features: it learns a vector for each node and degree."""
    return _fit(run, graph, "gcn", identities(graph), labels, validation, k, metric)


@_regressor(DEFAULTS, summary=gcn_structure.summary, **_STRUCTURE)
def gcn_structure_regression(
    run: Run, graph: Graph, values: Array, validation: Array | None = None, metric: str = "r2"
) -> list[Array]:
    return _fit(run, graph, "gcn", identities(graph), values, validation, None, metric)


@_classifier(DEFAULTS, source=citations.MLP)
def mlp(
    run: Run,
    features: Matrix,
    labels: Array,
    k: int,
    validation: Array | None = None,
    metric: str = "accuracy",
) -> list[Array]:
    """A perceptron on the features alone: what the networks reach without the graph."""
    return _fit(
        run, None, None, scaled_features(features, run.settings.normalize), labels, validation, k, metric
    )


@_regressor(DEFAULTS, name="mlp", summary=mlp.summary, source=citations.MLP)
def mlp_regression(
    run: Run, features: Matrix, values: Array, validation: Array | None = None, metric: str = "r2"
) -> list[Array]:
    return _fit(
        run, None, None, scaled_features(features, run.settings.normalize), values, validation, None, metric
    )
