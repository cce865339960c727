"""Deep modularity networks: the GNN that finds groups from node features, without labels."""

from graphduel.algorithms import citations
from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.inputs import features_without_labels
from graphduel.algorithms.neural.models.settings import EncoderSettings
from graphduel.algorithms.ops.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "layers": (1, 3),
    "hidden": [32, 64, 128, 512],
    "norm": ["none", "batch"],
    "dropout": (0.0, 0.7),
    "normalize": SCALINGS,
}


# Without normalisation, weak inputs never leave the saddle at which training starts.
DEFAULTS = EncoderSettings(epochs=500, patience=30, norm="batch")


@neural_method("partition", DEFAULTS, weighted=True, source=citations.DMON, space=SPACE, max_edges=1_000_000)
def dmon(run: NetworkRun[EncoderSettings], graph: Graph, k: int, features: Matrix | None = None) -> Array:
    """A GCN on node features, trained to raise the modularity of its soft groups."""
    from graphduel.algorithms.neural.models.modularity import pool

    return pool(run, graph, features_without_labels(run, graph, features), k)
