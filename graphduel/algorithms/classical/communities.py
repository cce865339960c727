"""Community detection: by our own kernels, by igraph, and by the two libraries that the study used."""

import random

import numpy as np

from graphduel.algorithms.declare import partition
from graphduel.core.arrays import Array
from graphduel.core.communities import propagate_labels, raise_modularity
from graphduel.core.settings import require
from graphduel.datasets.graph import Graph

LOUVAIN = "Blondel, Guillaume, Lambiotte and Lefebvre, Fast unfolding of communities in large networks, 2008"
RESOLUTION = {"resolution": (0.25, 4.0, "log")}


@partition(weighted=True, source=LOUVAIN, space=RESOLUTION)
def louvain(graph: Graph, seed: int, *, resolution: float = 1.0) -> Array:
    """Move nodes between communities while modularity rises, merge each community into a node, and repeat."""
    require(resolution > 0, "louvain:resolution must be above 0.")
    return raise_modularity(graph.adjacency, np.random.default_rng(seed), resolution, refine=False)


@partition(
    weighted=True,
    source="Traag, Waltman and van Eck, From Louvain to Leiden, 2019",
    space=RESOLUTION | {"iterations": (2, 10)},
)
def leiden(graph: Graph, seed: int, *, resolution: float = 1.0, iterations: int = 2) -> Array:
    """Louvain with a refinement step that keeps every community connected."""
    require(resolution > 0 and iterations >= 1, "leiden needs a resolution above 0 and at least 1 iteration.")
    return raise_modularity(graph.adjacency, np.random.default_rng(seed), resolution, iterations)


@partition(
    weighted=True,
    source="Raghavan, Albert and Kumara, Near linear time algorithm to detect community structures, 2007",
)
def label_propagation(graph: Graph, seed: int) -> Array:
    """Each node takes the commonest group among its neighbours, until none has to change."""
    return propagate_labels(graph.adjacency, np.random.default_rng(seed))


@partition(
    weighted=True,
    source="Rosvall and Bergstrom, Maps of random walks on complex networks reveal community structure, 2008",
    max_edges=1_000_000,
)
def infomap(graph: Graph, seed: int, *, trials: int = 1) -> Array:
    """The communities that give the shortest description of a random walk."""
    require(trials >= 1, "infomap:trials must be at least 1.")
    random.seed(seed)  # igraph draws from Python's own generator
    found = graph.to_igraph().community_infomap("weight" if graph.is_weighted else None, trials=trials)
    return np.array(found.membership)


@partition(
    source="Girvan and Newman, Community structure in social and biological networks, 2002", max_edges=2000
)
def girvan_newman(graph: Graph) -> Array:
    """Remove the edge with the most shortest paths, again and again, and keep the level of best modularity."""
    levels = graph.unweighted().to_igraph().community_edge_betweenness(directed=False)
    return np.array(levels.as_clustering().membership)


@partition(weighted=True, source=LOUVAIN, space=RESOLUTION, max_edges=500_000)
def python_louvain(graph: Graph, seed: int, *, resolution: float = 1.0) -> Array:
    """Louvain by the python-louvain package."""
    from community import best_partition, induced_graph

    require(resolution > 0, "python-louvain:resolution must be above 0.")
    network, groups = graph.to_networkx(), np.arange(graph.n_nodes)
    while True:
        found = best_partition(network, resolution=resolution, random_state=seed)
        groups = np.array([found[group] for group in groups.tolist()])
        # At another resolution, the package stops by a measure that is not the one it raises. So it is started
        # again on the communities, until it merges none.
        if resolution == 1 or len(set(found.values())) == len(found):
            return groups
        network = induced_graph(found, network)


@partition(
    source="Cordasco and Gargano, Community detection via semi-synchronous label propagation, 2010",
    max_edges=500_000,
)
def networkx_lpa(graph: Graph) -> Array:
    """NetworkX's label propagation, which updates one colour class at a time and draws nothing at random."""
    from networkx.algorithms.community import label_propagation_communities

    groups = np.empty(graph.n_nodes, np.int64)
    for group, members in enumerate(label_propagation_communities(graph.unweighted().to_networkx())):
        groups[list(members)] = group
    return groups
