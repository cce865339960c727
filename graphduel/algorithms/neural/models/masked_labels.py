"""What deep-gnn is shown in each step: the graph or a batch of it, with half of the training labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import torch
from torch import Tensor

from graphduel.algorithms.neural.models.batch import Dropout, SeedBatch
from graphduel.algorithms.neural.models.encoder import feature_matrix, word_dropout
from graphduel.algorithms.neural.models.matrices import SparseMatrix
from graphduel.algorithms.neural.models.subgraphs import is_large, node_batches, restricted
from graphduel.algorithms.neural.models.targets import Targets
from graphduel.algorithms.ops.hop_evidence import PRIOR_WEIGHT
from graphduel.algorithms.ops.propagation import with_loops
from graphduel.core.arrays import Array, Matrix, standardise
from graphduel.datasets.graph import Graph

HIDDEN_LABELS = 0.5
LABEL_HOPS = 8


class Region:
    """The whole graph, or a batch of its nodes, as a network reads it."""

    def __init__(
        self, neighbours: SparseMatrix, features: Matrix, degrees: Array, dropout: float, batch: SeedBatch
    ) -> None:
        self.neighbours, self.degrees = neighbours, batch.tensor(degrees)
        self.features = feature_matrix(features, batch)
        self.word_dropout = word_dropout(features, dropout, batch)

    def labels_around(self, known: Tensor) -> Tensor:
        """The mean of the labels that arrive in one hop, in two, and in more, and how much arrives."""
        near = self.neighbours.multiply(known)
        second = latest = self.neighbours.multiply(near)
        far = torch.zeros_like(known)
        for _ in range(LABEL_HOPS - 2):
            far += (latest := self.neighbours.multiply(latest))
        arrived = torch.stack([near, second, far], 2)
        amounts = arrived[..., -1:]
        return arrived.div_(amounts + PRIOR_WEIGHT * amounts.mean(1, keepdim=True) + 1e-30).flatten(2)


@dataclass(frozen=True)
class Step:
    """What one step of training shows a network, and asks of it."""

    region: Region
    labels_around: Tensor | None
    targets: Targets
    asked: Tensor | None


class TrainingData:
    """Each step hides some training labels from a network that reads labels, and asks for those alone."""

    def __init__(
        self, graph: Graph, features: Matrix, training: Targets, width: int, dropout: float, batch: SeedBatch
    ) -> None:
        self.graph, self.training, self.batch = graph, training, batch
        self.features, self.dropout = features, dropout
        self.operator = with_loops(graph.adjacency)
        self.degrees = standardise(np.log1p(graph.degrees)[:, None])
        neighbours = SparseMatrix.of(self.operator, batch, symmetric=True)
        self.whole = Region(neighbours, features, self.degrees, dropout, batch)
        self.known = training.as_input(graph.n_nodes, width)
        self.all_labels = self.whole.labels_around(self.known)

    def steps(self, reads_labels: bool) -> Iterator[Step]:
        for around, asked in self._masked_labels() if reads_labels else repeat((None, None)):
            if is_large(self.graph):
                yield from self._pass_in_batches(around, asked)
            else:
                yield Step(self.whole, around, self.training, asked)

    def _masked_labels(self) -> Iterator[tuple[Tensor | None, Tensor | None]]:
        hide = Dropout(HIDDEN_LABELS, self.batch)
        while True:
            shown = hide(self.known[:, :, -1:])
            yield self.whole.labels_around(self.known * shown), shown[:, :, 0] == 0

    def _pass_in_batches(self, around: Tensor | None, asked: Tensor | None) -> Iterator[Step]:
        """A batch without a training node would waste a step."""
        for nodes in node_batches(self.graph, self.batch.streams[0]):
            rows = self.batch.tensor(nodes)
            if not self.known[0, rows, -1].any():
                continue
            neighbours = SparseMatrix.of(restricted(self.operator, nodes), self.batch)
            region = Region(neighbours, self.features[nodes], self.degrees[nodes], self.dropout, self.batch)
            own_around, own_asked = (None if each is None else each[:, rows] for each in (around, asked))
            yield Step(region, own_around, self.training.among(nodes), own_asked)
