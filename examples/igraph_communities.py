"""igraph's own Louvain, Leiden and label propagation, to set beside the built-in ones.

igraph draws from Python's `random`, which has been seeded with the run's seed.
"""

import graphduel


def _weights(graph):
    return "weight" if graph.is_weighted else None


@graphduel.partition(weighted=True)
def igraph_louvain(graph, *, resolution: float = 1.0):
    """Louvain by igraph."""
    return graph.to_igraph().community_multilevel(_weights(graph), resolution=resolution).membership


@graphduel.partition(weighted=True)
def igraph_leiden(graph, *, resolution: float = 1.0):
    """Leiden by igraph."""
    return graph.to_igraph().community_leiden("modularity", _weights(graph), resolution=resolution).membership


@graphduel.partition(weighted=True)
def igraph_label_propagation(graph):
    """Label propagation by igraph."""
    return graph.to_igraph().community_label_propagation(_weights(graph)).membership
