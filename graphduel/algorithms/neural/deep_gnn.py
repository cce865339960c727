"""The strongest network for classes and quantities."""

from typing import Any

from graphduel.algorithms import citations
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.inputs import features_or_positions
from graphduel.algorithms.neural.models.settings import DeepSettings
from graphduel.algorithms.ops.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

OPTIONS: dict[str, Any] = {
    "name": "deep-gnn",
    "summary": "Residual networks of 1 to 16 blocks on features, degrees and nearby labels, mixed by validation.",
    "source": citations.DEEP,
    "weighted": True,
    "max_edges": 20_000_000,
    "space": {
        "lr": (1e-3, 5e-2, "log"),
        "weight_decay": (1e-3, 1.0, "log"),
        "epochs": [300, 600, 1000],
        "hidden": [16, 32, 64, 128],
        "dropout": (0.0, 0.7),
        "word_dropout": (0.0, 0.9),
        "normalize": SCALINGS,
    },
}


@neural_method("classifier", DeepSettings(), **OPTIONS)
def deep_gnn(
    run: NetworkRun[DeepSettings],
    graph: Graph,
    labels: Array,
    k: int,
    features: Matrix | None = None,
    validation: Array | None = None,
    metric: str = "accuracy",
) -> Array:
    from graphduel.algorithms.neural.models.deep import fit_shapes

    return fit_shapes(run, graph, features_or_positions(run, graph, features), labels, validation, k, metric)


@neural_method("regressor", DeepSettings(), **OPTIONS)
def deep_regression(
    run: NetworkRun[DeepSettings],
    graph: Graph,
    values: Array,
    features: Matrix | None = None,
    validation: Array | None = None,
    metric: str = "r2",
) -> Array:
    from graphduel.algorithms.neural.models.deep import fit_shapes

    return fit_shapes(
        run, graph, features_or_positions(run, graph, features), values, validation, None, metric
    )
