"""Networks trained to tell edges from non-edges: an encoder of nodes, and a decoder of pairs."""

from collections.abc import Callable
from typing import Any

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.neural import sources
from graphduel.algorithms.neural.inputs import features_for_links, identities
from graphduel.algorithms.neural.settings import Convolution, Linking, SampledLinking, with_settings
from graphduel.algorithms.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "layers": (1, 3),
    "hidden": [32, 64, 128, 256],
    "dropout": (0.0, 0.7),
    "hide": (0.0, 0.6),
    "hops": (1, 6),
    "residual": [False, True],
    "normalize": SCALINGS,
}
# One layer beat two on validation pairs: the ReLU between them costs more than the second hop brings.
FOR_MLP: dict[str, Any] = {"layers": 1, "lr": 0.02}
FOR_DOT: dict[str, Any] = FOR_MLP | {"hidden": 128, "dropout": 0.7}
MAX_EDGES = 1_000_000


def _declare(
    name: str, summary: str, convolution: Convolution, decoder: str, source: str, defaults: Linking
) -> Any:
    def network(
        graph: Graph,
        seed: int,
        record: Record,
        features: Matrix | None = None,
        validation: tuple[Array, Array] | None = None,
        scores_unseen: bool = False,
        device: str = "cpu",
        *,
        settings: Linking,
    ) -> Callable[[Array], Array]:
        from graphduel.algorithms.networks.links import LinkModel

        inputs = features_for_links(graph, features, record, settings.normalize)
        model = LinkModel(graph, inputs, convolution, decoder, seed, device, settings, scores_unseen)
        return model.fit(validation, record).scorer()

    network.__doc__ = summary
    declare = link_scorer(
        name=name, family="neural", weighted=True, source=source, space=SPACE, max_edges=MAX_EDGES
    )
    return declare(with_settings(defaults)(network))


gcn_dot = _declare(
    "gcn-dot", "The dot product of two nodes' GCN vectors.", "gcn", "dot", sources.GAE, Linking(**FOR_DOT)
)
gcn_mlp = _declare(
    "gcn-mlp",
    "A perceptron on two nodes' GCN vectors, side by side.",
    "gcn",
    "mlp",
    sources.GCN,
    Linking(**FOR_MLP),
)
sage_dot = _declare(
    "sage-dot",
    "The dot product of two nodes' GraphSAGE vectors.",
    "sage",
    "dot",
    sources.SAGE,
    SampledLinking(**FOR_DOT),
)
sage_mlp = _declare(
    "sage-mlp",
    "A perceptron on two nodes' GraphSAGE vectors, side by side.",
    "sage",
    "mlp",
    sources.SAGE,
    SampledLinking(**FOR_MLP),
)
ncn = _declare(
    "ncn",
    "A GCN whose decoder also pools the pair's common neighbours.",
    "gcn",
    "ncn",
    sources.NCN,
    Linking(layers=1, hidden=128, dropout=0.7, hops=3, residual=True),
)


@link_scorer(family="neural", weighted=True, source=sources.GAE, space=SPACE, max_edges=MAX_EDGES)
@with_settings(Linking(layers=1, lr=0.02, hops=5, hide=0.0))
def gcn_structure(
    graph: Graph,
    seed: int,
    record: Record,
    validation: tuple[Array, Array] | None = None,
    scores_unseen: bool = False,
    device: str = "cpu",
    *,
    settings: Linking,
) -> Callable[[Array], Array]:
    """A GCN that never takes features: it learns a vector for each node and degree."""
    from graphduel.algorithms.networks.links import LinkModel

    model = LinkModel(graph, identities(graph), "gcn", "dot", seed, device, settings, scores_unseen)
    return model.fit(validation, record).scorer()
