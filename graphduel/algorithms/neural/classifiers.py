"""Networks trained on node labels. They differ in how they gather neighbours, and in what they read."""

from collections.abc import Callable
from typing import Any

from graphduel.algorithms.declare import classifier
from graphduel.algorithms.neural import sources
from graphduel.algorithms.neural.inputs import features_or_identities, identities, with_graphlets
from graphduel.algorithms.neural.settings import Attending, Convolution, Encoding, with_settings
from graphduel.algorithms.scaling import SCALINGS, Scaling, scaled_features
from graphduel.core.arrays import Array, Matrix
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

DEFAULTS = Encoding(lr=0.02, weight_decay=1e-4, dropout=0.7)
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


def _declare(
    name: str,
    summary: str,
    convolution: Convolution,
    read: Callable[[Graph, Matrix | None, Record, Scaling], Matrix],
    defaults: Encoding = DEFAULTS,
) -> Any:
    def network(
        graph: Graph,
        labels: Array,
        k: int,
        seeds: list[int],
        record: Record,
        features: Matrix | None = None,
        validation: Array | None = None,
        device: str = "cpu",
        *,
        settings: Encoding,
    ) -> list[Array]:
        from graphduel.algorithms.networks.classification import classify

        inputs = read(graph, features, record, settings.normalize)
        return classify(graph, convolution, inputs, labels, validation, k, seeds, device, record, settings)

    network.__doc__ = summary
    declare = classifier(
        name=name,
        family="neural",
        weighted=convolution != "gat",
        source=sources.CONVOLUTIONS[convolution],
        space=SPACE,
        max_edges=1_000_000 if convolution == "gat" else MAX_EDGES,
    )
    return declare(with_settings(defaults)(network))


gcn = _declare(
    "gcn",
    "Each layer sums a node and its neighbours, scaled by their degrees.",
    "gcn",
    features_or_identities,
)
sage = _declare(
    "sage", "Each layer weighs a node apart from the mean of its neighbours.", "sage", features_or_identities
)
gat = _declare(
    "gat",
    "Each layer learns how much attention a node pays to each neighbour.",
    "gat",
    features_or_identities,
    Attending(lr=0.02, weight_decay=1e-4),
)
gcn_graphlets = _declare("gcn-graphlets", "A GCN that also reads graphlet counts.", "gcn", with_graphlets)
sage_graphlets = _declare(
    "sage-graphlets", "GraphSAGE that also reads graphlet counts.", "sage", with_graphlets
)


@classifier(family="neural", weighted=True, source=sources.GCN, space=SPACE, max_edges=MAX_EDGES)
@with_settings(DEFAULTS)
def gcn_structure(
    graph: Graph,
    labels: Array,
    k: int,
    seeds: list[int],
    record: Record,
    validation: Array | None = None,
    device: str = "cpu",
    *,
    settings: Encoding,
) -> list[Array]:
    """A GCN that never takes features: it learns a vector for each node and degree."""
    from graphduel.algorithms.networks.classification import classify

    return classify(graph, "gcn", identities(graph), labels, validation, k, seeds, device, record, settings)


@classifier(family="neural", source=sources.MLP, space=SPACE)
@with_settings(DEFAULTS)
def mlp(
    features: Matrix,
    labels: Array,
    k: int,
    seeds: list[int],
    record: Record,
    validation: Array | None = None,
    device: str = "cpu",
    *,
    settings: Encoding,
) -> list[Array]:
    """A perceptron on the features alone: what the networks reach without the graph."""
    from graphduel.algorithms.networks.classification import classify

    inputs = scaled_features(features, settings.normalize)
    return classify(None, None, inputs, labels, validation, k, seeds, device, record, settings)
