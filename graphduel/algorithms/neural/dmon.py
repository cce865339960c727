"""Deep modularity networks: the GNN that finds groups from node features, without labels."""

from graphduel.algorithms.declare import partition
from graphduel.algorithms.neural import sources
from graphduel.algorithms.neural.inputs import features_or_identities
from graphduel.algorithms.neural.settings import Encoding, with_settings
from graphduel.algorithms.scaling import SCALINGS
from graphduel.core.arrays import Array, Matrix
from graphduel.core.record import Record
from graphduel.datasets.graph import Graph

SPACE = {
    "lr": (1e-3, 5e-2, "log"),
    "layers": (1, 3),
    "hidden": [32, 64, 128],
    "dropout": (0.0, 0.7),
    "normalize": SCALINGS,
}


@partition(family="neural", weighted=True, source=sources.DMON, space=SPACE, max_edges=1_000_000)
@with_settings(Encoding(epochs=500, norm="batch"))  # unscaled, weak inputs never leave the starting saddle
def dmon(
    graph: Graph,
    k: int,
    seed: int,
    record: Record,
    features: Matrix | None = None,
    device: str = "cpu",
    *,
    settings: Encoding,
) -> Array:
    """A GCN on node features, trained to raise the modularity of its soft groups."""
    from graphduel.algorithms.networks.modularity import pool

    inputs = features_or_identities(graph, features, record, settings.normalize)
    return pool(graph, inputs, k, seed, device, record, settings)
