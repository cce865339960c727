"""NetworKit's Louvain. It needs `pip install networkit`."""

import graphduel


@graphduel.partition(weighted=True)
def networkit_plm(graph, seed, *, refine: bool = True):
    """The parallel Louvain method, here on the worker's one thread."""
    import networkit

    networkit.setSeed(seed, False)
    network = networkit.Graph(graph.n_nodes, weighted=True)
    first, second = graph.edges().T.copy()
    network.addEdges((graph.weights(), (first, second)))
    method = networkit.community.PLM(network, refine=refine)
    method.run()
    return method.getPartition().getVector()
