"""Link scores from the neighbours of two nodes. One kernel computes all five."""

from graphduel.algorithms.declare import link_scorer
from graphduel.algorithms.ops.kernels import pairs as kernel
from graphduel.core.arrays import Scorer
from graphduel.datasets.graph import Graph

SURVEY = "Liben-Nowell and Kleinberg, The link prediction problem for social networks, 2003"


@link_scorer(source=SURVEY)
def common_neighbors(graph: Graph) -> Scorer:
    """The number of neighbours that two nodes share."""
    return _column(graph, kernel.COMMON_NEIGHBORS)


@link_scorer(source=SURVEY)
def jaccard(graph: Graph) -> Scorer:
    """Shared neighbours as a share of all the neighbours of either node."""
    return _column(graph, kernel.JACCARD)


@link_scorer(source="Adamic and Adar, Friends and neighbors on the web, 2003")
def adamic_adar(graph: Graph) -> Scorer:
    """The sum of 1 / log(degree) over shared neighbours."""
    return _column(graph, kernel.ADAMIC_ADAR)


@link_scorer(source="Zhou, Lü and Zhang, Predicting missing links via local information, 2009")
def resource_allocation(graph: Graph) -> Scorer:
    """The sum of 1 / degree over shared neighbours."""
    return _column(graph, kernel.RESOURCE_ALLOCATION)


@link_scorer(source=SURVEY)
def preferential_attachment(graph: Graph) -> Scorer:
    """The product of the two degrees."""
    degrees = graph.degrees
    return lambda pairs: degrees[pairs].prod(axis=1, dtype=float)


def _column(graph: Graph, column: int) -> Scorer:
    return lambda pairs: kernel.heuristics(graph, pairs)[:, column]
