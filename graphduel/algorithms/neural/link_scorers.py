"""Networks trained to tell edges from non-edges: an encoder of nodes, and a decoder of pairs."""

from functools import partial
from typing import Any

from graphduel.algorithms import citations
from graphduel.algorithms.declare import Algorithm
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.inputs import features_for_links, features_or_positions, identities
from graphduel.algorithms.neural.models.settings import (
    Convolution,
    LinkSettings,
    PairSettings,
    SampledLinkSettings,
)
from graphduel.algorithms.neural.models.subgraphs import is_large
from graphduel.algorithms.ops.pair_columns import PairColumns
from graphduel.algorithms.ops.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix, Scorer
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links

SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "layers": (1, 3),
    "hidden": [32, 64, 128, 256],
    "dropout": (0.0, 0.7),
    "hide": (0.0, 0.6),
    "hops": (1, 6),
    "residual": [False, True],
    "norm": ["none", "layer"],
    "normalize": SCALINGS,
}
# One layer beat two on validation pairs: the ReLU between them costs more than the second hop brings.
FOR_MLP: dict[str, Any] = {"layers": 1, "lr": 0.02}
FOR_DOT: dict[str, Any] = FOR_MLP | {"hidden": 128, "dropout": 0.7}
MAX_EDGES = 1_000_000


Run = NetworkRun[LinkSettings]
Pairs = tuple[Array, Array]
_link_scorer = partial(neural_method, "link_scorer", weighted=True, space=SPACE, max_edges=MAX_EDGES)


def _declare(
    name: str, summary: str, convolution: Convolution, decoder: str, source: str, defaults: LinkSettings
) -> Algorithm:
    @_link_scorer(defaults, name=name, summary=summary, source=source)
    def method(
        run: Run,
        graph: Graph,
        features: Matrix | None = None,
        validation: Pairs | None = None,
        links: Links | None = None,
    ) -> Scorer:
        from graphduel.algorithms.neural.models.links import LinkModel

        inputs = features_for_links(run, graph, features)
        return LinkModel(run, graph, inputs, convolution, decoder, links).fit(validation).scorer()

    return method


DOT, MLP = "The dot product of two nodes' {} vectors.", "A perceptron on two nodes' {} vectors, side by side."
gcn_dot = _declare("gcn-dot", DOT.format("GCN"), "gcn", "dot", citations.GAE, LinkSettings(**FOR_DOT))
gcn_mlp = _declare("gcn-mlp", MLP.format("GCN"), "gcn", "mlp", citations.GCN, LinkSettings(**FOR_MLP))
sage_dot = _declare(
    "sage-dot", DOT.format("GraphSAGE"), "sage", "dot", citations.SAGE, SampledLinkSettings(**FOR_DOT)
)
sage_mlp = _declare(
    "sage-mlp", MLP.format("GraphSAGE"), "sage", "mlp", citations.SAGE, SampledLinkSettings(**FOR_MLP)
)
NCN = LinkSettings(layers=1, hidden=128, dropout=0.7, hops=3, residual=True)
ncn = _declare(
    "ncn", "A GCN whose decoder also pools the pair's common neighbours.", "gcn", "ncn", citations.NCN, NCN
)


@_link_scorer(LinkSettings(layers=1, lr=0.02, hops=5, hide=0.0), source=citations.GAE)
def gcn_structure(
    run: Run, graph: Graph, validation: Pairs | None = None, links: Links | None = None
) -> Scorer:
    """A GCN that never takes features: it learns a vector for each node and degree."""
    from graphduel.algorithms.neural.models.links import LinkModel

    return LinkModel(run, graph, identities(graph), "gcn", "dot", links).fit(validation).scorer()


PAIR = PairSettings(epochs=100, layers=1, lr=0.02, dropout=0.7, hops=3)


@_link_scorer(PAIR, source=citations.PAIR, space=SPACE | {"decoder": ["dot", "ncn"]}, max_edges=20_000_000)
def pair_gnn(
    run: NetworkRun[PairSettings],
    graph: Graph,
    features: Matrix | None = None,
    validation: Pairs | None = None,
    links: Links | None = None,
) -> Scorer:
    """Two nodes' GCN vectors, beside a perceptron on their common neighbours, walks, degrees and features."""
    from graphduel.algorithms.neural.models.batched_links import BatchedLinkModel
    from graphduel.algorithms.neural.models.links import LinkModel
    from graphduel.algorithms.neural.models.pair_structure import structure_scorer, vector_share

    describe = PairColumns.of(features, run.seeds[0], run.settings.normalize)
    structure = structure_scorer(run, links or Links(graph), describe)
    if is_large(graph) and run.settings.decoder == "dot":
        inputs = features_or_positions(run, graph, features)
        vectors = BatchedLinkModel(run, graph, inputs, links.n_first if links else 0).fitted_scorer()
    else:
        inputs = features_for_links(run, graph, features)
        vectors = LinkModel(run, graph, inputs, "gcn", run.settings.decoder, links).fit(validation).scorer()
    share = vector_share(structure, vectors, validation)
    run.record.value("share of the vectors", round(share, 2))
    return lambda pairs: (1 - share) * structure(pairs) + share * vectors(pairs)
