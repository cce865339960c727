"""LightGCN: a vector for each user and item, averaged with its copies spread over the graph."""

from scipy import sparse

from graphduel.algorithms.neural.models.declare import NetworkRun, neural_method
from graphduel.algorithms.neural.models.settings import RecommenderSettings
from graphduel.core.arrays import Recommender
from graphduel.datasets.graph import Graph

SOURCE = (
    "He and others, LightGCN: simplifying and powering graph convolution network for recommendation, 2020"
)
SPACE = {
    "lr": (3e-3, 0.1, "log"),
    "layers": (1, 4),
    "hidden": [32, 64, 128],
    "penalty": (0.1, 10.0, "log"),
}


@neural_method("recommender", RecommenderSettings(), source=SOURCE, space=SPACE, max_edges=5_000_000)
def lightgcn(
    run: NetworkRun[RecommenderSettings],
    graph: Graph,
    interactions: sparse.csr_array,
    validation: sparse.csr_array | None = None,
) -> Recommender:
    """A vector for each user and item, spread over the graph without weights, and trained to rank a user's items."""
    from graphduel.algorithms.neural.models.ranking import fit_ranking

    return fit_ranking(run, graph, interactions, validation)
