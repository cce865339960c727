"""Training on node labels."""

import numpy as np
from torch import Tensor

from graphduel.algorithms.neural.models.aggregation import aggregator
from graphduel.algorithms.neural.models.batch import SeedBatch
from graphduel.algorithms.neural.models.declare import NetworkRun
from graphduel.algorithms.neural.models.encoder import Encoder
from graphduel.algorithms.neural.models.settings import Convolution, EncoderSettings
from graphduel.algorithms.neural.models.training import Stopping, infer, train
from graphduel.core.arrays import Array, Matrix
from graphduel.datasets.graph import Graph

CHECK_EVERY = 5


class Targets:
    """The labelled nodes of each seed, padded to one length with nodes that have no weight.

    Scores are (seeds, classes, nodes): PyTorch is many times slower along a short last axis.
    """

    def __init__(self, labels: Array, batch: SeedBatch) -> None:
        counts = (labels >= 0).sum(axis=1, keepdims=True)
        nodes = np.argsort(labels < 0, axis=1, kind="stable")[:, : counts.max()]
        classes = np.take_along_axis(labels, nodes, axis=1)
        self.nodes = batch.tensor(nodes[:, None])
        self.classes = batch.tensor(classes.clip(min=0)[:, None])
        self.is_labelled = batch.tensor(classes >= 0)
        self.counts = batch.tensor(counts[:, 0].clip(min=1))
        self.weights = self.is_labelled / self.counts[:, None]

    def pick(self, scores: Tensor) -> Tensor:
        return scores.gather(2, self.nodes.expand(-1, scores.shape[1], -1))

    def cross_entropy(self, picked: Tensor) -> Tensor:
        return -(picked.log_softmax(1).gather(1, self.classes)[:, 0] * self.weights).sum(1)

    def accuracy(self, picked: Tensor) -> Tensor:
        right = picked.max(1).indices == self.classes[:, 0]
        return (right & self.is_labelled).sum(1) / self.counts


def classify(
    run: NetworkRun[EncoderSettings],
    graph: Graph | None,
    convolution: Convolution | None,
    features: Matrix,
    labels: Array,
    validation: Array | None,
    k: int,
) -> list[Array]:
    """Each seed's classes, from its best epoch on the validation labels or else its last."""
    batch = SeedBatch(run.seeds, run.device)
    neighbours = aggregator(convolution, graph.adjacency, batch) if graph and convolution else None
    network = Encoder(features, convolution, k, run.settings, batch)
    known = Targets(labels, batch)

    def objective() -> tuple[Tensor, Tensor]:
        scores = network(neighbours)
        return known.cross_entropy(known.pick(scores.mT)), scores

    stopping = None
    if validation is not None:
        held_out = Targets(validation, batch)

        def score(_: Tensor) -> Tensor:
            # Accuracy alone is too coarse on a few nodes, and the loss alone turns too early.
            picked = held_out.pick(infer(network, neighbours).mT)
            return held_out.accuracy(picked) - 0.1 * held_out.cross_entropy(picked)

        stopping = Stopping(score=score, every=CHECK_EVERY)
    train(network, objective, batch, run, stopping, replay=True)
    scores = infer(network, neighbours).cpu().numpy()
    run.record.embedding(scores[0])
    return list(scores.argmax(axis=2))
