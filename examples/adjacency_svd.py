"""An embedding. It enters all five boards, through the same heads as every other."""

from sklearn.utils.extmath import randomized_svd

import graphduel


@graphduel.embedding(weighted=True, space={"dimensions": [4, 8, 16, 32]})
def adjacency_svd(graph, seed, *, dimensions: int = 8):
    """The adjacency matrix's leading singular vectors."""
    vectors, values, _ = randomized_svd(graph.adjacency, min(dimensions, graph.n_nodes), random_state=seed)
    return vectors * values**0.5
