"""A partition. NetworkX's list of node sets can be returned as it is."""

import networkx as nx

import graphduel


@graphduel.partition(weighted=True, max_edges=20_000, space={"resolution": (0.3, 3.0, "log")})
def greedy_modularity(graph, *, resolution: float = 1.0):
    """Merges the pair of communities that raises modularity most, until none does."""
    return nx.community.greedy_modularity_communities(graph.to_networkx(), "weight", resolution)
