"""Once this package is installed, `graphduel run --algorithm fluid` finds it."""

import networkx as nx

import graphduel


@graphduel.partition(max_edges=100_000)
def fluid(graph, k, seed):
    """k fluids push one another through each component."""
    network = graph.to_networkx()
    parts = [network.subgraph(nodes).copy() for nodes in nx.connected_components(network)]
    return [nodes for part in parts for nodes in nx.community.asyn_fluidc(part, min(k, len(part)), seed=seed)]
