"""Vectors for links on a large graph, learned from one batch of nodes at a time."""

from collections.abc import Iterator

import numpy as np

from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import feature_matrix
from graphduel.algorithms.neural.models.links import LinkEpoch, LinkModel
from graphduel.algorithms.neural.models.settings import LinkSettings
from graphduel.algorithms.neural.models.subgraphs import node_batches
from graphduel.core.arrays import Matrix, Scorer
from graphduel.datasets.graph import Graph
from graphduel.tasks.known_links import Links


class BatchedLinkModel(LinkModel):
    """A GCN with the dot product. It knows nothing of directions and times."""

    def __init__(self, run: NetworkRun[LinkSettings], graph: Graph, features: Matrix, n_first: int) -> None:
        super().__init__(run, graph, features, "gcn", "dot", Links(graph, n_first=n_first))
        self.features = features

    def fitted_scorer(self) -> Scorer:
        """All epochs run: no node has weights of its own to overfit, and a check would cost more than training."""
        self.fit(None)
        self.encoder.features = feature_matrix(self.features, self.batch)
        return self.scorer()

    def epochs(self) -> Iterator[LinkEpoch]:
        while True:
            for nodes in node_batches(self.graph, self.rng):
                part = Graph(self.graph.adjacency[nodes][:, nodes])
                if part.n_edges:
                    links = Links(part, n_first=int(np.searchsorted(nodes, self.links.n_first)))
                    self.encoder.features = feature_matrix(self.features[nodes], self.batch)
                    yield next(self._epochs_within(links, self._view(links)))
